import { defaultKeymap, historyKeymap } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { Workspace } from "../workspace/workspace";
import "./editor.css";

/** A view that follows the workspace, and sends the writer's transactions through it. */
export function createEditorView(workspace: Workspace): EditorView {
  const nonce = EditorView.cspNonce.of(document.getElementById("style-nonce")?.nonce ?? "");
  workspace.addExtension([
    EditorView.lineWrapping,
    nonce,
    EditorView.contentAttributes.of({ "aria-label": "Markdown source" }),
    placeholder("Start writing, or drop a Markdown file here."),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ]);
  const view = new EditorView({
    extensions: nonce,
    dispatchTransactions: (transactions) => {
      for (const transaction of transactions) workspace.apply(transaction);
    },
  });
  workspace.changed.add((transaction) => view.update([transaction]));
  workspace.opened.add(() => view.setState(workspace.state));
  return view;
}
