import { blocksOf } from "./blocks";

/**
 * Matches a line that can't continue the sentence above it: a blank line, a list item, a table row or another block.
 */
export const FRESH_LINE = String.raw`[ \t>]*(?:$|[-+*][ \t]|\d+[.)][ \t]|[|#]|\x60{3}|~~~|\[[^\]\n]*\]:)`;
const WRAP = new RegExp(String.raw`(?<=[^\s>][ \t]{0,8})\n(?!${FRESH_LINE})`, "gm");
const BETWEEN_PASSAGES = new RegExp(String.raw`(?=\n${FRESH_LINE})`, "m");
/** `Intl.Segmenter` takes quadratic time, so long lines are segmented in windows of this length. */
const WINDOW = 1000;
const MARGIN = 100;

let segmenter: Intl.Segmenter | undefined;

/** Turns the line breaks of hard-wrapped paragraphs into spaces. The length stays the same. */
function unwrapped(text: string): string {
  let end = 0;
  const parts = blocksOf(text).map(({ type, from, to }) => {
    if (!/paragraph|item|quote|note|admonition/.test(type)) return "";
    const part = text.slice(end, from) + text.slice(from, to).replace(WRAP, " ");
    end = to;
    return part;
  });
  return parts.join("") + text.slice(end);
}

function sentenceEnds(line: string): number[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "sentence" });
  const ends: number[] = [];
  for (let start = 0; start < line.length; start += WINDOW) {
    // A window's own edges end no sentence, so each is read with a margin on both sides.
    const from = Math.max(start - MARGIN, 0);
    for (const { index } of segmenter.segment(line.slice(from, start + WINDOW + MARGIN))) {
      if (from + index > start && from + index <= start + WINDOW) ends.push(from + index);
    }
  }
  return [...ends, line.length];
}

function* sentenceRanges(line: string, offset: number): Generator<[from: number, to: number]> {
  let start = 0;
  for (const end of sentenceEnds(line)) {
    const sentence = line.slice(start, end);
    if (sentence.trim())
      yield [offset + end - sentence.trimStart().length, offset + start + sentence.trimEnd().length];
    start = end;
  }
}

/** Sentences and the space between them, in turn. A heading, a table row and a line of code each end one. */
export function sentencesOf(text: string): string[] {
  const tokens: string[] = [];
  let end = 0;
  for (const { 0: line, index } of unwrapped(text).matchAll(/[^\n]+/g)) {
    // "1. " would be a sentence of its own.
    const prepared = line.replace(/^([ \t>#]*\d+)\./, "$1)");
    for (const [from, to] of sentenceRanges(prepared, index)) {
      if (from > end) tokens.push(text.slice(end, from));
      tokens.push(text.slice(from, to));
      end = to;
    }
  }
  return end < text.length ? [...tokens, text.slice(end)] : tokens;
}

/** Cuts a text, quickly, at places that no sentence crosses. */
export function passagesOf(text: string): string[] {
  return text.split(BETWEEN_PASSAGES);
}
