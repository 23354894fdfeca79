// Which leaf or footnote of one version is which in another.
import { differingRanges, unpairedRanges } from "../../text/alignment";
import type { ChangedRange } from "../../text/position-map";
import { likeness, vocabulary } from "../../text/words";
import type { Leaf } from "./leaves";

const LEAST_LIKENESS = 0.35;
/** Beyond this many comparisons, a run is taken as rewritten. */
const MOST_COMPARISONS = 250_000;
/** Addresses, labels, tags and comments, which differ between two spellings of the same words. */
const UNREAD = /(?<=\])(?:\([^)]*\)|\[[^\]]*\])|\[\^[^\]]*\]|<!--.*?-->|<\/?[a-z][^<>]*>|%%.*?%%|&#?\w+;/gs;

export interface Comparable {
  /** Only those of one family are paired. */
  family: string;
  /** Those with the same key are the same. */
  key: string;
  words(): string;
}

export const withoutUnread = (markdown: string) => markdown.replace(UNREAD, "");

export function wordsOf({ kind, body }: Leaf): string {
  return kind === "code" ? body : withoutUnread(body);
}

export function familyOf({ kind, opening }: Leaf): string {
  // Word has a diagram as a picture, described by its source.
  if (kind === "code" && /mermaid/i.test(opening)) return "paragraph";
  return kind === "heading" || kind === "html" ? "paragraph" : kind;
}

/** Two spellings of the same words have the same key. */
export function byWords(leaves: Leaf[], family = familyOf(leaves[0] as Leaf)): Comparable {
  const words = leaves.map(wordsOf).join(" ");
  return { family, key: words.replace(/[^\p{L}\p{N}]+/gu, ""), words: () => words };
}

export function differing(a: string[], b: string[]): ChangedRange[] {
  return unpairedRanges(a, b).flatMap((range) => differingRanges(a, b, range));
}

/** The pairs, in order, that are most alike in sum. */
function mostAlike(a: Comparable[], b: Comparable[]): Array<[number, number]> {
  if (!a.length || !b.length || a.length * b.length > MOST_COMPARISONS) return [];
  const [inA, inB] = [a, b].map((side) => side.map((each) => vocabulary(each.words()))) as [
    Set<string>[],
    Set<string>[],
  ];
  const width = b.length + 1;
  const sums = new Float64Array((a.length + 1) * width);
  const best = (i: number, j: number) => sums[i * width + j] as number;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const [one, other] = [inA[i] as Set<string>, inB[j] as Set<string>];
      const score = a[i]?.family !== b[j]?.family ? 0 : one.size + other.size ? likeness(one, other) : 0.5;
      const paired = score >= LEAST_LIKENESS ? score + best(i + 1, j + 1) : 0;
      sums[i * width + j] = Math.max(paired, best(i + 1, j), best(i, j + 1));
    }
  }
  const pairs: Array<[number, number]> = [];
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (best(i, j) === best(i + 1, j)) i++;
    else if (best(i, j) === best(i, j + 1)) j++;
    else pairs.push([i++, j++]);
  }
  return pairs;
}

/** For each of `b`, the index of its twin in `a`, or -1. Twins are in the same order on both sides. */
export function twinsOf(a: Comparable[], b: Comparable[]): number[] {
  const twins: number[] = b.map(() => -1);
  let [i, j] = [0, 0];
  /** Pairs what lies before these places one by one, if both sides have as many. */
  const pairUpTo = (toA: number, toB: number) => {
    for (; toA - i === toB - j && j < toB; i++, j++) if (a[i]?.family === b[j]?.family) twins[j] = i;
    [i, j] = [toA, toB];
  };
  const [keysA = [], keysB = []] = [a, b].map((side) => side.map(({ family, key }) => `${family} ${key}`));
  for (const { fromA, toA, fromB, toB } of differing(keysA, keysB)) {
    pairUpTo(fromA, fromB);
    for (const [one, other] of mostAlike(a.slice(fromA, toA), b.slice(fromB, toB))) {
      pairUpTo(fromA + one, fromB + other);
      pairUpTo(i + 1, j + 1);
    }
    pairUpTo(toA, toB);
  }
  pairUpTo(a.length, b.length);
  return twins;
}
