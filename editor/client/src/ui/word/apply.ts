// Brings other people's changes and comments into a document, to be reviewed under their names.
import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, type EditorState, Transaction } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import type { LiveState } from "../../project/live-state";
import type { CommentMessage } from "../../protocol/generated";
import { agentEdit, continuesStep, fromFile } from "../../state/authorship";
import { addThread, message, newThread, type Thread, WRITER } from "../../state/comments";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";
import type { ReviewedText, TrackedChange, WordComment, WordThread } from "../../word/types";

/** Anyone can put any name in a file, so none passes for the writer's. */
function shownName(author: string): string {
  const name = author.trim() || "Unknown author";
  return [WRITER, "you"].includes(name.toLowerCase()) ? `${name} (in Word)` : name;
}

/** It is never the writer's, so it asks nothing of an agent. */
export function messageFrom({ author, text, time }: WordComment): CommentMessage {
  return { ...message(text, shownName(author)), ...(time && { timestamp: time }) };
}

function threadFrom(state: EditorState, { from, to, messages, resolved }: WordThread): Thread[] {
  const all = messages.map(messageFrom);
  // As a note, it takes the writer's replies without sending them to an agent.
  const fields = { messages: all, seen: all.length, answered: all.length, resolved, isNote: true };
  return all[0] ? [newThread(state, { from, to }, all[0], fields)] : [];
}

/** One author's changes, at their positions once those of the `earlier` authors are made. */
function changesBy(author: string, changes: TrackedChange[], earlier: Set<string>) {
  let shift = 0;
  return changes.flatMap(({ from, to, insert, author: by }) => {
    if (earlier.has(by)) shift += insert.length - (to - from);
    return by === author ? [{ from: from + shift, to: to + shift, insert }] : [];
  });
}

/**
 * `changes` are at positions in the session's present text, and `threads` in the text that they lead to.
 * Together they are one step to undo, if they are undoable.
 */
export function applyReviewed(
  session: LiveState,
  { changes, threads }: Pick<ReviewedText, "changes" | "threads">,
  { note = null, isUndoable = true }: { note?: string | null; isUndoable?: boolean } = {},
): void {
  const { doc } = session.state;
  if (isTooLarge(ChangeSet.of(changes, doc.length).apply(doc)))
    throw new Error(`With these changes the document would be over ${DOCUMENT_LIMIT}.`);
  const earlier = new Set<string>();
  const [authors, time] = [new Set(changes.map((change) => change.author)), Date.now()];
  for (const author of authors) {
    const id = `word:${author}`;
    const edit = { id: randomId("call"), caller: { id, session: id, name: shownName(author) }, note };
    session.dispatch({
      changes: changesBy(author, changes, earlier),
      annotations: [
        agentEdit.of(edit),
        Transaction.time.of(time),
        earlier.size ? continuesStep.of(true) : isolateHistory.of("before"),
        ...(earlier.size === authors.size - 1 ? [isolateHistory.of(earlier.size ? "after" : "full")] : []),
        Transaction.addToHistory.of(isUndoable),
      ],
      filter: false,
    });
    earlier.add(author);
  }
  const added = threads.flatMap((thread) => threadFrom(session.state, thread));
  if (added.length)
    session.dispatch({
      effects: added.map((thread) => addThread.of(thread)),
      annotations: fromFile.of(true),
    });
}
