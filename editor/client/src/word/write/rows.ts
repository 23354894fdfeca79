// A table's rows as a full grid, which Word needs and HTML does not.
import { type Element, isElement, type Node } from "./elements";
import { type Block, type Cell, emptyParagraph, type Row } from "./model";

/** Word refuses a file with more. */
const MOST_COLUMNS = 63;

const spanOf = (value = "") => Math.max(1, Number.parseInt(value, 10) || 1);
const is = (node: Node, ...tags: string[]): node is Element => isElement(node) && tags.includes(node.tag);

export const widthOf = (cells: Cell[]) => cells.reduce((sum, { columns }) => sum + columns, 0);

/** `others` is whatever is in no cell, such as a caption. */
export function rowsOf(table: Element, read: (cell: Element) => Block[]): { rows: Row[]; others: Node[] } {
  const parts = table.children.flatMap((part) =>
    is(part, "thead", "tbody", "tfoot") ? part.children : part,
  );
  const others = parts.flatMap((part) =>
    is(part, "tr") ? part.children.filter((each) => !is(each, "td", "th")) : part,
  );
  const rows: Row[] = [];
  /** By column, the cells that reach down into further rows. */
  const hanging = new Map<number, { columns: number; lastRow: number }>();
  for (const { children, at } of parts.filter((part) => is(part, "tr"))) {
    const written = children.filter((each) => is(each, "td", "th"));
    const cells: Cell[] = [];
    const passHanging = () => {
      for (
        let above = hanging.get(widthOf(cells));
        above && above.lastRow >= rows.length;
        above = hanging.get(widthOf(cells))
      )
        cells.push({ blocks: [], columns: above.columns, merge: "continue" });
    };
    for (const cell of written) {
      passHanging();
      const [column, blocks, height] = [widthOf(cells), read(cell), spanOf(cell.attributes.rowspan)];
      const columns = Math.min(spanOf(cell.attributes.colspan), MOST_COLUMNS - column);
      if (columns < 1) cells.at(-1)?.blocks.push(...blocks);
      else cells.push({ blocks, columns, merge: height > 1 ? "restart" : undefined });
      if (columns > 0) hanging.set(column, { columns, lastRow: rows.length + height - 1 });
    }
    passHanging();
    const isHeader = (rows.at(-1)?.isHeader ?? true) && written.every(({ tag }) => tag === "th");
    if (cells.length) rows.push({ cells, isHeader, at });
  }
  const width = rows.reduce((most, { cells }) => Math.max(most, widthOf(cells)), 0);
  for (const { cells, at } of rows) {
    while (widthOf(cells) < width) cells.push({ blocks: [], columns: 1 });
    for (const { blocks } of cells)
      if (blocks.at(-1)?.kind !== "paragraph")
        blocks.push(emptyParagraph({ style: "TableText", indent: 0 }, at));
  }
  return { rows, others };
}
