import { isolateHistory, undo, undoDepth } from "@codemirror/commands";
import type { ChangeSet, Transaction, TransactionSpec } from "@codemirror/state";
import type { DocumentSession } from "../project/session";
import { ToolError } from "../protocol/errors";
import { type AgentEdit, agentEdit } from "../state/authorship";
import { keepChanges, pendingChanges } from "../state/review";
import { isDirty, markSeen, outlineChange } from "../state/sections";

/** Drawing an edit is put off for this long, so that the reply reaches the agent first. It is less than one frame. */
const ANSWER_HEAD_START_MS = 5;

/**
 * The undo transactions that roll back a failed edit. They must not be reported to agents as rejections by the
 * writer.
 */
export const rollbacks = new WeakSet<Transaction>();

export interface Commit {
  session: DocumentSession;
  spec: TransactionSpec;
  edit: AgentEdit;
}

export function storageFailed(): ToolError {
  return new ToolError(
    "STORAGE_FAILED",
    "The browser could not store this, so nothing changed. Ask the writer to look at the tab.",
  );
}

function apply({ session, spec, edit }: Commit) {
  const transaction = session.dispatchUnshown(spec, {
    annotations: [agentEdit.of(edit), isolateHistory.of("full")],
    filter: false,
  });
  let inverse = (): ChangeSet => transaction.changes.invert(transaction.startState.doc);
  const stopListening = session.applied.add(({ changes }) => {
    const earlier = inverse;
    inverse = () => earlier().map(changes);
  });
  return {
    rollBack: () => transaction.docChanged && rollBack(session, transaction, edit, inverse()),
    finish() {
      stopListening();
      setTimeout(() => session.show(), ANSWER_HEAD_START_MS);
    },
  };
}

/**
 * Applies all the edits, each as one undo step of its document, and resolves when they are stored. If storing fails,
 * or `afterStoring` throws, all of them are rolled back.
 */
export async function commit(commits: Commit[], afterStoring?: () => Promise<void>): Promise<void> {
  const applied = commits.map(apply);
  try {
    await Promise.all(commits.map(({ session }) => session.stored())).catch(() => {
      throw storageFailed();
    });
    await afterStoring?.();
  } catch (error) {
    for (const each of applied) each.rollBack();
    throw error;
  } finally {
    for (const each of applied) each.finish();
  }
}

/**
 * Reverses an edit that could not be stored. Both ways of doing so go through the undo history: otherwise the edit
 * would stay there, and undoing it would insert the old text a second time.
 */
function rollBack(
  session: DocumentSession,
  transaction: Transaction,
  edit: AgentEdit,
  inverse: ChangeSet,
): void {
  const { state } = session;
  const isLatest = state.doc === transaction.newDoc && undoDepth(state) === undoDepth(transaction.state);
  if (!isLatest) {
    // Someone has edited since, so undo won't do. Reversing it as the same agent's edit cancels its review marks, and
    // keeps those of earlier calls in the same place.
    session.dispatch({
      changes: inverse,
      annotations: [agentEdit.of(edit), isolateHistory.of("full")],
      filter: false,
    });
    const left = pendingChanges(session.state).filter(({ edits }) => edits.every(({ id }) => id === edit.id));
    if (left.length) session.dispatch(keepChanges(session.state, left));
    return;
  }
  undo({
    state,
    dispatch(undone) {
      rollbacks.add(undone);
      session.apply(undone);
    },
  });
  const { before } = outlineChange(transaction);
  const ids = before.map(({ id }) => id).filter((id) => !isDirty(transaction.startState, id, edit.caller));
  session.dispatch({ effects: markSeen.of({ agent: edit.caller.id, ids, seen: true }) });
}
