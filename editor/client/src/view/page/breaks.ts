// A line break within a paragraph is drawn as a space. But the line that the writer has just begun must not leap up
// into the one above, so its breaks stay breaks until the cursor leaves the paragraph.
import { type EditorState, MapMode, Transaction } from "@codemirror/state";
import type { DecorationSet } from "@codemirror/view";
import { LONGEST_CONTEXT } from "../markdown/excerpt";
import { attentionField, isTyping } from "./attention";

const BLANK_LINE = /\n[ \t>]*\n/;

function isJoined(drawn: DecorationSet, position: number): boolean {
  let isFound = false;
  drawn.between(position, position, (from, _to, { spec }) => {
    isFound ||= from === position && spec.isJoin;
  });
  return isFound;
}

/** The breaks at either end of the cursor's line, unless they were spaces already. */
function besideCursor({ newDoc, newSelection, changes }: Transaction, drawn: DecorationSet): number[] {
  const { from, to } = newDoc.lineAt(newSelection.main.head);
  const back = changes.invertedDesc;
  return [from - 1, to].filter((position) => {
    if (position < 0 || position >= newDoc.length) return false;
    const earlier = back.mapPos(position, 1, MapMode.TrackAfter);
    return earlier === null || !isJoined(drawn, earlier);
  });
}

function isNearCursor(state: EditorState, position: number): boolean {
  return state.field(attentionField).cursors.some((cursor) => {
    const [from, to] = [Math.min(cursor, position), Math.max(cursor, position + 1)];
    return to - from < LONGEST_CONTEXT && !BLANK_LINE.test(state.sliceDoc(from, to));
  });
}

/** The positions of the breaks that stay. `apart` and `drawn` are from before the transaction. */
export function breaksApart(apart: number[], transaction: Transaction, drawn: DecorationSet): number[] {
  const mapped = apart.flatMap(
    (position) => transaction.changes.mapPos(position, 1, MapMode.TrackAfter) ?? [],
  );
  const isByHand =
    isTyping(transaction) && !/paste|drop|tick/.test(transaction.annotation(Transaction.userEvent) ?? "");
  const all = new Set([...mapped, ...(isByHand ? besideCursor(transaction, drawn) : [])]);
  return [...all].filter((position) => isNearCursor(transaction.state, position));
}
