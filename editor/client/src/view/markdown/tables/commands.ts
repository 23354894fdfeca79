import type { EditorState, TransactionSpec } from "@codemirror/state";
import { linesBetween } from "../../../text/lines";
import { goTo, isInBody, rowAdded, type TableEdit, tableCommand } from "./edit";
import { type Alignment, endOf, rowAt, rowBeside, type TableCursor } from "./find";
import { type Cell, type Row, sourceOf } from "./rows";
import { filledTo, paddingOf, rewrite, sourcesOf, widthsOf } from "./style";

export const addRow = (side: 1 | -1) => tableCommand((state, cursor) => rowAdded(state, cursor, side));

export const removeRow = tableCommand((state, cursor) => {
  if (!isInBody(cursor)) return null;
  const { table, row, column } = cursor;
  const { from, to, number } = row.line;
  const next = rowBeside(state, table, row, 1)
    ? number
    : (rowBeside(state, table, row, -1) as Row).line.number;
  return goTo(state, { from: from - 1, to }, next, column);
});

export const moveRow = (by: 1 | -1) =>
  tableCommand((state, cursor) => {
    const { line } = cursor.row;
    const other = rowBeside(state, cursor.table, cursor.row, by);
    if (!other || !isInBody(cursor) || !isInBody({ ...cursor, row: other })) return null;
    // It is the other row that is taken out and put back, so what is marked in this one stays marked.
    const { from, to, text, length } = other.line;
    const changes =
      by > 0
        ? [
            { from: line.from, insert: `${text}\n` },
            { from: from - 1, to },
          ]
        : [
            { from, to: to + 1 },
            { from: line.to, insert: `\n${text}` },
          ];
    const { anchor, head } = state.selection.main;
    return { changes, selection: { anchor: anchor + by * (length + 1), head: head + by * (length + 1) } };
  });

/** Changes every row for which `cellsOf` gives cells, and goes to a column. */
function inEachRow(
  state: EditorState,
  { table, row: current }: TableCursor,
  column: number,
  cellsOf: (row: Row, isCurrent: boolean) => string[] | null,
): TransactionSpec {
  const { number } = (current === table.dashes ? table.header : current).line;
  const changes = Array.from(linesBetween(state.doc, table.from, endOf(state, table)), (line) => {
    const row = rowAt(table, line);
    const sources = cellsOf(row, line.number === number);
    return sources ? rewrite(table, row, sources) : [];
  });
  return goTo(state, changes, number, column);
}

export const addColumn = (side: 1 | -1) =>
  tableCommand((state, cursor) => {
    const { table, column } = cursor;
    const index = column + Math.max(side, 0);
    const isPadded = widthsOf(table) !== null;
    const beside = (sourcesOf(table, table.dashes)[column] as string).replaceAll(":", "-");
    const dashes = isPadded ? beside.replace(/-+/, "---") : beside.replace(/-{4,}/, "---");
    const empty = paddingOf(table).repeat(isPadded ? dashes.length : 2);
    return inEachRow(state, cursor, index, (row, isCurrent) => {
      const endsSooner = row.cells.length < Math.min(index + 1, table.alignments.length);
      if (endsSooner && !isCurrent) return null;
      return filledTo(table, row, index - 1).toSpliced(index, 0, row === table.dashes ? dashes : empty);
    });
  });

const tableRemoved: TableEdit = (state, { table }) => ({
  changes: { from: table.header.from, to: endOf(state, table) },
  selection: { anchor: table.header.from },
});

export const removeTable = tableCommand(tableRemoved);

export const removeColumn = tableCommand((state, cursor) => {
  const { table, column } = cursor;
  if (table.alignments.length === 1) return tableRemoved(state, cursor);
  return inEachRow(state, cursor, Math.min(column, table.alignments.length - 2), (row) =>
    column < row.cells.length ? sourcesOf(table, row).toSpliced(column, 1) : null,
  );
});

export const moveColumn = (by: 1 | -1) =>
  tableCommand((state, cursor) => {
    const { table, column } = cursor;
    const first = Math.min(column, column + by);
    if (first < 0 || first + 1 >= table.alignments.length) return null;
    return inEachRow(state, cursor, column + by, (row) => {
      if (first >= row.cells.length) return null;
      const sources = filledTo(table, row, first + 1);
      return sources.toSpliced(first, 2, ...sources.slice(first, first + 2).reverse());
    });
  });

/** Changes only the column's dashes. Choosing the alignment that it has takes that off. */
export const alignColumn = (chosen: Alignment) =>
  tableCommand((_state, { table, column }) => {
    const alignment = table.alignments[column] === chosen ? null : chosen;
    const { text } = table.dashes.cells[column] as Cell;
    const left = alignment === "left" || alignment === "center" ? ":" : "";
    const right = alignment === "right" || alignment === "center" ? ":" : "";
    const count = sourceOf(table.dashes, text).length - left.length - right.length;
    return { changes: { ...text, insert: left + "-".repeat(Math.max(1, count)) + right } };
  });
