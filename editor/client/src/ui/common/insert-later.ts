import { isolateHistory } from "@codemirror/commands";
import { takingTurns } from "../../base/turns";
import type { DocumentSession } from "../../project/session";
import type { App } from "../app";

const INSERTED_LATER = "input.paste.later";
const inTurn = takingTurns();

/**
 * Inserts text that takes a while to make, at `position` or else in place of the selection. That place moves
 * with the text meanwhile, and stays in its document. What the writer types there comes after it.
 */
export function insertLater(
  { project, shell, view }: App,
  what: string,
  make: (session: DocumentSession) => Promise<string>,
  position?: number,
): void {
  void project.withShown(async (session) => {
    const { main } = session.state.selection;
    let [from, to] = [position ?? main.from, position ?? main.to];
    const isThere = () =>
      session.state.selection.main.from === from && session.state.selection.main.to === to;
    const stopFollowing = session.applied.add((transaction) => {
      const { changes } = transaction;
      const isEarlier = transaction.isUserEvent(INSERTED_LATER);
      const isTouched = changes.touchesRange(from, to);
      from = isEarlier && isTouched ? changes.mapPos(to, 1) : changes.mapPos(from, -1);
      to = isTouched ? from : changes.mapPos(to);
    });

    // Right after the paste, Backspace and Undo are meant for it, and not for the text before it.
    let erased = 0;
    function takeBack(event: KeyboardEvent): void {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && erased < Infinity;
      if (session !== project.shown.peek() || !isThere() || !(isUndo || event.key === "Backspace")) return;
      erased += isUndo ? Infinity : 1;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    view.dom.addEventListener("keydown", takeBack, true);

    await inTurn(() =>
      shell.attempt(async () => {
        const made = await make(session);
        const insert = session.state.toText(erased ? [...made].slice(0, -erased).join("") : made);
        if (!insert.length) return;
        session.dispatch({
          changes: { from, to, insert },
          selection: isThere() ? { anchor: from + insert.length } : undefined,
          scrollIntoView: isThere(),
          userEvent: INSERTED_LATER,
          annotations: isolateHistory.of("full"),
        });
        if (session !== project.shown.peek())
          shell.notify(`${what} was added to “${session.record.peek().name}”.`);
      }),
    );
    view.dom.removeEventListener("keydown", takeBack, true);
    stopFollowing();
  });
}
