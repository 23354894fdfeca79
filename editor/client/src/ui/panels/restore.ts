import { isolateHistory } from "@codemirror/commands";
import type { Text } from "@codemirror/state";
import { wholeTextEdit } from "../../tools/sections/whole-document";
import type { Workspace } from "../../workspace/workspace";

/** Gives the open document another text, as one undo step, once a snapshot holds the text that it replaces. */
export async function replaceWholeText(
  workspace: Workspace,
  documentId: string,
  doc: Text,
  label: string,
): Promise<void> {
  let kept: Text | undefined;
  // An agent may edit while the snapshot is being stored.
  while (kept !== workspace.state.doc) {
    if (workspace.document.peek().id !== documentId)
      throw new Error("Another document was opened meanwhile, so nothing changed.");
    kept = workspace.state.doc;
    await workspace.snapshot({ label, source: "automatic" });
  }
  workspace.dispatch({
    ...wholeTextEdit(workspace.state, doc.toString()),
    annotations: isolateHistory.of("full"),
  });
}
