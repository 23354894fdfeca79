/** A place whose source position and height on the page are both known. Each is found only when asked for. */
export interface Mark {
  position(): number;
  /** In pixels below the top of the pane's viewport. */
  y(): number;
}

/** A source position, and how far below the top of a viewport it is or should be. */
export interface Place {
  position: number;
  y: number;
}

/** The index of the last mark whose `axis` is at most `value`, or else 0. */
export function lastUpTo(marks: Mark[], axis: keyof Mark, value: number): number {
  let [low, high] = [0, marks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((marks[middle] as Mark)[axis]() <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Converts from one axis to the other, in a straight line between the nearest marks. */
export function convert(marks: Mark[], from: keyof Mark, value: number): number {
  const to = from === "y" ? "position" : "y";
  const index = lastUpTo(marks, from, value);
  const [before, after = before] = marks.slice(index, index + 2) as [Mark, Mark?];
  const span = after[from]() - before[from]();
  const share = span > 0 ? Math.max(0, (value - before[from]()) / span) : 0;
  return before[to]() + share * (after[to]() - before[to]());
}

/**
 * How far down its viewport a scroller is read, from 0 to 1. That is the top, except during the last
 * screenful, when the line slides to the bottom so that two panes reach their ends together.
 */
export function readingLine({ scrollTop, scrollHeight, clientHeight }: Element): number {
  const range = scrollHeight - clientHeight;
  return range > 0 ? Math.min(1, Math.max(0, 1 - (range - scrollTop) / Math.min(range, clientHeight))) : 0;
}
