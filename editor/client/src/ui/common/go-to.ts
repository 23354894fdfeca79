import { EditorView } from "@codemirror/view";
import type { App } from "../app";

/** Selects a passage and takes the writer to it, whatever the layout. */
export function goTo({ shell, view }: App, from: number, to = from): void {
  shell.showSource();
  view.dispatch({
    selection: { anchor: from, head: to },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  view.focus();
}
