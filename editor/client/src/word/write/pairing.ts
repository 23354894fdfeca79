import { differingRanges, unpairedRanges } from "../../text/alignment";
import type { ChangedRange } from "../../text/position-map";
import { likeness, vocabulary } from "../../text/words";

/** An item that stayed or was edited has both sides. */
export type Pair<Item> =
  [before: Item, after: Item] | [before: Item, after: null] | [before: null, after: Item];

export interface Traits<Item> {
  key(item: Item): string;
  /** Only items of one shape are paired. */
  shape(item: Item): string;
  text(item: Item): string;
}

const LEAST_LIKENESS = 0.3;
const LOOK_AHEAD = 30;

export function differing(a: string[], b: string[]): ChangedRange[] {
  return unpairedRanges(a, b).flatMap((range) => differingRanges(a, b, range));
}

/** All items of both lists, in order. */
export function paired<Item>(before: Item[], after: Item[], traits: Traits<Item>): Pair<Item>[] {
  const ranges = differing(before.map(traits.key), after.map(traits.key));
  const end = { fromA: before.length, toA: before.length, fromB: after.length, toB: after.length };
  return [...ranges, end].flatMap(({ fromA, toA, fromB, toB }, index) => {
    const same = before.slice(ranges[index - 1]?.toA ?? 0, fromA);
    return same
      .map((item, at): Pair<Item> => [item, after[fromB - same.length + at] as Item])
      .concat(pairedByLikeness(before.slice(fromA, toA), after.slice(fromB, toB), traits));
  });
}

function pairedByLikeness<Item>(before: Item[], after: Item[], { shape, text }: Traits<Item>): Pair<Item>[] {
  const describe = (item: Item) => ({ item, shape: shape(item), words: vocabulary(text(item)) });
  const [removed, added] = [before.map(describe), after.map(describe)];
  const least = before.length === 1 && after.length === 1 ? 0 : LEAST_LIKENESS;
  const score = (one: (typeof added)[number], other: typeof one) =>
    one.shape === other.shape ? likeness(one.words, other.words) : -1;
  const pairs: Pair<Item>[] = [];
  const addUpTo = (count: number) => {
    for (const { item } of added.splice(0, count)) pairs.push([null, item]);
  };
  for (const [index, old] of removed.entries()) {
    const scores = added.slice(0, LOOK_AHEAD).map((each) => score(old, each));
    const best = Math.max(...scores);
    const match = added[scores.indexOf(best)];
    const rivals = removed.slice(index + 1, index + LOOK_AHEAD);
    if (!match || best < least || rivals.some((rival) => score(rival, match) > best)) {
      pairs.push([old.item, null]);
      continue;
    }
    addUpTo(scores.indexOf(best));
    added.shift();
    pairs.push([old.item, match.item]);
  }
  addUpTo(added.length);
  return pairs;
}
