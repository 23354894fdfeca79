// One line of a table, cut into cells as the preview cuts it.
import type { Line } from "@codemirror/state";
import type { Span } from "../../../text/literal";
import { marginOf } from "../margin";

/** All that lies between two bars. */
export interface Cell extends Span {
  /** Without the padding. In an empty cell, the place to type. */
  text: Span;
}

export interface Row extends Span {
  line: Line;
  /** Whether it has a bar before its first cell, and after its last. */
  opens: boolean;
  closes: boolean;
  /** There may be more or fewer of them than the table has columns. */
  cells: Cell[];
}

const BAR = /(?<!\\)\|/;

function cellOf(source: string, from: number): Cell {
  const words = source.trim();
  const start = from + (words ? source.search(/\S/) : Math.min(1, source.length));
  return { from, to: from + source.length, text: { from: start, to: start + words.length } };
}

/** `margin` is for a line of dashes, which may start as a list item does. */
export function rowOf(line: Line, margin = marginOf(line.text)): Row {
  const source = line.text.slice(margin.length).trimEnd();
  const from = line.from + margin.length;
  const pieces = source.split(BAR);
  const opens = pieces.length > 1 && pieces[0] === "";
  if (opens) pieces.shift();
  const closes = pieces.length > 1 && pieces.at(-1) === "";
  if (closes) pieces.pop();
  let next = from + Number(opens);
  const cells = pieces.map((piece, index) => {
    // Spaces that are being typed at the end of an open row belong to its last cell.
    const isOpenEnd = !closes && index === pieces.length - 1;
    const cell = cellOf(isOpenEnd ? line.text.slice(next - line.from) : piece, next);
    next = cell.to + 1;
    return cell;
  });
  return { line, from, to: closes ? from + source.length : line.to, opens, closes, cells };
}

export function sourceOf({ line }: Row, { from, to }: Span): string {
  return line.text.slice(from - line.from, to - line.from);
}

/** The index of the cell at a position, or else of the nearest. */
export function columnAt({ cells }: Row, position: number): number {
  const index = cells.findIndex(({ to }) => position <= to);
  return index < 0 ? cells.length - 1 : index;
}

export function isEmpty({ cells }: Row): boolean {
  return cells.every(({ text }) => text.from === text.to);
}
