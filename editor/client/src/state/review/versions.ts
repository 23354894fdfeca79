// The other texts that the marks hold.
import type { ChangeSet, EditorState, Text } from "@codemirror/state";
import type { AgentEdit } from "../authorship";
import { endingsAfter, lineEndingsField, listedEndings, withLineEndings } from "../line-endings";
import { reviewField } from "./field";
import { latestEdit, type Mark } from "./marks";
import { type Reversal, reversal } from "./revert";

const counts = new WeakMap<readonly Mark[], number>();

export function countSuggestions(state: EditorState): number {
  const { list } = state.field(reviewField);
  if (!counts.has(list)) {
    const ids = new Set<string>();
    for (const { suggested, change } of list) if (suggested) ids.add(change.id);
    counts.set(list, ids.size);
  }
  return counts.get(list) as number;
}

/** Whether any of the call's work is a suggestion, as it is in either mode if it builds on one. */
export function isSuggestion(state: EditorState, call: AgentEdit): boolean {
  const { list } = state.field(reviewField);
  return list.some(({ suggested, change }) => suggested && latestEdit(change).id === call.id);
}

/** The text as it would be with every change reverted, and the changes that lead there. */
export function lastKept(state: EditorState): { doc: Text; changes: ChangeSet } {
  return reversal(state, state.field(reviewField), () => "kept");
}

const forFiles = new WeakMap<EditorState, Reversal>();

/** Null if there are no suggestions. One save asks for it several times, and it costs as much as all the marks. */
function reversalForFiles(state: EditorState): Reversal | null {
  if (!countSuggestions(state)) return null;
  if (!forFiles.has(state))
    forFiles.set(
      state,
      reversal(state, state.field(reviewField), () => "files"),
    );
  return forFiles.get(state) as Reversal;
}

/** The text that files, exports and copies get. */
export function withoutSuggestions(state: EditorState): Text {
  return reversalForFiles(state)?.doc ?? state.doc;
}

/** `withoutSuggestions`, with the line endings of the document's file. */
export function fileText(state: EditorState): string {
  let [doc, endings] = [state.doc, state.field(lineEndingsField)];
  const reverted = reversalForFiles(state);
  if (reverted) {
    [doc, endings] = [reverted.doc, endingsAfter(endings, reverted.changes, reverted.endings, reverted.doc)];
  }
  return withLineEndings(doc, endings.usual, listedEndings(endings));
}
