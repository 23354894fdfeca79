import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, showTooltip, type TooltipView, tooltips } from "@codemirror/view";
import { commentsField } from "../../state/comments";
import { type Anchor, mapAnchor } from "../../state/comments/anchor";

const EDGE = 12;

export const setDraftPassage = StateEffect.define<Anchor | null>();

/** The passage for which the writer is typing an instruction. Agents may edit it meanwhile. */
export const draftPassage = StateField.define<Anchor | null>({
  create: () => null,
  update(anchor, transaction) {
    const given = transaction.effects.findLast((effect) => effect.is(setDraftPassage));
    if (given) return given.value;
    return anchor && transaction.docChanged ? mapAnchor(anchor, transaction) : anchor;
  },
});

const highlights = EditorView.decorations.compute([commentsField, draftPassage], (state) => {
  const open = state.field(commentsField).filter(({ conversation }) => !conversation.resolved);
  const passages = open.map(({ anchor, conversation }) => ({ ...anchor, id: conversation.id }));
  const draft = state.field(draftPassage);
  const ranges = (draft ? [...passages, { ...draft, id: "" }] : passages)
    .filter(({ from, to }) => from < to)
    .map(({ from, to, id }) =>
      Decoration.mark({ class: "comment-passage", attributes: { "data-thread": id } }).range(from, to),
    );
  return Decoration.set(ranges, true);
});

/** Highlights the passages that have threads, and shows `createComposer` under the one being sent. */
export function commentPassages(createComposer: (view: EditorView) => TooltipView): Extension {
  const composer = showTooltip.from(
    draftPassage,
    (anchor) => anchor && { pos: anchor.to, create: createComposer, clip: false },
  );
  // The source pane clips what sticks out of it.
  const withinPane = tooltips({
    tooltipSpace({ scrollDOM }) {
      const { top, bottom, left, right } = scrollDOM.getBoundingClientRect();
      return { top, bottom, left: left + EDGE, right: right - EDGE };
    },
  });
  return [draftPassage, highlights, composer, withinPane];
}
