// Finds tables by parsing only the text near a range, so that a table of any length costs the same.
import type { EditorState, Line } from "@codemirror/state";
import { restartBefore } from "../../../state/sections";
import { placesOf } from "../../../text/dialect/places";
import type { Span } from "../../../text/literal";
import { columnAt, type Row, rowOf, sourceOf } from "./rows";

export type Alignment = "left" | "center" | "right" | null;

/** It runs from the start of its header's line to the end of the last of its rows that was looked at. */
export interface Table extends Span {
  header: Row;
  dashes: Row;
  alignments: Alignment[];
}

/** The cursor's place in a table. `row` may be the header or the line of dashes. */
export interface TableCursor {
  table: Table;
  row: Row;
  column: number;
}

const MAY_BE_DASHES = /^[ \t|:-]*$/;

/** A table that started above the text that was parsed has `isCut`, and starts where that text does. */
function spansBetween(state: EditorState, from: number, to: number): Array<Span & { isCut: boolean }> {
  const { doc } = state;
  const [start, lead] = restartBefore(state, from);
  // A header is known by the line under it, and a row has a row under it or not.
  const end = doc.line(Math.min(doc.lineAt(to).number + 2, doc.lines)).to;
  const text = lead + doc.sliceString(start, Math.max(start, end));
  const offset = start - lead.length;
  return (text.includes("|") ? placesOf(text) : [])
    .filter(({ type }) => type === "table")
    .map((place) => ({
      from: Math.max(start, place.from + offset),
      to: place.to + offset,
      isCut: place.from < lead.length,
    }))
    .filter((span) => span.from <= to && span.to >= Math.max(from, start));
}

/** Of the lines above this one, the nearest that may be other than an ordinary row. */
function oddLineAbove({ doc }: EditorState, position: number): number {
  let end = position;
  for (const piece of doc.iterRange(position, 0)) {
    const isOdd = piece !== "\n" && (MAY_BE_DASHES.test(piece) || !piece.includes("|"));
    if (isOdd) return end;
    end -= piece.length;
  }
  return 0;
}

/** Null for rows that turn out to have no header. */
function startOf(state: EditorState, span: Span & { isCut: boolean }): number | null {
  let part: typeof span | undefined = span;
  while (part?.isCut) {
    const above = oddLineAbove(state, part.from);
    part = spansBetween(state, above, above).find(({ to }) => to > above);
  }
  return part?.from ?? null;
}

function alignmentOf(dashes: string): Alignment {
  if (dashes.endsWith(":")) return dashes.startsWith(":") ? "center" : "right";
  return dashes.startsWith(":") ? "left" : null;
}

export function tablesBetween(state: EditorState, from: number, to: number): Table[] {
  return spansBetween(state, from, to).flatMap((span) => {
    const start = startOf(state, span);
    if (start === null) return [];
    const first = state.doc.lineAt(start);
    const second = state.doc.line(first.number + 1);
    const dashes = rowOf(second, second.text.slice(0, second.text.search(/[^\s>]/)));
    const alignments = dashes.cells.map(({ text }) => alignmentOf(sourceOf(dashes, text)));
    return { from: start, to: span.to, header: rowOf(first), dashes, alignments };
  });
}

export function rowAt({ dashes }: Table, line: Line): Row {
  return line.number === dashes.line.number ? dashes : rowOf(line);
}

/** Null unless all of the selection is in one line of a table. */
export function tableCursor(state: EditorState): TableCursor | null {
  const { from, to, head } = state.selection.main;
  const line = state.doc.lineAt(from);
  const [table] = to <= line.to && line.length ? tablesBetween(state, line.from, line.to) : [];
  if (!table) return null;
  const row = rowAt(table, line);
  return { table, row, column: Math.min(columnAt(row, head), table.alignments.length - 1) };
}

/** The row above or below, passing over the dashes. It is known only next to the range that the table was found in. */
export function rowBeside({ doc }: EditorState, table: Table, { line }: Row, by: 1 | -1): Row | null {
  const number = line.number + by + (line.number + by === table.dashes.line.number ? by : 0);
  const isRow = number >= table.header.line.number && number <= doc.lineAt(table.to).number;
  return isRow ? rowOf(doc.line(number)) : null;
}

/** The end of its last row, however far down that is. */
export function endOf(state: EditorState, table: Table): number {
  for (let reach = 10_000; ; reach *= 4) {
    const limit = Math.min(table.to + reach, state.doc.length);
    const { to } = spansBetween(state, table.to, limit)[0] as Span;
    if (to < limit || limit === state.doc.length) return to;
  }
}
