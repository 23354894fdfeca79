import type { EditorState, Text, Transaction } from "@codemirror/state";
import { type Signal, signal } from "@preact/signals-core";
import { agentEdit } from "../state/authorship";
import { countSuggestions, reviewField, withoutSuggestions } from "../state/review";

const PAUSE_MS = 300;
const MS_PER_MARK = 1;

/** The more marks there are, the slower it is to leave suggestions out, so the longer typing must pause first. */
function pauseAfter(transaction: Transaction): number {
  const isTyping = transaction.isUserEvent("input") || transaction.isUserEvent("delete");
  return PAUSE_MS + (isTyping ? transaction.state.field(reviewField).list.length * MS_PER_MARK : 0);
}

/** Follows the text that the document's file would get. Leaving suggestions out costs too much to do for each key. */
export class TextForFiles {
  readonly doc: Signal<Text>;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(state: EditorState) {
    this.doc = signal(withoutSuggestions(state));
  }

  follow(transaction: Transaction): void {
    const { state, startState, docChanged } = transaction;
    if (!docChanged && state.field(reviewField) === startState.field(reviewField)) return;
    clearTimeout(this.timer);
    // Until the pause, the whole text stands in. It differs from the file, as the right one does after an edit.
    if (!transaction.annotation(agentEdit)?.suggests) this.doc.value = state.doc;
    if (countSuggestions(state)) this.timer = setTimeout(() => this.settle(state), pauseAfter(transaction));
    else this.doc.value = state.doc;
  }

  settle(state: EditorState): Text {
    clearTimeout(this.timer);
    this.doc.value = withoutSuggestions(state);
    return this.doc.peek();
  }
}
