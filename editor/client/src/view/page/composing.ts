// Composing over a selection takes text away, which may show or hide marks before the cursor. The browser has
// counted characters to the cursor by then, and would break the composition off. So the drawing waits for its end.
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { compositionEnd } from "../composition";

const freeze = StateEffect.define<boolean>();

const frozenField = StateField.define<boolean>({
  create: () => false,
  update: (before, { effects }) => effects.find((effect) => effect.is(freeze))?.value ?? before,
});

/** Whether decorations may only move with the text. */
export const isFrozen = (state: EditorState) => state.field(frozenField, false) === true;

async function thawAtEnd(view: EditorView): Promise<void> {
  await compositionEnd(view);
  if (isFrozen(view.state)) view.dispatch({ effects: freeze.of(false) });
}

/** At the start of a table's row the browser's cursor may be outside the cell, where a composition breaks off too. */
function enterFirstCell(view: EditorView): void {
  const { node, offset } = view.domAtPos(view.state.selection.main.head, 1);
  const selection = getSelection();
  if (
    selection?.focusNode?.contains(node) &&
    (node instanceof Element ? node : node.parentElement)?.closest(".page-cell")
  )
    selection.collapse(node, offset);
}

const watcher = ViewPlugin.define(
  (view) => {
    // The document may have been left while it was frozen.
    void thawAtEnd(view);
    return {};
  },
  {
    eventHandlers: {
      compositionstart(_event, view) {
        if (!view.state.selection.main.empty) {
          // Left to the browser, the text would start in a mark that is going, or leave line breaks between cells.
          view.dispatch(view.state.replaceSelection(""), {
            effects: freeze.of(true),
            userEvent: "input.type",
          });
          void thawAtEnd(view);
        }
        enterFirstCell(view);
      },
    },
  },
);

export const composingOverSelection: Extension = [frozenField, watcher];
