import type { Replacement } from "../difference";
import type { Span } from "../literal";
import type { ParsedMarkdown } from "../parsed-markdown";
import { HAS_UNSPACED } from "../words";

const [NARROWEST, WIDEST] = [40, 130];
/** Narrower lines may be verse or an address, which say nothing about other paragraphs. */
const NARROWEST_HABIT = 60;
/** A line may overrun by this much, so that changing one word seldom moves others. */
const SLACK = 4;
/** A longer word is an address or the like, which may stick out. */
const LONGEST_WORD = 25;
/** A line is full if the next word would take it past this share of the width. */
const FULL = 0.75;
/** A word and the gap after it. Masked text, such as a link's address and title, is never split. */
const WORD = /((?:[^ \n]|(?<=\0) (?=\0))+)( *\n[ \t>]*| *)/g;
export const BREAK_IN_SENTENCE = /[^.!?:;\s"”'’)*_]["”'’)*_]* ?\n(?!\n)/;
const HARD_BREAK = /(?: {2}|\\)\n/;
/** At the start of a line, these could begin another block. */
export const BLOCK_START = /^(?:[-+*=_#]+$|\d+[.)]$|[><|:]|[`~]{3}|\$\$|!!!|\[\^?[^\]]*\]:)/;
/** A first line that would mean something else if broken: a callout's title, a component, an image or a field. */
const UNBREAKABLE_LINE = /^(?:\[!|<[A-Z]|!\[|\S+:: ).*\n?[ \t>]*/;

interface WrapOptions {
  mayJoin(lineEnd: number): boolean;
  isOneWord?: boolean;
}

interface Word extends Span {
  /** Where the gap after it ends. */
  next: number;
  endsLine: boolean;
  /** The column at which it ends. */
  column: number;
}

function linesOf(parsed: ParsedMarkdown, { from, to }: Span): Word[][] {
  from += UNBREAKABLE_LINE.exec(parsed.text.slice(from, to))?.[0].length ?? 0;
  const lines: Word[][] = [[]];
  let lineStart = parsed.text.lastIndexOf("\n", from) + 1;
  for (const { 0: whole, 1: word = "", 2: gap = "", index } of parsed
    .prose()
    .slice(from, to)
    .matchAll(WORD)) {
    const [start, endsLine] = [from + index, gap.includes("\n")];
    const end = start + word.length;
    lines
      .at(-1)
      ?.push({ from: start, to: end, next: start + whole.length, endsLine, column: end - lineStart });
    if (!endsLine) continue;
    lineStart = end + gap.indexOf("\n") + 1;
    lines.push([]);
  }
  return lines.filter((line) => line.length);
}

const size = ({ from, to }: Span) => to - from;
const lengthOf = (line: Word[]) => line.findLast((word) => size(word) <= LONGEST_WORD)?.column ?? 0;
/** How long a line would be with the first word of the next. */
const withNext = (line: Word[], next?: Word[]) =>
  next ? (line.at(-1) as Word).column + 1 + size(next[0] as Word) : Infinity;

/** The width at which a paragraph is hard-wrapped: its lines are full, and some end within a sentence. */
export function widthOf(parsed: ParsedMarkdown, paragraph: Span): number | null {
  const text = parsed.text.slice(paragraph.from, paragraph.to);
  if (!BREAK_IN_SENTENCE.test(text) || HARD_BREAK.test(text) || HAS_UNSPACED.test(text)) return null;
  const lines = linesOf(parsed, paragraph);
  const width = lines.reduce((most, line) => Math.max(most, lengthOf(line)), 0);
  const areFull = lines.every((line, index) => withNext(line, lines[index + 1]) > FULL * width);
  return areFull && width >= NARROWEST && width <= WIDEST ? width : null;
}

/** The usual width, if two in three of the paragraphs that are too long for one such line are hard-wrapped. */
export function prevailingWidth(parsed: ParsedMarkdown): number | null {
  const paragraphs = parsed.paragraphs();
  const widths = paragraphs.flatMap((each) => widthOf(parsed, each) ?? []).sort((a, b) => a - b);
  const width = widths[widths.length >> 1] ?? 0;
  const long = paragraphs.filter((each) => size(each) > width + SLACK);
  return width >= NARROWEST_HABIT && widths.length * 3 >= long.length * 2 ? width : null;
}

/** Fills lines anew from one that is too long or too short, until a line ends where it did. */
function* refilled(
  parsed: ParsedMarkdown,
  paragraph: Span,
  width: number,
  { mayJoin, isOneWord }: WrapOptions,
): Generator<Replacement> {
  const { text } = parsed;
  const lines = linesOf(parsed, paragraph);
  const start = (lines[1] ?? lines[0])?.[0]?.from ?? paragraph.from;
  const indent = text.slice(text.lastIndexOf("\n", start) + 1, start).replace(/[^>\t]/g, " ");
  // Linters hold lines to a round width, such as 80, but one word is not worth moving the others.
  const limit = Math.min(width + SLACK, isOneWord ? Infinity : Math.ceil(width / 20) * 20);
  // Set while lines are being filled.
  let column: number | null = null;
  for (const [number, line] of lines.entries()) {
    const isShort = withNext(line, lines[number + 1]) <= FULL * width && mayJoin((line.at(-1) as Word).to);
    if (isShort || lengthOf(line) > limit) column ??= (line[0] as Word).column;
    for (const [index, word] of line.entries()) {
      const next = line[index + 1] ?? lines[number + 1]?.[0];
      if (column === null || !next) break;
      const isFixed = BLOCK_START.test(text.slice(next.from, next.to)) || text[word.to - 1] === "\\";
      const breaks: boolean = isFixed ? word.endsLine : column + 1 + size(next) > width;
      if (breaks !== word.endsLine)
        yield { from: word.to, to: word.next, insert: breaks ? `\n${indent}` : " " };
      column = breaks && word.endsLine ? null : (breaks ? indent.length : column + 1) + size(next);
    }
  }
}

/** The line breaks to move so that these paragraphs are wrapped at `width`. */
export function rewrapped(
  parsed: ParsedMarkdown,
  paragraphs: Span[],
  width: number,
  options: WrapOptions,
): Replacement[] {
  return paragraphs
    .filter(({ from, to }) => !HARD_BREAK.test(parsed.text.slice(from, to)))
    .flatMap((paragraph) => [...refilled(parsed, paragraph, width, options)]);
}
