// The marks and the text together hold two texts. The present one is the document. The one last kept is what is left
// when the inserted text is taken out, the deleted text is put in, and moved text goes back to where it departed from.
import { countBelow } from "../../base/sorted";
import type { Caller } from "../../protocol/generated";
import type { AgentEdit } from "../authorship";
import type { Exception } from "../line-endings";

/** One place that the writer keeps or reverts. All of its marks hold an equal copy. */
export interface Change {
  id: string;
  /** The edits that made it, the latest last. */
  edits: AgentEdit[];
  /** Some of its marks are `suggested`. */
  isSuggestion: boolean;
  /** The writer has edited in it or right beside it, so the spaces around it may need mending when it is reverted. */
  isTouched: boolean;
}

export const PARAGRAPH = 7;
export const BLANK_LINES = 0;

/** Set on a mark that covers whole paragraphs, rather than words within one. */
export interface Whole {
  /** The level of the heading that they start with, or else `PARAGRAPH` or `BLANK_LINES`. */
  level: number;
  /** The side whose blank line is added or removed with them. It is "before", except at the top of the document. */
  gap: "before" | "after" | "none";
}

interface Common {
  change: Change;
  /** How much of the present text it covers. Only inserted text has any. */
  length: number;
  whole?: Whole;
  /** Files get the text without it. */
  suggested?: boolean;
}

export interface Inserted extends Common {
  kind: "inserted";
}

export interface Deleted extends Common {
  kind: "deleted";
  text: string;
  /** Its unusual line endings, at offsets into it. */
  endings?: Exception[];
  /** An undecided edit added this text and a suggestion removed it. It belongs in files, but was never kept. */
  wasAdded?: Pick<Inserted, "whole">;
}

/** Moved text lies between `opens` and `closes`, with whatever has been written there since. Such pairs nest. */
export interface OfMove extends Common {
  kind: "opens" | "closes" | "departed";
  move: string;
}

export type Mark = Inserted | Deleted | OfMove;

/**
 * Marks never overlap. They are in the document's order, which at one position says which text comes back first.
 * Positions are in an array of their own, so that a keystroke changes only `at`, and caches keyed by `list` stay valid.
 */
export interface Marks {
  list: readonly Mark[];
  at: readonly number[];
}

export const NO_MARKS: Marks = { list: [], at: [] };

export type PlacedMark = Mark & { from: number; to: number };

export function placedMark({ list, at }: Marks, index: number): PlacedMark {
  const [mark, from] = [list[index] as Mark, at[index] as number];
  return { ...mark, from, to: from + mark.length };
}

/** The indexes of the marks that lie in the range or touch it: the first, and one past the last. */
export function indexesAround({ list, at }: Marks, from: number, to: number): [number, number] {
  const start = countBelow(at, from);
  const reachesIn = start > 0 && (at[start - 1] as number) + (list[start - 1] as Mark).length >= from;
  return [start - Number(reachesIn), countBelow(at, to + 1)];
}

export function filterMarks({ list, at }: Marks, isWanted: (mark: Mark) => boolean): Marks {
  return { list: list.filter(isWanted), at: at.filter((_, index) => isWanted(list[index] as Mark)) };
}

/** Replaces each mark's change with the one that `renewed` has for its ID, if any. */
export function withChanges(marks: Marks, renewed: Map<string, Change>): Marks {
  if (!renewed.size) return marks;
  const list = marks.list.map((mark) => {
    const change = renewed.get(mark.change.id);
    return change && change !== mark.change ? { ...mark, change } : mark;
  });
  return { list, at: marks.at };
}

export const latestEdit = (change: Change) => change.edits.at(-1) as AgentEdit;

export function authorsOf({ edits }: Change): Caller[] {
  return [...new Map(edits.map(({ caller }) => [caller.id, caller])).values()];
}
