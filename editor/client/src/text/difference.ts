import { differingRanges, MAX_TOKENS, offsetsOf, unpairedRanges, withoutCommonEnds } from "./alignment";
import type { ChangedRange } from "./position-map";

export interface Replacement {
  from: number;
  to: number;
  insert: string;
}

/** After this long, large passages are replaced whole. */
const PATIENCE_MS = 250;
const SMALL_PASSAGE = 2000;
const FEW_CHANGES = 8;
const CHANCE_OVERLAP = 0.15;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const SYMBOL = String.raw`(?:\p{RI}{2}|.)(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*`;
const WORD = new RegExp(String.raw`${LETTER}+(?:['’]${LETTER}+)*|[ \t]+|\n|${SYMBOL}|[^]`, "gu");

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const wordsOf = (text: string) => text.match(WORD) ?? [];

/** Ranges of tokens, as replacements in the text that `a` spells. */
export function asReplacements(
  a: string[],
  b: string[],
  ranges: readonly ChangedRange[],
  offset = 0,
): Replacement[] {
  const offsets = offsetsOf(a, offset);
  return ranges.map(({ fromA, toA, fromB, toB }) => ({
    from: offsets[fromA] as number,
    to: offsets[toA] as number,
    insert: b.slice(fromB, toB).join(""),
  }));
}

/** Halves both sides until they are short enough. */
function wordRanges(a: string[], b: string[], whole: ChangedRange, deadline: number): ChangedRange[] {
  const { fromA, toA, fromB, toB } = withoutCommonEnds(a, b, whole);
  if (fromA === toA && fromB === toB) return [];
  const size = toA - fromA + toB - fromB;
  const isLate = size > SMALL_PASSAGE / 4 && performance.now() > deadline;
  if (fromA === toA || fromB === toB || isLate) return [{ fromA, toA, fromB, toB }];
  if (size <= MAX_TOKENS) return differingRanges(a, b, { fromA, toA, fromB, toB });
  const [middleA, middleB] = [(fromA + toA) >> 1, (fromB + toB) >> 1];
  return [
    ...wordRanges(a, b, { fromA, toA: middleA, fromB, toB: middleB }, deadline),
    ...wordRanges(a, b, { fromA: middleA, toA, fromB: middleB, toB }, deadline),
  ];
}

/** Two changed words with only a space between them are one change to a reader. */
function joined(ranges: ChangedRange[], words: string[]): ChangedRange[] {
  const result: ChangedRange[] = [];
  for (const range of ranges) {
    const last = result.at(-1);
    const isNext =
      last && (last.toA === range.fromA || (last.toA + 1 === range.fromA && words[last.toA] === " "));
    if (isNext) Object.assign(last, { toA: range.toA, toB: range.toB });
    else result.push({ ...range });
  }
  return result;
}

/** How naturally a change starts or ends before the word at `index`. */
function edgeScore(words: string[], index: number): number {
  const [second = "", last = "\n", next = "\n"] = [words[index - 2], words[index - 1], words[index]];
  if (last === "\n" || next === "\n") return 3;
  if (/^[.!?。！？] ?$/.test(last === " " ? second + last : last)) return 2;
  return last === " " ? 1 : 0;
}

/** Words that are only added, or only removed, often fit in several places. Takes the one between lines or sentences. */
function slide(ranges: ChangedRange[], a: string[], b: string[]): void {
  ranges.forEach((range, index) => {
    const { fromA, toA, fromB, toB } = range;
    if (fromA < toA && fromB < toB) return;
    const [words, from, to] = fromA < toA ? [a, fromA, toA] : [b, fromB, toB];
    const [lowest, highest] = [
      (ranges[index - 1]?.toA ?? 0) - fromA,
      (ranges[index + 1]?.fromA ?? a.length) - toA,
    ];
    const score = (shift: number) => edgeScore(words, from + shift) + edgeScore(words, to + shift);
    let shift = 0;
    while (shift > lowest && words[from + shift - 1] === words[to + shift - 1]) shift--;
    let best = shift;
    while (shift < highest && words[from + shift] === words[to + shift]) {
      if (score(++shift) > score(best)) best = shift;
    }
    Object.assign(range, { fromA: fromA + best, toA: toA + best, fromB: fromB + best, toB: toB + best });
  });
}

/** Whether the words that stay between the changes are so few that they are the same by chance. */
function isRewritten(ranges: ChangedRange[], words: string[]): boolean {
  const letters = (from = 0, to = 0) => words.slice(from, to).join("").replace(/\s/g, "").length;
  const kept = ranges.reduce((sum, { toA }, index) => sum + letters(toA, ranges[index + 1]?.fromA), 0);
  return kept < CHANCE_OVERLAP * letters(ranges[0]?.fromA, ranges.at(-1)?.toA);
}

function wordDifference(before: string, after: string, offset: number, deadline: number): Replacement[] {
  const [a, b] = [wordsOf(before), wordsOf(after)];
  const ranges = wordRanges(a, b, { fromA: 0, toA: a.length, fromB: 0, toB: b.length }, deadline);
  slide(ranges, a, b);
  const [first, last] = [ranges[0], ranges.at(-1)];
  const isWhole = first && last && ranges.length > FEW_CHANGES && isRewritten(ranges, a);
  return asReplacements(
    a,
    b,
    isWhole ? [{ ...first, toA: last.toA, toB: last.toB }] : joined(ranges, a),
    offset,
  );
}

/** A deadline for several differences that are one piece of work. */
export function patience(): number {
  return performance.now() + PATIENCE_MS;
}

/** The whole words to replace in `before`, which starts at `offset`, to make it `after`. */
export function difference(before: string, after: string, offset = 0, deadline = patience()): Replacement[] {
  if (before === after) return [];
  const [a, b] = [linesOf(before), linesOf(after)];
  return asReplacements(a, b, unpairedRanges(a, b)).flatMap(({ from, to, insert }) => {
    const isLate = to - from + insert.length > SMALL_PASSAGE && performance.now() > deadline;
    if (from === to || !insert || isLate) return [{ from: from + offset, to: to + offset, insert }];
    return wordDifference(before.slice(from, to), insert, from + offset, deadline);
  });
}

/** `text` starts at `offset`. */
export function applied(text: string, replacements: Replacement[], offset = 0): string {
  let end = 0;
  const parts = replacements.map(({ from, to, insert }) => {
    const part = text.slice(end, from - offset) + insert;
    end = to - offset;
    return part;
  });
  return parts.join("") + text.slice(end);
}
