import type { EditorState } from "@codemirror/state";
import { commentsField } from "../../state/comments";
import { countSuggestions, pendingChanges } from "../../state/review";
import type { Counts } from "../../storage/database";
import type { DocumentSession } from "../session";

export function countsOf(state: EditorState): Counts {
  return {
    changes: pendingChanges(state).length,
    suggestions: countSuggestions(state),
    comments: state.field(commentsField).filter(({ conversation }) => !conversation.resolved).length,
  };
}

/** Keeps the numbers of a document's undecided changes and open threads in its record, for lists of closed documents. */
export function watchCounts(session: DocumentSession): void {
  const none = JSON.stringify({ changes: 0, suggestions: 0, comments: 0 } satisfies Counts);
  let written = Promise.resolve();
  function update(): void {
    const counts = countsOf(session.state);
    if (JSON.stringify(counts) === (JSON.stringify(session.record.peek().counts) ?? none)) return;
    written = session.updateQuietly({ counts });
  }
  session.applied.add(update);
  session.beforeClosing.push(() => written);
  update();
}
