// The keys in a table. They do the same in the source and in the Page view.
import { type ChangeSpec, type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { displayWidth } from "../../../text/display-width";
import { isBlank } from "../margin";
import { goTo, isInBody, rowAdded, tableCommand } from "./commands";
import { rowBeside, type TableCursor, tableCursor } from "./find";
import { isEmpty, type Row, sourceOf } from "./rows";
import { filledTo, marginOfRows, rewrite } from "./style";

/** Typing in a padded cell pushes its bar out of line. Leaving the cell takes back as much padding as it can. */
function surplusPadding(state: EditorState, { table, row, column }: TableCursor): ChangeSpec {
  const widthIn = (other: Row | null) =>
    other?.cells[column] && other.line.from !== row.line.from
      ? displayWidth(sourceOf(other, other.cells[column]))
      : 0;
  const cell = row.cells[column];
  if (!cell || row === table.dashes || cell.text.from === cell.text.to) return [];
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

export const nextCell = tableCommand((state, cursor) => {
  const { table, row, column } = cursor;
  if (row === table.dashes) return enterRowBelow(state, cursor, 0);
  if (row.opens && state.selection.main.head <= row.from) return enter(state, cursor, row, 0);
  const isLast = column === table.alignments.length - 1;
  return isLast ? enterRowBelow(state, cursor, 0) : enter(state, cursor, row, column + 1);
});

export const previousCell = tableCommand((state, cursor) => {
  const { table, row, column } = cursor;
  if (column > 0 && row !== table.dashes) return enter(state, cursor, row, column - 1);
  const above = rowBeside(state, table, row, -1);
  return above ? enter(state, cursor, above, table.alignments.length - 1) : {};
});

/** Outside the outer bars, keys are ordinary ones, so that a table can still be typed out by hand. */
function isInCell({ selection }: EditorState, { table, row }: TableCursor): boolean {
  return row !== table.dashes && selection.main.to > row.from && selection.main.to < row.to;
}

/** Goes down a row, and adds one at the end. On an empty last row it ends the table, as on an empty item of a list. */
export const cellBelow = tableCommand((state, cursor) => {
  if (!isInCell(state, cursor)) return null;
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

export const breakInCell = tableCommand((state, cursor) =>
  isInCell(state, cursor) ? state.replaceSelection("<br>") : null,
);

/**
 * Whether a bar typed here is part of the cell's text. In a row that has all its cells, one more would push the last
 * out of the table. In the header, a bar after a space is taken to start a new column.
 */
export function needsEscape(state: EditorState): boolean {
  const cursor = tableCursor(state);
  if (!cursor || !isInCell(state, cursor)) return false;
  const { from, to } = state.selection.main;
  const before = state.sliceDoc(from - 1, from);
  if (before === "\\" || state.sliceDoc(from, to).includes("|")) return false;
  return isInBody(cursor) ? cursor.row.cells.length >= cursor.table.alignments.length : /[^\s|]/.test(before);
}

export const tableKeys: Extension = [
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
