// A document's undecided changes and threads, as the Word writer takes them.
import type { EditorState, Text } from "@codemirror/state";
import type { CommentMessage } from "../../protocol/generated";
import { threadsInOrder, WRITER } from "../../state/comments";
import { authorsOf, lastKept, type PlacedMark, reviewField } from "../../state/review";
import { indexesAround, placedMark } from "../../state/review/marks";
import type { TrackedChange, WordThread } from "../../word/types";

/** Edits of the same words are one change, which then has several authors. */
const authorOf = ({ change }: PlacedMark) =>
  authorsOf(change)
    .map(({ name }) => name)
    .join(" and ");

/** The text last kept, and what leads from it to the present one. */
export function trackedChanges(state: EditorState): { before: Text; changes: TrackedChange[] } {
  const marks = state.field(reviewField);
  const { doc: before, changes: reverting } = lastKept(state);
  const changes: TrackedChange[] = [];
  reverting.iterChangedRanges((start, end, from, to) => {
    const [first, afterLast] = indexesAround(marks, start, end);
    const near = Array.from({ length: afterLast - first }, (_, index) => placedMark(marks, first + index));
    // Spaces that reverting would mend lie just beside a mark.
    const nearest = near[0] ?? placedMark(marks, Math.min(first, marks.list.length - 1));
    const remover = near.find(({ kind }) => kind === "deleted" || kind === "departed") ?? nearest;
    if (from < to) changes.push({ from, to, insert: "", author: authorOf(remover) });
    // Several authors' additions may stand side by side.
    const added = near.filter(({ kind }) => kind === "inserted" || kind === "opens");
    for (const [index, mark] of (added.length ? added : [nearest]).entries()) {
      const insert = state.sliceDoc(index ? mark.from : start, added[index + 1]?.from ?? end);
      if (insert) changes.push({ from: to, to, insert, author: authorOf(mark) });
    }
  });
  return { before, changes };
}

/** Others who write in a shared folder have their own names. */
export const isOwn = ({ author, from_writer }: CommentMessage) => from_writer && author === WRITER;

export function wordThreads(state: EditorState, writerName: string): WordThread[] {
  return threadsInOrder(state).map(({ anchor: { from, to }, conversation: { messages, resolved } }) => ({
    from,
    to,
    resolved,
    messages: messages.map((message) => ({
      author: isOwn(message) ? writerName : message.author,
      text: message.text,
      time: message.timestamp,
    })),
  }));
}
