import type { Transaction } from "@codemirror/state";
import type { DecorationSet } from "@codemirror/view";
import { editsOf } from "../../preview/edits";
import { isKeystroke } from "../../state/authorship";

const LONGEST_WORD = 40;
/** Formulas, HTML and the first lines of boxes are told from prose by their letters. */
const PARTICULAR = /[$\\<]|:::|!!!|\?\?\?/;

/**
 * Whether the writer only added letters inside or after a word of letters, as most keys do. The syntax is then as
 * it was, and `drawn` need only move with the text.
 */
export function lengthensWord(transaction: Transaction, drawn: DecorationSet): boolean {
  const [edit, another] = isKeystroke(transaction) ? editsOf(transaction.changes) : [];
  if (!edit || another || edit.from < edit.to || !/^\p{L}+$/u.test(edit.insert)) return false;
  const { from } = edit;
  const { doc } = transaction.startState;
  const head = doc.sliceString(Math.max(0, from - LONGEST_WORD), from);
  const tail = doc.sliceString(from, from + LONGEST_WORD);
  let isPlain =
    /\s\p{L}+$/u.test(head) && /^\p{L}*(?:\s|$)/u.test(tail) && !PARTICULAR.test(doc.lineAt(from).text);
  // What ends with the word would have to grow.
  drawn.between(from, from, (start, end) => {
    if (start < end && end === from) isPlain = false;
  });
  return isPlain;
}
