export interface Stacked {
  /** Where its top would best be. */
  wanted: number;
  height: number;
}

/**
 * The tops of boxes that keep their order and don't overlap. The one at `fixed` goes where it wants, and the others make way,
 * but not beyond the top of the page, where nobody could scroll to them.
 */
export function stack(boxes: Stacked[], gap: number, fixed = -1): number[] {
  const tops: number[] = [];
  let free = -Infinity;
  for (const [index, { wanted, height }] of boxes.entries()) {
    const top = index === fixed ? wanted : Math.max(wanted, free);
    tops.push(top);
    free = top + height + gap;
  }
  for (let index = fixed - 1; index >= 0; index--) {
    const limit = (tops[index + 1] as number) - gap - (boxes[index] as Stacked).height;
    tops[index] = Math.min(tops[index] as number, limit);
  }
  let floor = 0;
  for (const [index, { height }] of boxes.entries()) {
    tops[index] = Math.max(tops[index] as number, floor);
    floor = (tops[index] as number) + height + gap;
  }
  return tops;
}
