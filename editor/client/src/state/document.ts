import { history } from "@codemirror/commands";
import { EditorState, type Extension, type StateField } from "@codemirror/state";
import { commentsField } from "./comments";
import { type JournalEntry, replay } from "./journal-entry";
import { lineEndingsField, lineEndingsOf, undoableLineEndings } from "./line-endings";
import { reviewField, undoableReview } from "./review";
import { sectionTracking, storedSectionFields } from "./sections";

/** The keys are storage format. */
const STORED_FIELDS: Record<string, StateField<unknown>> = {
  lineEndings: lineEndingsField,
  review: reviewField,
  comments: commentsField,
  ...storedSectionFields,
};

export interface Checkpoint {
  doc: string;
}

/** `number` tells this document's section IDs from those of every other. */
function tracking(number: number): Extension {
  return [
    sectionTracking(`sec_${number}`),
    Object.values(STORED_FIELDS),
    undoableLineEndings,
    undoableReview,
  ];
}

export function createState(text: string, number: number, extensions: Extension = []): EditorState {
  return EditorState.create({
    doc: text,
    extensions: [lineEndingsOf(text), tracking(number), history(), extensions],
  });
}

export function toCheckpoint(state: EditorState): Checkpoint {
  return state.toJSON(STORED_FIELDS);
}

export function restoreState(
  checkpoint: Checkpoint,
  entries: JournalEntry[],
  number: number,
  extensions: Extension = [],
): EditorState {
  const load = (json: Checkpoint, extra: Extension) =>
    EditorState.fromJSON(json, { extensions: [tracking(number), extra] }, STORED_FIELDS);
  // The journal is replayed on a bare state, so that it neither enters the undo history nor is highlighted.
  const latest = entries.length ? toCheckpoint(entries.reduce(replay, load(checkpoint, []))) : checkpoint;
  return load(latest, [history(), extensions]);
}
