/**
 * Binary search: how many of the sorted `values` are less than `limit`. `rank` gives the number that an item is
 * sorted by.
 */
export function countBelow(values: ArrayLike<number>, limit: number): number;
export function countBelow<Item>(
  values: ArrayLike<Item>,
  limit: number,
  rank: (item: Item) => number,
): number;
export function countBelow<Item>(
  values: ArrayLike<Item>,
  limit: number,
  rank?: (item: Item) => number,
): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const value = values[middle] as Item;
    if ((rank ? rank(value) : (value as number)) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The longest increasing subsequence of `items`, by `rank`. */
export function longestRising<Item>(items: Item[], rank: (item: Item) => number): Item[] {
  type Chain = { item: Item; before?: Chain };
  const lowestEnds: number[] = [];
  const chains: Chain[] = [];
  for (const item of items) {
    const length = countBelow(lowestEnds, rank(item));
    lowestEnds[length] = rank(item);
    chains[length] = { item, before: chains[length - 1] };
  }
  const run: Item[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.before) run.push(chain.item);
  return run.reverse();
}
