// What the source and the preview draw for the marks in a range.

import type { EditorState } from "@codemirror/state";
import { memoized } from "../../base/memoized";
import { type Mark, type PlacedMark, reviewField } from "../../state/review";
import { indexesAround, placedMark } from "../../state/review/marks";
import { trimBlankLines } from "../../text/blank-lines";
import { shortened } from "../../text/shorten";
import type { Drawing } from "./drawing";
import { asRewrites } from "./rewrites";

/** Marks this far outside the range are looked at too, since they may be part of a rewritten sentence in it. */
const MARGIN = 400;
const TITLE = 40;

/** The indexes of the two ends of each move. */
const movesIn = memoized((list: readonly Mark[]) => {
  const moves = new Map<string, { opens?: number; closes?: number }>();
  list.forEach((mark, index) => {
    if ("move" in mark) moves.set(mark.move, { ...moves.get(mark.move), [mark.kind]: index });
  });
  return moves;
});

function textOf(mark: PlacedMark, state: EditorState): string {
  if (mark.kind === "deleted") return mark.text;
  return state.sliceDoc(mark.from, Math.min(mark.to, mark.from + MARGIN));
}

/** Whether the mark stands for whole paragraphs that are no longer at its place. */
export const isGone = (mark: Mark) =>
  mark.kind === "departed" || (mark.kind === "deleted" && !!mark.whole && /\S/.test(mark.text));

/** Whether deleted text was whole lines, as of code. */
function areLines(text: string, position: number, { doc }: EditorState): boolean {
  const { from, to } = doc.lineAt(position);
  return (position === from && text.endsWith("\n")) || (position === to && text.startsWith("\n"));
}

function titleAt(state: EditorState, position: number): string {
  const line = state.sliceDoc(position, state.doc.lineAt(position).to).replace(/^#+ /, "");
  return shortened(line, TITLE);
}

/** For a mark that `isGone`. */
export function drawingOfGone(state: EditorState, index: number): Extract<Drawing, { isAbove: boolean }> {
  const marks = state.field(reviewField);
  const mark = placedMark(marks, index);
  const { change, from, to, whole } = mark;
  const place = {
    change,
    from,
    to,
    isAbove: whole ? whole.gap !== "before" : from === state.doc.lineAt(from).from,
  };
  if (!("move" in mark))
    return { ...place, kind: "old paragraphs", text: trimBlankLines(textOf(mark, state)) };
  const title = titleAt(state, marks.at[movesIn(marks.list).get(mark.move)?.opens ?? index] as number);
  return { ...place, kind: "old place", text: `“${title}” moved from here` };
}

function drawingsOfChange(own: PlacedMark[], state: EditorState): Drawing[] {
  const hasWords = own.some((mark) => "move" in mark || textOf(mark, state).trim());
  const hasBreak = own.some((mark) => textOf(mark, state).includes("\n"));
  const drawings = own.flatMap((mark): Drawing | [] => {
    const { change, from, to, whole, kind } = mark;
    const [place, text] = [{ change, from, to }, textOf(mark, state)];
    if ("move" in mark || isGone(mark)) return [];
    if (text.trim())
      return kind === "deleted"
        ? { ...place, kind: areLines(text, from, state) ? "old lines" : "old words", text }
        : { ...place, kind: whole ? "paragraphs" : "words" };
    // Blank space is shown where it ends a paragraph, or is all that there is to see.
    const isTelling = hasWords ? !whole && /\n\s*\n/.test(text) : text.includes("\n") === hasBreak;
    const sign = text.includes("\n") ? "¶" : "·";
    return isTelling
      ? { ...place, to: from, kind: kind === "deleted" ? "old words" : "new break", text: sign }
      : [];
  });
  return asRewrites(own, drawings, state);
}

function drawingsOfMoves(state: EditorState, from: number, to: number): Drawing[] {
  const { list, at } = state.field(reviewField);
  return [...movesIn(list).values()].flatMap(({ opens = 0, closes = 0 }): Drawing[] => {
    const place = {
      change: (list[opens] as Mark).change,
      from: at[opens] as number,
      to: at[closes] as number,
    };
    if (place.to < from || place.from > to) return [];
    const end = state.doc.lineAt(place.from).to;
    return [
      { ...place, kind: "moved" },
      { ...place, from: end, to: end, kind: "label", text: "moved here" },
    ];
  });
}

export function drawingsIn(state: EditorState, from: number, to: number): Drawing[] {
  const marks = state.field(reviewField);
  if (!marks.list.length) return [];
  const [first, last] = indexesAround(marks, from - MARGIN, to + MARGIN);
  const near = Array.from({ length: last - first }, (_, index) => placedMark(marks, first + index));
  const byChange = [...Map.groupBy(near, ({ change }) => change.id).values()];
  return [
    ...byChange.flatMap((own) => drawingsOfChange(own, state)),
    ...drawingsOfMoves(state, from, to),
    ...near.flatMap((mark, index) => (isGone(mark) ? drawingOfGone(state, first + index) : [])),
  ]
    .filter((each) => each.to >= from && each.from <= to)
    .sort((a, b) => a.from - b.from);
}
