// The keys in a table. They do the same in the source and in the Page view.
import { type ChangeSpec, type EditorState, type Extension, Prec, StateField } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { displayWidth } from "../../../text/display-width";
import { isBlank } from "../margin";
import { cellCursor, goTo, isInBody, rowAdded, tableCommand } from "./edit";
import { rowBeside, type TableCursor } from "./find";
import { isEmpty, type Row, sourceOf } from "./rows";
import { filledTo, marginOfRows, rewrite } from "./style";

/** Whether the writer has typed since the cursor came into its cell. Only then may leaving it change the row. */
const hasTyped = StateField.define<boolean>({
  create: () => false,
  update(before, transaction) {
    if (["input.type", "input.paste"].some((event) => transaction.isUserEvent(event))) return true;
    if (!before || transaction.isUserEvent("undo")) return false;
    const left = transaction.changes.mapPos(transaction.startState.selection.main.head);
    const { head } = transaction.newSelection.main;
    const { from, to, text } = transaction.newDoc.lineAt(head);
    const passed = text.slice(Math.min(left, head) - from, Math.max(left, head) - from);
    return from <= left && left <= to && !passed.includes("|");
  },
});

/** Typing in a padded cell pushes its bar out of line. Leaving the cell takes back as much padding as it can. */
function surplusPadding(state: EditorState, { table, row, column }: TableCursor): ChangeSpec {
  const widthIn = (other: Row | null) =>
    other?.cells[column] && other.line.from !== row.line.from
      ? displayWidth(sourceOf(other, other.cells[column]))
      : 0;
  const cell = row.cells[column];
  if (!state.field(hasTyped, false) || !cell || row === table.dashes || cell.text.from === cell.text.to)
    return [];
  const others = [
    table.header,
    table.dashes,
    rowBeside(state, table, row, -1),
    rowBeside(state, table, row, 1),
  ];
  const surplus = displayWidth(sourceOf(row, cell)) - Math.max(...others.map(widthIn));
  const count = Math.min(surplus, cell.to - cell.text.to - 1);
  return count > 0 ? { from: cell.to - count, to: cell.to } : [];
}

/** A cell that the row lacks is made. */
function enter(state: EditorState, cursor: TableCursor, row: Row, column: number) {
  const { table } = cursor;
  const made = column < row.cells.length ? null : rewrite(table, row, filledTo(table, row, column));
  return goTo(state, made ?? surplusPadding(state, cursor), row.line.number, column);
}

function enterRowBelow(state: EditorState, cursor: TableCursor, column: number) {
  const below = rowBeside(state, cursor.table, cursor.row, 1);
  return below
    ? enter(state, cursor, below, column)
    : rowAdded(state, cursor, 1, surplusPadding(state, cursor));
}

const isPastCells = ({ selection }: EditorState, row: Row) => row.closes && selection.main.head >= row.to;

export const nextCell = tableCommand((state, cursor) => {
  const { table, row, column } = cursor;
  if (row.opens && row !== table.dashes && state.selection.main.head <= row.from)
    return enter(state, cursor, row, 0);
  if (row === table.dashes || column === table.alignments.length - 1) return enterRowBelow(state, cursor, 0);
  if (column + 1 < row.cells.length || state.field(hasTyped, false))
    return enter(state, cursor, row, column + 1);
  // The row is short. What is typed after its closing bar starts the next cell.
  const hasPlace = row.closes && !isPastCells(state, row);
  return hasPlace ? { selection: { anchor: row.line.to } } : enterRowBelow(state, cursor, 0);
});

export const previousCell = tableCommand((state, cursor) => {
  const { table, row, column } = cursor;
  const previous = isPastCells(state, row) ? column : column - 1;
  if (previous >= 0 && row !== table.dashes) return enter(state, cursor, row, previous);
  const above = rowBeside(state, table, row, -1);
  return above ? enter(state, cursor, above, Math.min(above.cells.length, table.alignments.length) - 1) : {};
});

/** Goes down a row, and adds one at the end. On an empty last row it ends the table, as on an empty item of a list. */
export const cellBelow = tableCommand((state, cursor) => {
  if (!cellCursor(state)) return null;
  const { table, row, column } = cursor;
  if (!isInBody(cursor) || !isEmpty(row) || rowBeside(state, table, row, 1))
    return enterRowBelow(state, cursor, column);
  const { from, to, number } = row.line;
  const margin = marginOfRows(table);
  const blank = margin.trimEnd();
  const isTextBelow = number < state.doc.lines && !isBlank(state.doc.line(number + 1).text);
  return {
    changes: { from, to, insert: `${blank}\n${margin}${isTextBelow ? `\n${blank}` : ""}` },
    selection: { anchor: from + blank.length + 1 + margin.length },
  };
});

export const breakInCell = tableCommand((state) => cellCursor(state) && state.replaceSelection("<br>"));

/**
 * Whether a bar typed here is part of the cell's text. In a row that has all its cells, one more would push the last
 * out of the table. In the header, a bar after a space is taken to start a new column.
 */
export function needsEscape(state: EditorState): boolean {
  const cursor = cellCursor(state);
  if (!cursor) return false;
  const { from, to } = state.selection.main;
  const before = state.sliceDoc(from - 1, from);
  if (before === "\\" || state.sliceDoc(from, to).includes("|")) return false;
  return isInBody(cursor) ? cursor.row.cells.length >= cursor.table.alignments.length : /[^\s|]/.test(before);
}

export const tableKeys: Extension = [
  hasTyped,
  Prec.high(
    keymap.of([
      { key: "Tab", run: nextCell, shift: previousCell },
      { key: "Enter", run: cellBelow, shift: breakInCell },
    ]),
  ),
  EditorView.inputHandler.of((view, _from, _to, text) => {
    if (text !== "|" || view.composing || !needsEscape(view.state)) return false;
    view.dispatch(view.state.replaceSelection("\\|"), { userEvent: "input.type", scrollIntoView: true });
    return true;
  }),
];
