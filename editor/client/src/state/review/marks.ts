import type { AgentEdit } from "../authorship";
import type { Exception } from "../line-endings";

/** An agent's call that awaits review. Later ones have a higher `sequence`. */
export interface Change extends AgentEdit {
  sequence: number;
}

/** Deleted text, with the marks and unusual line endings that were in it, at offsets into it. They come back if it does. */
export interface Removed {
  text: string;
  marks: Mark[];
  endings?: Exception[];
}

/**
 * One trace of a change. Marks never overlap, and all but `inserted` are points. Their order is the document's,
 * and at one position it says which text comes back first. Moved text lies between `opens` and `closes`, with
 * whatever has been written there since, and `departed` is the place that it left.
 */
export type Mark = { change: Change; from: number; to: number } & (
  | { kind: "inserted" }
  | { kind: "deleted"; removed: Removed }
  | { kind: "opens" | "closes" | "departed"; move: number }
);

export function shifted(mark: Mark, offset: number): Mark {
  return offset ? { ...mark, from: mark.from + offset, to: mark.to + offset } : mark;
}

/** The marks of the changes that `isWanted`, also inside deleted text. */
export function filterMarks(
  marks: Mark[],
  isWanted: (change: Change, depth: number) => boolean,
  depth = 0,
): Mark[] {
  return marks
    .filter(({ change }) => isWanted(change, depth))
    .map((mark) =>
      mark.kind === "deleted" && mark.removed.marks.length
        ? {
            ...mark,
            removed: { ...mark.removed, marks: filterMarks(mark.removed.marks, isWanted, depth + 1) },
          }
        : mark,
    );
}
