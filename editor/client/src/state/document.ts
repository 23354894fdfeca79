import { history } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { continuesStep } from "./authorship";
import { commentsField, undoableComments } from "./comments";
import { endingsOf, lineEndingsField, lineEndingsOf, undoableLineEndings } from "./line-endings";
import { reviewField, undoableReview } from "./review";
import { placedMark } from "./review/marks";
import { undoableRejections } from "./review/rejections";
import { dirtyField } from "./sections/dirty";
import { idPrefix, outlineField, undoableIds } from "./sections/field";
import { locksField } from "./sections/locks";
import { startTracking } from "./sections/tracking";
import type { Checkpoint } from "./stored/checkpoint";

/** `number` tells this document's section IDs from those of every other. */
function tracking(number: number): Extension {
  return [
    idPrefix.of(`sec_${number}`),
    [lineEndingsField, reviewField, commentsField, outlineField, dirtyField, locksField],
    [undoableIds, undoableComments, undoableLineEndings, undoableReview, undoableRejections],
    history({
      joinToEvent: (transaction, isAdjacent) => isAdjacent || !!transaction.annotation(continuesStep),
    }),
  ];
}

export function createState(text: string, number: number, extensions: Extension = []): EditorState {
  return EditorState.create({ doc: text, extensions: [lineEndingsOf(text), tracking(number), extensions] });
}

/** Throws if the checkpoint is damaged, which would otherwise show only when the page draws it. */
export function restoreState(stored: Checkpoint, number: number, extensions: Extension = []): EditorState {
  const marks = { list: stored.marks, at: stored.markPositions };
  const spans = [
    ...marks.list.map((_, index) => placedMark(marks, index)),
    ...stored.threads.map(({ anchor }) => anchor),
  ];
  if (!spans.every(({ from, to }) => 0 <= from && from <= to && to <= stored.doc.length))
    throw new RangeError("A stored change or comment lies outside the text");
  return EditorState.create({
    doc: stored.doc,
    selection: { anchor: stored.cursor },
    extensions: [
      lineEndingsField.init(() => endingsOf(stored.usualEnding, stored.endings)),
      reviewField.init(() => marks),
      commentsField.init(() => stored.threads),
      outlineField.init((state) => startTracking(state.doc, state.facet(idPrefix), stored)),
      dirtyField.init(() => new Map(stored.known)),
      locksField.init(() => [...stored.locks]),
      tracking(number),
      extensions,
    ],
  });
}
