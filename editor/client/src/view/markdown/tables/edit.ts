// What the keys and the commands of a table are both made of.
import type { ChangeSpec, EditorState, StateCommand, TransactionSpec } from "@codemirror/state";
import { editCommand } from "../formatting";
import { type TableCursor, tableCursor } from "./find";
import { type Cell, rowOf } from "./rows";
import { emptyRow } from "./style";

/** Gives null if it has nothing to do here. */
export type TableEdit = (state: EditorState, cursor: TableCursor) => TransactionSpec | null;

export function tableCommand(edit: TableEdit): StateCommand {
  return editCommand((state) => {
    const cursor = tableCursor(state);
    return cursor && edit(state, cursor);
  });
}

/** Makes the changes, and puts the cursor after the text of a cell, whose line is numbered as it is after them. */
export function goTo(state: EditorState, specs: ChangeSpec, line: number, column: number): TransactionSpec {
  const changes = state.changes(specs);
  const { cells } = rowOf(changes.apply(state.doc).line(line));
  return { changes, selection: { anchor: ((cells[column] ?? cells.at(-1)) as Cell).text.to } };
}

export const isInBody = ({ table, row }: TableCursor) => row.line.number > table.dashes.line.number;

/** Nothing can go above the header, nor between it and its dashes. */
export function rowAdded(state: EditorState, cursor: TableCursor, side: 1 | -1, tidying: ChangeSpec = []) {
  const { table, row } = cursor;
  if (side < 0 && !isInBody(cursor)) return null;
  const above = state.doc.line(Math.max(table.dashes.line.number, row.line.number + Math.min(side, 0)));
  return goTo(state, [tidying, { from: above.to, insert: `\n${emptyRow(table)}` }], above.number + 1, 0);
}

/** The cursor's place if it is between a row's outer bars. Outside them keys are ordinary ones, so that a table can be typed out. */
export function cellCursor(state: EditorState): TableCursor | null {
  const cursor = tableCursor(state);
  if (!cursor || cursor.row === cursor.table.dashes) return null;
  const { to } = state.selection.main;
  return to > cursor.row.from && to < cursor.row.to ? cursor : null;
}
