// Lines up two lists of tokens (lines, sentences or words), to find the ranges in which they differ.
import { diff } from "@codemirror/merge";
import { longestRising } from "../base/sorted";
import type { ChangedRange } from "./position-map";

const SCAN_LIMIT = 2000;
/**
 * Limits the time a diff takes. Each token is encoded as one character, so this must stay below the surrogate range.
 */
export const MAX_TOKENS = 6000;

export function withoutCommonEnds(a: string[], b: string[], range: ChangedRange): ChangedRange {
  let { fromA, toA, fromB, toB } = range;
  for (; fromA < toA && fromB < toB && a[fromA] === b[fromB]; fromB++) fromA++;
  for (; fromA < toA && fromB < toB && a[toA - 1] === b[toB - 1]; toB--) toA--;
  return { fromA, toA, fromB, toB };
}

/** Maps each non-blank token to its index, or to -1 if it occurs more than once. */
function uniqueTokens(tokens: string[], from: number, to: number): Map<string, number> {
  const found = new Map<string, number>();
  for (let index = from; index < to; index++) {
    const token = tokens[index] as string;
    if (/\S/.test(token)) found.set(token, found.has(token) ? -1 : index);
  }
  return found;
}

/**
 * The first step of a patience diff. Tokens that occur exactly once on each side, in the same order, are taken to
 * match. Returns the ranges between them, which still have to be compared.
 */
export function unpairedRanges(a: string[], b: string[]): ChangedRange[] {
  const whole = withoutCommonEnds(a, b, { fromA: 0, toA: a.length, fromB: 0, toB: b.length });
  const inB = uniqueTokens(b, whole.fromB, whole.toB);
  const pairs = [...uniqueTokens(a, whole.fromA, whole.toA)]
    .map(([token, index]) => [index, inB.get(token) ?? -1] as const)
    .filter(([inOne, inOther]) => inOne >= 0 && inOther >= 0);
  const ranges: ChangedRange[] = [];
  let { fromA, fromB } = whole;
  for (const [toA, toB] of [...longestRising(pairs, ([, index]) => index), [whole.toA, whole.toB] as const]) {
    const range = withoutCommonEnds(a, b, { fromA, toA, fromB, toB });
    if (range.fromA < range.toA || range.fromB < range.toB) ranges.push(range);
    [fromA, fromB] = [toA + 1, toB + 1];
  }
  return ranges;
}

/** The ranges of tokens that differ within `range`, or the whole of it if it is too long to compare. */
export function differingRanges(a: string[], b: string[], range: ChangedRange): ChangedRange[] {
  const { fromA, toA, fromB, toB } = range;
  if (toA - fromA + toB - fromB > MAX_TOKENS) return [range];
  const characters = new Map<string, string>();
  const characterFor = (token: string) => {
    if (!characters.has(token)) characters.set(token, String.fromCharCode(characters.size));
    return characters.get(token);
  };
  const encode = (tokens: string[]) => tokens.map(characterFor).join("");
  return diff(encode(a.slice(fromA, toA)), encode(b.slice(fromB, toB)), { scanLimit: SCAN_LIMIT }).map(
    (each) => ({
      fromA: fromA + each.fromA,
      toA: fromA + each.toA,
      fromB: fromB + each.fromB,
      toB: fromB + each.toB,
    }),
  );
}

/** The offset of each token in the joined text, followed by the offset of its end. */
export function offsetsOf(tokens: string[], start = 0): number[] {
  const offsets = [start];
  for (const token of tokens) offsets.push((offsets.at(-1) as number) + token.length);
  return offsets;
}
