import { invertedEffects, isolateHistory } from "@codemirror/commands";
import { StateEffect, Transaction, type TransactionSpec } from "@codemirror/state";
import { ToolError } from "../protocol/errors";
import { type AgentEdit, agentEdit } from "../state/authorship";
import type { Workspace } from "../workspace/workspace";
import { checkSize } from "./editing/guards";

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
  const transaction = workspace.state.update(spec, {
    annotations: [agentEdit.of(edit), isolateHistory.of("full")],
    filter: false,
  });
  checkSize(transaction.newDoc);
  const documentId = workspace.document.peek().id;
  workspace.apply(transaction);
  const later: Transaction[] = [];
  const stopCollecting = workspace.changed.add((each) => later.push(each));
  try {
    await workspace.stored();
    return transaction;
  } catch {
    if (workspace.document.peek().id === documentId) workspace.dispatch(reversal(transaction, later));
    throw storageFailed();
  } finally {
    stopCollecting();
  }
}

/** What undo would do to `transaction`, leaving the `later` ones in place. */
function reversal(transaction: Transaction, later: Transaction[]): TransactionSpec {
  let changes = transaction.changes.invert(transaction.startState.doc);
  let effects: readonly StateEffect<unknown>[] = transaction.startState
    .facet(invertedEffects)
    .flatMap((invert) => invert(transaction));
  for (const each of later) {
    effects = StateEffect.mapEffects(effects, each.changes.mapDesc(changes, true));
    changes = changes.map(each.changes);
  }
  return { changes, effects, annotations: Transaction.addToHistory.of(false), filter: false };
}
