import { isolateHistory } from "@codemirror/commands";
import type { StateEffect, Text } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import { respell, type Spelling } from "../../state/line-endings";
import { overruling } from "../../state/review";
import { wholeTextEdit } from "../../tools/sections/whole-text-edit";

/** Gives the document another text, as one undo step, once a snapshot holds the text that it replaces. */
export async function replaceWholeText(
  session: DocumentSession,
  doc: Text,
  label: string,
  /** Given when the text is that of the document's file. */
  spelling?: Spelling,
): Promise<void> {
  let kept: Text | undefined;
  // An agent may edit while the snapshot is being stored.
  while (kept !== session.state.doc) {
    kept = session.state.doc;
    await session.snapshot({ label, source: "automatic" }, kept);
  }
  const edit = wholeTextEdit(session.state, doc.toString());
  const effects: StateEffect<unknown>[] = spelling ? [respell.of(spelling)] : [];
  session.dispatch({
    ...edit,
    effects: effects.concat(
      edit.effects ?? [],
      overruling(session.state, session.state.changes(edit.changes), Boolean(spelling)),
    ),
    annotations: isolateHistory.of("full"),
  });
}
