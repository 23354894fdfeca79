import { ToolError } from "../../protocol/errors";
import { isSuggestion } from "../../state/review";
import { commit } from "../commit";
import type { Draft } from "./draft";

/**
 * If the draft touches the line in which an input method is composing text, a promise for the end of that
 * composition.
 */
function compositionInTheWay({ start, changes, context }: Draft): Promise<void> | null {
  const { writer, signal, session, project } = context;
  const { from, to } = start.doc.lineAt(start.selection.main.head);
  const ended = session === project.shown.peek() && changes.touchesRange(from, to) && writer.composition();
  if (!ended) return null;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    ended.then(resolve, reject);
  });
}

/** Gives the reason why the document's file, if it has one on a disk, could not be brought up to date. */
async function saveFile({ context: { project, session } }: Draft): Promise<string | undefined> {
  const sync = project.folders.current.peek()?.syncOf(session);
  await sync?.save();
  return sync?.trouble.peek()?.message;
}

/**
 * Writes the edited files before the call returns, since the agent may read them next with its own tools. If a single
 * file can't be written, the edit is kept with a warning. An edit of several fails, so as not to be half saved.
 */
async function saveFiles(drafts: Draft[]): Promise<void> {
  const edited = drafts.filter(({ call, changes }) => !call.suggests && !changes.empty);
  const troubles = await Promise.all(edited.map(saveFile));
  for (const [index, { context }] of edited.entries()) {
    const trouble = troubles[index];
    if (!trouble) continue;
    if (edited.length > 1) {
      const { document } = context;
      const message = `"${document}" could not be written, so no document changed. ${trouble}`;
      throw new ToolError("STORAGE_FAILED", message, { document });
    }
    context.remarks.unsaved = `The edit is kept in the browser, but is not in the file yet. ${trouble}`;
  }
}

/**
 * Commits all the drafts or none. Returns false if they must be planned again, because the text has changed since, or
 * because it had to wait for an input method.
 */
export async function tryCommit(drafts: Draft[]): Promise<boolean> {
  if (!drafts.every(({ isCurrent }) => isCurrent)) return false;
  const composition = drafts.map(compositionInTheWay).find(Boolean);
  if (composition) return composition.then(() => false);
  drafts[0]?.context.checkAlive();
  // Before storing, since the agent's next call may be planned while this one is being stored.
  const undoReadings = drafts.map(({ readings }) => readings.keep());
  const commits = drafts.map(({ context: { session }, spec, call }) => ({ session, spec, edit: call }));
  try {
    await commit(commits, () => saveFiles(drafts));
  } catch (error) {
    for (const forget of undoReadings) forget();
    await Promise.all(drafts.map(saveFile));
    throw error;
  }
  for (const { context, call } of drafts)
    if (call.suggests || isSuggestion(context.session.state, call)) context.remarks.suggested = true;
  return true;
}
