import { EditorView } from "@codemirror/view";
import type { Workspace } from "../workspace/workspace";

/** A view that follows the workspace, and sends the writer's transactions through it. */
export function createEditorView(workspace: Workspace): EditorView {
  const view = new EditorView({
    state: workspace.state,
    dispatchTransactions: (transactions) => {
      for (const transaction of transactions) workspace.apply(transaction);
    },
  });
  workspace.changed.add((transaction) => view.update([transaction]));
  workspace.opened.add(() => view.setState(workspace.state));
  return view;
}
