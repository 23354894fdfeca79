// Tidies a minimal diff into the changes that a person would mark.
import type { ChangedRange } from "./position-map";

const FEW_CHANGES = 8;
const CHANCE_OVERLAP = 0.15;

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

/**
 * A pure insertion or deletion can often be shifted without changing the result. Shifts each to a line or sentence
 * boundary.
 */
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

/** Whether so few words survive between the changes that the passage was rewritten, and they match only by chance. */
function isRewritten(ranges: ChangedRange[], words: string[]): boolean {
  const letters = (from = 0, to = 0) => words.slice(from, to).join("").replace(/\s/g, "").length;
  const kept = ranges.reduce((sum, { toA }, index) => sum + letters(toA, ranges[index + 1]?.fromA), 0);
  return kept < CHANCE_OVERLAP * letters(ranges[0]?.fromA, ranges.at(-1)?.toA);
}

/** The changes from words `a` to words `b`, as a person would mark them. */
export function readableChanges(ranges: ChangedRange[], a: string[], b: string[]): ChangedRange[] {
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (first && last && ranges.length > FEW_CHANGES && isRewritten(ranges, a)) {
    return [{ ...first, toA: last.toA, toB: last.toB }];
  }
  slide(ranges, a, b);
  return joined(ranges, a);
}
