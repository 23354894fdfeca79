import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { type Conversation, commentsField } from "../../state/comments";
import { type Anchor, mapAnchor } from "../../state/comments/anchor";

/** A thread whose first message the writer is typing. Agents may edit its passage meanwhile. */
export interface DraftThread extends Pick<Conversation, "isNote" | "change"> {
  anchor: Anchor;
  /** The passage was chosen there. */
  inPreview?: boolean;
}

export const setDraftThread = StateEffect.define<DraftThread | null>();

export const draftThreadField = StateField.define<DraftThread | null>({
  create: () => null,
  update(draft, transaction) {
    const given = transaction.effects.findLast((effect) => effect.is(setDraftThread));
    if (given) return given.value;
    return draft && transaction.docChanged
      ? { ...draft, anchor: mapAnchor(draft.anchor, transaction) }
      : draft;
  },
});

export const setBusyPassages = StateEffect.define<Anchor[]>();

/** Those that quick actions are working on. */
const busyPassagesField = StateField.define<Anchor[]>({
  create: () => [],
  update(passages, transaction) {
    const given = transaction.effects.findLast((effect) => effect.is(setBusyPassages));
    if (given) return given.value;
    return passages.length && transaction.docChanged
      ? passages.map((each) => mapAnchor(each, transaction))
      : passages;
  },
});

const BUSY = "busy";

/** The passages of the open threads, of the draft, whose ID is empty, and of the quick actions. */
export function markedPassages(state: EditorState): Array<Anchor & { id: string }> {
  const open = state.field(commentsField).filter(({ conversation }) => !conversation.resolved);
  const passages = open.map(({ anchor, conversation }) => ({ ...anchor, id: conversation.id }));
  const draft = state.field(draftThreadField);
  for (const anchor of state.field(busyPassagesField)) passages.push({ ...anchor, id: BUSY });
  return (draft ? [...passages, { ...draft.anchor, id: "" }] : passages).filter(({ from, to }) => from < to);
}

const highlights = EditorView.decorations.compute(
  [commentsField, draftThreadField, busyPassagesField],
  (state) => {
    const ranges = markedPassages(state).map(({ from, to, id }) =>
      Decoration.mark({
        class: id === BUSY ? "busy-passage" : "comment-passage",
        attributes: { "data-thread": id },
      }).range(from, to),
    );
    return Decoration.set(ranges, true);
  },
);

export const commentPassages: Extension = [draftThreadField, busyPassagesField, highlights];
