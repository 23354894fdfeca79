import type { EditorView } from "@codemirror/view";
import { Dialogs } from "./dialogs";

export type { DialogOptions, Dialogs } from "./dialogs";
export { createWriter } from "./writer";

export function createDialogs(view: EditorView): Dialogs {
  return new Dialogs(() => view.focus());
}
