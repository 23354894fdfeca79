// The word-by-word difference between two texts.
import { ChangeSet, type Text } from "@codemirror/state";
import { differingRanges, MAX_TOKENS, offsetsOf, unpairedRanges, withoutCommonEnds } from "./alignment";
import type { ChangedRange } from "./position-map";
import { readableChanges } from "./readable-changes";
import { tokensOf } from "./words";

export interface Replacement {
  from: number;
  to: number;
  insert: string;
}

/** After this long, large passages are replaced whole. */
const TIME_LIMIT_MS = 250;
const SMALL_PASSAGE = 2000;

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Converts ranges of token indexes to replacements in the joined text of `a`, which starts at `offset`. */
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

/** The words that differ. Lists that are too long for one diff are cut in half, and the halves are compared. */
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

function wordDifference(before: string, after: string, offset: number, deadline: number): Replacement[] {
  const [a, b] = [tokensOf(before), tokensOf(after)];
  // Rewrapping changes only line breaks, so they are first compared as if they were spaces.
  const unwrapped = (words: string[]) => words.map((word) => (word === "\n" ? " " : word));
  const whole = withoutCommonEnds(a, b, { fromA: 0, toA: a.length, fromB: 0, toB: b.length });
  const ranges = wordRanges(unwrapped(a), unwrapped(b), whole, deadline);
  return asReplacements(a, b, readableChanges(withLineBreaks(ranges, a, b), a, b), offset);
}

/** Adds a range for each space that became a line break, or the reverse, since the first comparison ignored those. */
function withLineBreaks(ranges: ChangedRange[], a: string[], b: string[]): ChangedRange[] {
  const all: ChangedRange[] = [];
  let [fromA, fromB] = [0, 0];
  for (const range of [...ranges, null]) {
    for (; fromA < (range?.fromA ?? a.length); fromA++, fromB++) {
      if (a[fromA] !== b[fromB]) all.push({ fromA, toA: fromA + 1, fromB, toB: fromB + 1 });
    }
    if (!range) break;
    all.push(range);
    [fromA, fromB] = [range.toA, range.toB];
  }
  return all;
}

/** A deadline for several differences that are one piece of work. */
export function differenceDeadline(): number {
  return performance.now() + TIME_LIMIT_MS;
}

/** `difference`, worked out passage by passage as it is asked for. */
export function* differences(
  before: string,
  after: string,
  offset: number,
  deadline: number,
): Generator<Replacement> {
  if (before === after) return;
  const [a, b] = [linesOf(before), linesOf(after)];
  for (const { from, to, insert } of asReplacements(a, b, unpairedRanges(a, b))) {
    const isLate = to - from + insert.length > SMALL_PASSAGE && performance.now() > deadline;
    if (from === to || !insert || isLate) yield { from: from + offset, to: to + offset, insert };
    else yield* wordDifference(before.slice(from, to), insert, from + offset, deadline);
  }
}

/** The whole words to replace in `before`, which starts at `offset`, to make it `after`. */
export function difference(
  before: string,
  after: string,
  offset = 0,
  deadline = differenceDeadline(),
): Replacement[] {
  return [...differences(before, after, offset, deadline)];
}

/** `difference` as CodeMirror's changes. */
export function changesBetween(before: string | Text, after: string | Text, deadline?: number): ChangeSet {
  return ChangeSet.of(difference(before.toString(), after.toString(), 0, deadline), before.length);
}

/** Applies replacements, which are in order, to a text that starts at position `offset`. */
export function applied(text: string, replacements: Replacement[], offset = 0): string {
  let end = 0;
  const parts = replacements.map(({ from, to, insert }) => {
    const part = text.slice(end, from - offset) + insert;
    end = to - offset;
    return part;
  });
  return parts.join("") + text.slice(end);
}
