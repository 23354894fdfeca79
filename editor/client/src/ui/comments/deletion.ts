import { Transaction } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import { deleteThread, findThread, restoreThread } from "../../state/comments";
import { mapAnchor } from "../../state/comments/anchor";
import type { App } from "../app";

const DELETED = "The thread was deleted.";

/** Deletes a resolved thread. Ctrl+Z brings it back, and so does a notice while its document is in view. */
export function deleteWithUndo({ shell, project }: App, session: DocumentSession, id: string): void {
  const thread = findThread(session.state, id);
  if (!thread) return;
  let { anchor } = thread;
  session.dispatch({ effects: deleteThread.of(id) });
  const action = {
    label: "Undo",
    run: () =>
      session.dispatch({
        effects: restoreThread.of({ ...thread, anchor }),
        annotations: Transaction.addToHistory.of(false),
      }),
  };
  shell.notify(DELETED, "info", action);

  function withdrawNotice(): void {
    shell.dismiss((notice) => notice.action === action);
    for (const stop of listening) stop();
  }

  const listening = [
    project.switched.add(withdrawNotice),
    session.applied.add((transaction) => {
      if (transaction.docChanged) anchor = mapAnchor(anchor, transaction);
      if (findThread(transaction.state, id)) withdrawNotice();
    }),
  ];
}
