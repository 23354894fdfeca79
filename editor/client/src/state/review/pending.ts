// The undecided changes, as the writer and the agents see them.

import type { EditorState } from "@codemirror/state";
import { memoized } from "../../base/memoized";
import { countBelow } from "../../base/sorted";
import { clipped } from "../../text/clipped";
import { withStandIns } from "../../text/images";
import { shortened } from "../../text/shorten";
import { reviewField } from "./field";
import { type Change, type Mark, type PlacedMark, placedMark } from "./marks";

/** It stays valid while the list of marks is the same object, as it is through typing elsewhere. */
export interface PendingChange extends Change {
  /** Where its marks are in the list. */
  indexes: number[];
  /** The index of the mark that the writer is taken to. For a move, that is where the text is now. */
  lead: number;
}

/** Text between two marks of a change is quoted up to this length. */
const BETWEEN = 120;
const MOVED_QUOTE = 80;

const changesIn = memoized((list: readonly Mark[]): PendingChange[] => {
  const changes = new Map<string, PendingChange>();
  list.forEach((mark, index) => {
    const change = changes.get(mark.change.id) ?? { ...mark.change, indexes: [], lead: index };
    changes.set(change.id, change);
    change.indexes.push(index);
    if (mark.kind === "opens" && list[change.lead]?.kind !== "opens") change.lead = index;
  });
  return [...changes.values()].sort((a, b) => a.lead - b.lead);
});

/** In the document's order. */
export function pendingChanges(state: EditorState): PendingChange[] {
  return changesIn(state.field(reviewField).list);
}

export function marksOf(state: EditorState, { indexes }: PendingChange): PlacedMark[] {
  return indexes.map((index) => placedMark(state.field(reviewField), index));
}

/** Where it starts. Added paragraphs start after their gap, which lies in the section above. */
export function positionOf(state: EditorState, { lead }: PendingChange): number {
  const { from, to, whole } = placedMark(state.field(reviewField), lead);
  return whole ? from + Math.max(0, state.sliceDoc(from, Math.min(to, from + BETWEEN)).search(/\S/)) : from;
}

/** The present text that it is about. */
export function rangeOf(state: EditorState, change: PendingChange): { from: number; to: number } {
  const marks = marksOf(state, change);
  const end = marks.findLast(({ kind }) => kind === "closes") ?? marks.findLast(({ length }) => length);
  const from = positionOf(state, change);
  return { from, to: Math.max(from, end?.to ?? from) };
}

export interface Part {
  kind: "same" | "inserted" | "deleted" | "moved";
  text: string;
}

/** The change's words, in the document's order. Each part is cut at about `longest` characters. */
export function partsOf(state: EditorState, change: PendingChange, longest: number): Part[] {
  const quote = (from: number, to: number, most = longest) => clipped(state.doc, { from, to }, most);
  const marks = marksOf(state, change);
  const hasKeptText = marks.some((mark) => mark.kind === "deleted" && !mark.wasAdded && mark.text.trim());
  const all = marks.map((mark): Part => {
    if (mark.kind === "inserted") return { kind: "inserted", text: quote(mark.from, mark.to) };
    if (mark.kind === "opens")
      return { kind: "moved", text: quote(mark.from, state.doc.lineAt(mark.from).to, MOVED_QUOTE) };
    if (mark.kind !== "deleted" || (mark.wasAdded && hasKeptText)) return { kind: "same", text: "" };
    return { kind: "deleted", text: shortened(withStandIns(mark.text), longest) };
  });
  // Blank lines are shown only where they are the whole change.
  const hasWords = all.some(({ text }) => text.trim());
  let end: number | undefined;
  return marks.flatMap(({ from, to, whole }, index) => {
    const part = all[index] as Part;
    const text = whole && hasWords ? part.text.trim() : part.text;
    if (!text) return [];
    const between =
      end === undefined ? "" : whole || from - end > BETWEEN ? " … " : state.sliceDoc(end, from);
    const same: Part[] = between && end !== from ? [{ kind: "same", text: between }] : [];
    end = to;
    return [...same, { ...part, text }];
  });
}

/** The text last kept and the present one. */
export function beforeAndAfter(parts: Part[]): { before: string; after: string } {
  const without = (left: Part["kind"]) =>
    parts.some(({ kind }) => kind !== left && kind !== "same")
      ? parts.flatMap(({ kind, text }) => (kind === left ? [] : text)).join("")
      : "";
  return { before: without("inserted"), after: without("deleted") };
}

export function kindOf(parts: Part[]): "added" | "removed" | "replaced" | "moved" {
  const has = (wanted: Part["kind"]) => parts.some(({ kind }) => kind === wanted);
  if (has("moved")) return "moved";
  return has("inserted") ? (has("deleted") ? "replaced" : "added") : "removed";
}

/** How many of the changes start before `position`. */
export function countBefore(state: EditorState, position: number): number {
  return countBelow(pendingChanges(state), position, (change) => positionOf(state, change));
}
