// A browser takes each cell for a block. Left to type over a selection there, it leaves line breaks behind.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tablesBetween } from "../../markdown/tables/find";

function selectsInTable(state: EditorState): boolean {
  const { from, to, empty } = state.selection.main;
  return !empty && [from, to].some((end) => tablesBetween(state, end, end).length > 0);
}

export const typingOverCells: Extension = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || !data || !selectsInTable(state)) return false;
    const { from, to } = state.selection.main;
    const typed = () =>
      state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const handlers = state.facet(EditorView.inputHandler);
    if (!handlers.some((handler) => handler(view, from, to, data, typed))) view.dispatch(typed());
    return true;
  },
});
