import type { EditorView } from "@codemirror/view";
import type { Span } from "../../../text/literal";
import type { Table } from "../../markdown/tables/find";
import type { Row } from "../../markdown/tables/rows";

/** The part of a row that is drawn in one column: a cell, with the bar before it. The last has the closing bar too. */
export interface Box extends Span {
  text: Span;
  column: number;
  isLast: boolean;
  /** Whether cells follow its text for which the table has no column. */
  excess: boolean;
}

export function boxesOf({ alignments }: Table, row: Row): Box[] {
  const { to: end } = row.line;
  // Spaces that are in no cell would not be drawn at all, and the cursor could not stand among them.
  const start =
    row.from - (/^\s*$|(?<=\s)\s*$/.exec(row.line.text.slice(0, row.from - row.line.from))?.[0].length ?? 0);
  const cells = row.cells.slice(0, alignments.length);
  // What is typed after the closing bar of a short row goes in the next column.
  if (row.closes && cells.length < alignments.length) {
    const typingAt = Math.min(row.to + 1, end);
    cells.push({ from: row.to, to: end, text: { from: typingAt, to: typingAt } });
  }
  return cells.map(({ from, to, text }, column) => {
    const isLast = column === cells.length - 1;
    const excess = isLast && row.cells.length > alignments.length;
    return { from: column ? from - 1 : start, to: isLast ? end : to, text, column, isLast, excess };
  });
}

/** Between two boxes, a `side` above 0 chooses the second. */
export function boxAt(boxes: Box[], position: number, side = -1): Box {
  return boxes.find(({ to }) => (side > 0 ? position < to : position <= to)) ?? (boxes.at(-1) as Box);
}

/** The cell or table that is drawn around a position. */
export function elementAt(view: EditorView, position: number, selector: string): Element | null {
  const { node } = view.domAtPos(position, -1);
  return (node instanceof Element ? node : node.parentElement)?.closest(selector) ?? null;
}
