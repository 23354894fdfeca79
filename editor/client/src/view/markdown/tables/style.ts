// Writes rows and cells as the table's own are written.
import type { ChangeSpec } from "@codemirror/state";
import { placesOf } from "../../../text/dialect/places";
import { displayWidth } from "../../../text/display-width";
import type { Table } from "./find";
import { type Row, sourceOf } from "./rows";

/** The space that stands between a bar and a cell's text, if any does. */
export function paddingOf({ header }: Table): string {
  const isTight = header.cells.every(({ from, to, text }) => from === text.from && to === text.to);
  return isTight ? "" : " ";
}

/** Each cell's source, as it would be with a bar on both sides. */
export function sourcesOf(table: Table, row: Row): string[] {
  const hasSpaces = row === table.dashes ? /\s/.test(sourceOf(row, row)) : paddingOf(table) !== "";
  const padding = hasSpaces ? " " : "";
  return row.cells.map((cell, index) => {
    const [isFirst, isLast] = [index === 0, index === row.cells.length - 1];
    const source = (isFirst && !row.opens ? padding : "") + sourceOf(row, cell);
    return isLast && !row.closes && !/\s$/.test(source) ? source + padding : source;
  });
}

/** The widths of the columns, if the table is padded so that its bars line up. */
export function widthsOf(table: Table): number[] | null {
  const widths = sourcesOf(table, table.dashes).map(({ length }) => length);
  const header = sourcesOf(table, table.header).map(displayWidth);
  const withBars = table.header.closes ? header : header.slice(0, -1);
  return withBars.every((width, index) => width === widths[index]) ? widths : null;
}

function emptyCells(table: Table): string[] {
  const widths = widthsOf(table) ?? table.alignments.map(() => 2);
  return widths.map((width) => paddingOf(table).repeat(width));
}

/** The row's cells, with empty ones for those that it lacks up to this column. */
export function filledTo(table: Table, row: Row, column: number): string[] {
  const sources = sourcesOf(table, row);
  return column < sources.length
    ? sources
    : [...sources, ...emptyCells(table).slice(sources.length, column + 1)];
}

/** Whether a line that starts so would be a list item, a heading or the like. */
function opensBlock(text: string): boolean {
  return !/^\p{L}/u.test(text) && placesOf(`${text} | x`)[0]?.type !== "paragraph";
}

/** Outer bars are added only where the row would be misread without them. */
function joined(sources: string[], row: Row): string {
  const [first = "", last = ""] = [sources[0]?.trim(), sources.at(-1)?.trim()];
  const opens = row.opens || sources.length < 2 || !first || opensBlock(first);
  const closes = row.closes || sources.length < 2 || !last;
  const text = `|${sources.map((source) => source.replace(/\\$/, "\\ ")).join("|")}|`;
  const withEnd = closes ? text : text.slice(0, -1).trimEnd();
  return opens ? withEnd : withEnd.slice(1).trimStart();
}

/** The one change that gives the row these cells, and leaves its start and end alone as far as they are the same. */
export function rewrite(table: Table, row: Row, sources: string[]): ChangeSpec {
  const old = sourceOf(row, row);
  const now = joined(sources.length ? sources : emptyCells(table).slice(0, 1), row);
  // Whole words, so that no change begins inside a character.
  const wordsOf = (text: string): string[] => text.match(/[^\s|]+|./gs) ?? [];
  const [before, after] = [wordsOf(old), wordsOf(now)];
  let from = row.from;
  while (before.length && before[0] === after[0]) {
    from += (before.shift() as string).length;
    after.shift();
  }
  while (before.length && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  return { from, to: from + before.join("").length, insert: after.join("") };
}

/** A line of empty cells, in the same list or quote as the table. */
export function emptyRow(table: Table): string {
  return `${marginOfRows(table)}|${emptyCells(table).join("|")}|`;
}

export function marginOfRows({ dashes }: Table): string {
  return dashes.line.text.slice(0, dashes.from - dashes.line.from);
}
