import { isolateHistory, undo, undoDepth } from "@codemirror/commands";
import type { Transaction, TransactionSpec } from "@codemirror/state";
import { ToolError } from "../protocol/errors";
import { type AgentEdit, agentEdit } from "../state/authorship";
import { revertChanges } from "../state/review";
import { isDirty, markSeen, outlineChange } from "../state/sections";
import type { Workspace } from "../workspace/workspace";

/** Less than a frame, and enough for the answer to reach the agent before drawing takes the processor. */
const ANSWER_HEAD_START_MS = 5;

export function storageFailed(): ToolError {
  return new ToolError(
    "STORAGE_FAILED",
    "The browser could not store this, so nothing changed. Ask the writer to look at the tab.",
  );
}

export async function commit(
  workspace: Workspace,
  spec: TransactionSpec,
  edit: AgentEdit,
): Promise<Transaction> {
  const transaction = workspace.dispatchUnshown(spec, {
    annotations: [agentEdit.of(edit), isolateHistory.of("full")],
    filter: false,
  });
  const documentId = workspace.document.peek().id;
  try {
    await workspace.stored();
    return transaction;
  } catch {
    if (transaction.docChanged && workspace.document.peek().id === documentId)
      takeBack(workspace, transaction, edit);
    throw storageFailed();
  } finally {
    setTimeout(() => workspace.show(), ANSWER_HEAD_START_MS);
  }
}

/** Through the undo history either way: a reversal that bypassed it would leave a step that doubles the old text. */
function takeBack(workspace: Workspace, transaction: Transaction, edit: AgentEdit): void {
  const { state } = workspace;
  const isLatest = state.doc === transaction.newDoc && undoDepth(state) === undoDepth(transaction.state);
  if (!isLatest) return void workspace.dispatch(revertChanges(state, edit));
  undo({ state, dispatch: (undone) => workspace.apply(undone) });
  const { before } = outlineChange(transaction);
  const ids = before.map(({ id }) => id).filter((id) => !isDirty(transaction.startState, id, edit.caller));
  workspace.dispatch({ effects: markSeen.of({ session: edit.caller.session, ids, seen: true }) });
}
