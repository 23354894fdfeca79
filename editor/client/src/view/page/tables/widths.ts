// The browser sizes columns for the rows that are drawn. A long table's would shift as it scrolls, so they are reckoned from its text.
import type { EditorState } from "@codemirror/state";
import { displayWidth } from "../../../text/display-width";
import { linesBetween } from "../../../text/lines";
import { type Table, tablesBetween } from "../../markdown/tables/find";
import { rowOf, sourceOf } from "../../markdown/tables/rows";

const MOST_SHORT_ROWS = 20;
/** How much of a table is read ahead, in characters. Rows beyond that can only widen a column. */
const REACH = 50_000;
/** In characters. A longer word is broken, and a longer line wraps. */
const [WIDEST_WORD, WIDEST_LINE] = [20, 60];
const UNSEEN = /\]\([^()]*\)|<[^<>]*>|[*`[\]\\]/g;

/** For each column, the width of its longest word and of its longest line. */
export type Widths = Array<{ word: number; line: number }>;

/** Makes room for the rows between two positions. A new width redraws every row, so a column grows by the factor `spare` beyond its need. */
export function widened(
  widths: Widths,
  { doc }: EditorState,
  table: Table,
  from: number,
  to: number,
  spare = 1.6,
): Widths {
  const grown = (width: number, needed: number, most: number) =>
    needed > width ? Math.min(Math.ceil(needed * spare), most) : width;
  const result = widths.map((each) => ({ ...each }));
  for (const line of linesBetween(doc, from, to)) {
    if (line.from === table.dashes.line.from) continue;
    const row = rowOf(line);
    result.forEach((width, column) => {
      const cell = row.cells[column];
      const text = cell ? sourceOf(row, cell.text).slice(0, 1000).replace(UNSEEN, "") : "";
      width.line = grown(width.line, displayWidth(text), WIDEST_LINE);
      for (const word of text.match(/[!-\u2e7f]+/g) ?? [])
        width.word = grown(width.word, word.length, WIDEST_WORD);
    });
  }
  return result;
}

/** Null for a short table, which is drawn whole. */
export function widthsOfLong(state: EditorState, table: Table): Widths | null {
  const { doc } = state;
  const endBy = (limit: number) => (tablesBetween(state, table.from, limit)[0] ?? table).to;
  const last = table.dashes.line.number + MOST_SHORT_ROWS;
  if (last >= doc.lines || endBy(doc.line(last).to) <= doc.line(last).to) return null;
  const narrowest = table.alignments.map(() => ({ word: 4, line: 4 }));
  return widened(narrowest, state, table, table.from, endBy(Math.min(table.from + REACH, doc.length)), 1);
}

/** As CSS, allowing for the cells' padding and smaller type. The outer columns also hold the rows' margins. */
export function tracksOf({ dashes }: Table, widths: Widths): string {
  const tracks = widths.map(({ word, line }, column) => {
    const gutters = Number(column === 0) + Number(column === widths.length - 1);
    const indent = column ? 0 : dashes.from - dashes.line.from;
    const size = (count: number) =>
      `calc(${count} * 0.92ch + ${1.4 + 0.8 * indent}em + ${gutters} * var(--gutter))`;
    return `minmax(${size(word)}, ${size(line)})`;
  });
  return tracks.join(" ");
}
