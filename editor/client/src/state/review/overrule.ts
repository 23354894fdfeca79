// What becomes of the marks when the document is given another text altogether, from a snapshot or its file.

import type { ChangeSet, EditorState, StateEffect, Text } from "@codemirror/state";
import { PositionMap } from "../../text/position-map";
import { mapMarks } from "./carry";
import { reviewField, setMarks } from "./field";
import { filterMarks, type Marks, type PlacedMark, placedMark } from "./marks";
import { withSpaceAround } from "./seams";

/** An edit that only blank space separates from the mark counts too. */
function isOverwritten(mark: PlacedMark, edits: PositionMap, doc: Text): boolean {
  const { from, to } = withSpaceAround(doc, mark);
  return edits.touches(from, to);
}

function linesGained(before: Text, after: Text): Set<string> {
  const gained = new Map<string, number>();
  for (const line of after.iterLines()) gained.set(line, (gained.get(line) ?? 0) + 1);
  for (const line of before.iterLines()) gained.set(line, (gained.get(line) ?? 0) - 1);
  return new Set([...gained].flatMap(([line, count]) => (count > 0 && line.trim() ? line : [])));
}

/** Ends the review of each change that `changes` overwrite. If the text came from the file, every suggestion ends too. */
export function overruling(state: EditorState, changes: ChangeSet, isOfFile: boolean): StateEffect<Marks> {
  const marks = state.field(reviewField);
  if (!marks.list.length) return setMarks.of(marks);
  const [edits, gained] = [new PositionMap(changes), linesGained(state.doc, changes.apply(state.doc))];
  const isSettled = (mark: PlacedMark) =>
    (isOfFile && mark.suggested) ||
    isOverwritten(mark, edits, state.doc) ||
    // It has come back at some distance from its mark, and reverting would double it.
    (mark.kind === "deleted" && mark.text.split("\n").some((line) => gained.has(line)));
  const settled = new Set(
    marks.list.flatMap(({ change }, index) => (isSettled(placedMark(marks, index)) ? change.id : [])),
  );
  const left = filterMarks(marks, ({ change }) => !settled.has(change.id));
  return setMarks.of(mapMarks(left, changes));
}
