// The versions of the text that the marks can rebuild: the one last kept, and the one without suggestions.

import type { ChangeSet, EditorState, Text } from "@codemirror/state";
import { memoized } from "../../base/memoized";
import type { AgentEdit } from "../authorship";
import { endingsAfter, lineEndingsField, listedEndings, withLineEndings } from "../line-endings";
import { reviewField } from "./field";
import { latestEdit, type Mark } from "./marks";
import { reversal } from "./revert";

const suggestionCountOf = memoized(
  (list: readonly Mark[]) =>
    new Set(list.filter(({ suggested }) => suggested).map(({ change }) => change.id)).size,
);

export function countSuggestions(state: EditorState): number {
  return suggestionCountOf(state.field(reviewField).list);
}

/** Whether the call made a suggestion. Outside Suggest mode it does so too, if it edits suggested text. */
export function isSuggestion(state: EditorState, call: AgentEdit): boolean {
  const { list } = state.field(reviewField);
  return list.some(({ suggested, change }) => suggested && latestEdit(change).id === call.id);
}

/** The text as it would be with every change reverted, and the changes that lead there. */
export function lastKept(state: EditorState): { doc: Text; changes: ChangeSet } {
  return reversal(state, state.field(reviewField), () => "kept");
}

/** Reverts every suggestion. It is slow with many marks, and one save asks for it several times. */
export const reversalForFiles = memoized((state: EditorState) =>
  reversal(state, state.field(reviewField), () => "files"),
);

/** The text that files, exports and copies get. */
export function withoutSuggestions(state: EditorState): Text {
  return countSuggestions(state) ? reversalForFiles(state).doc : state.doc;
}

/** `withoutSuggestions`, with the line endings of the document's file. */
export function fileText(state: EditorState): string {
  let [doc, endings] = [state.doc, state.field(lineEndingsField)];
  if (countSuggestions(state)) {
    const reverted = reversalForFiles(state);
    [doc, endings] = [reverted.doc, endingsAfter(endings, reverted.changes, reverted.endings, reverted.doc)];
  }
  return withLineEndings(doc, endings.usual, listedEndings(endings));
}
