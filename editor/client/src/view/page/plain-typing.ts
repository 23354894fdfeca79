import type { Transaction } from "@codemirror/state";
import type { DecorationSet } from "@codemirror/view";
import { RIGHT_TO_LEFT } from "../markdown/highlight";
import { lengthensWord } from "../markdown/lengthened-word";
import { pieceAt } from "./pieces";

/** Any sign of something that is drawn from its own words: code, a table, a formula, HTML, a callout's title. */
const DRAWN_FROM_WORDS = /```|~~~| {4}|%%|\[!|[\t|$\\<{]/;
const OPEN_LINK = /\[[^\]]*$|\]\([^)]*$/;
const LONGEST_PIECE = 4000;

/** Whether a key only lengthened a word of prose, so that its piece would be drawn again just as it is. */
export function isPlainTyping(transaction: Transaction, drawn: DecorationSet): boolean {
  if (!lengthensWord(transaction, drawn)) return false;
  const { state } = transaction;
  const { head } = state.selection.main;
  const { from, to, lead, isFrontMatter } = pieceAt(state, head);
  if (lead || isFrontMatter || to - from > LONGEST_PIECE) return false;
  const text = state.sliceDoc(from, state.doc.lineAt(head).to);
  return (
    !DRAWN_FROM_WORDS.test(text) && !RIGHT_TO_LEFT.test(text) && !OPEN_LINK.test(text.slice(0, head - from))
  );
}
