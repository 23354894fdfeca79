// Plain text that is pasted into a cell. A line break or a bar in it would break the table.

import type { ChangeSpec, EditorState, TransactionSpec } from "@codemirror/state";
import { withPlainBreaks } from "../../../text/lines";
import { cellCursor, goTo, isInBody } from "./edit";
import { rowBeside, type TableCursor, tablesBetween } from "./find";
import { type Row, rowOf } from "./rows";
import { emptyRow, filledTo, marginOfRows, paddingOf, rewrite, sourcesOf } from "./style";

/** A spreadsheet quotes a cell that holds a line break. Other quotes are the cell's own. */
const COPIED_CELL = /(?:"((?:[^"\t\n]|"")*\n(?:[^"\t]|"")*)"|([^\t\n]*))([\t\n])/g;

/** As the text of one cell. */
export function inOneCell(text: string): string {
  const lines = text.replace(/\\?\|/g, "\\|").split(/\r\n?|\n/);
  return lines.length > 1 ? lines.flatMap((line) => line.trim() || []).join("<br>") : lines.join("");
}

function cellsIn(text: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, bare = "", end] of `${text}\n`.matchAll(COPIED_CELL)) {
    rows.at(-1)?.push(inOneCell(quoted?.replaceAll('""', '"') ?? bare).trim());
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** Fills the cells from the cursor's, across and down, and adds the rows and columns that this takes. */
function spread(
  state: EditorState,
  { table, row, column }: TableCursor,
  copied: string[][],
): TransactionSpec {
  const { doc } = state;
  const padding = paddingOf(table);
  const last = column + (copied[0] as string[]).length - 1;
  const added = Array<string>(Math.max(0, last + 1 - table.alignments.length)).fill("---");
  const reach = doc.line(Math.min(row.line.number + copied.length, doc.lines)).to;
  const { to } = tablesBetween(state, row.line.from, reach)[0] ?? table;
  const wider = { ...table, to };
  const padded = (text: string) => padding + text + padding;
  const filled = (each: Row, cells: string[]) =>
    [...filledTo(table, each, last), ...added.map(() => padded(""))]
      .slice(0, Math.max(each.cells.length, last + 1))
      .toSpliced(column, cells.length, ...cells.map(padded));

  const changes: ChangeSpec[] = [];
  if (added.length) {
    changes.push(rewrite(table, table.dashes, [...sourcesOf(table, table.dashes), ...added.map(padded)]));
    if (row.line.from !== table.from) changes.push(rewrite(table, table.header, filled(table.header, [])));
  }
  const blank = rowOf(state.toText(emptyRow(table)).line(1));
  let each: Row | null = row;
  for (const cells of copied) {
    if (each) changes.push(rewrite(table, each, filled(each, cells)));
    else changes.push({ from: to, insert: `\n${marginOfRows(table)}|${filled(blank, cells).join("|")}|` });
    each &&= rowBeside(state, wider, each, 1);
  }
  return goTo(state, changes, row.line.number, last);
}

/** Null unless it is rows or cells, and the cursor is in a cell. `isSheet` says that a spreadsheet made it, so its lines are rows even without a tab. */
export function pastedAsCells(state: EditorState, plain: string, isSheet: boolean): TransactionSpec | null {
  const cursor = cellCursor(state);
  if (!cursor) return null;
  const text = withPlainBreaks(plain).replace(/\n$/, "");
  const lines = text.split("\n").map((line) => line.replace(/^[\s>]+/, ""));
  // Whole rows go above the cursor's, as a line that was cut without a selection does anywhere.
  if (lines.every((line) => /^\|.+\|\s*$/.test(line)) && /\n/.test(plain)) {
    const from = isInBody(cursor) ? cursor.row.line.from - 1 : cursor.table.dashes.line.to;
    return {
      changes: { from, insert: lines.map((line) => `\n${marginOfRows(cursor.table)}${line}`).join("") },
    };
  }
  const copied = cellsIn(text);
  const width = (copied[0] as string[]).length;
  // Code that is indented with tabs has nothing before them.
  const isGrid = copied.every(({ length }) => length === width) && copied.some(([first]) => first);
  return isGrid && (width > 1 || (isSheet && copied.length > 1)) ? spread(state, cursor, copied) : null;
}
