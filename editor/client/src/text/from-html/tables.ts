// Tells tables of data from those that only lay a page out, and fits the first kind to what Markdown has.
import type { Element, ElementContent } from "hast";
import { element, elementsIn, isTag, rewrite, styleOf, textIn } from "./elements";

const WIDEST_SPAN = 100;
const FITS_NO_CELL = /^(?:table|pre|blockquote)$/;

const childrenNamed = (parent: Element, names: RegExp) =>
  parent.children.filter((child) => isTag(child, names));

function alignmentOf(cell: Element): string | undefined {
  const stated = [cell, ...childrenNamed(cell, /^p$/)].map(
    (node) => styleOf(node, "text-align") || node.properties.align,
  );
  return stated.map(String).find((side) => side === "right" || side === "center");
}

/** Markdown aligns whole columns, so one is aligned only if all of its cells are. */
function alignColumns([header = [], ...body]: Element[][]): void {
  const sides = header.map((_, column) => {
    const filled = body.flatMap((cells) => cells[column] ?? []).filter((cell) => textIn(cell).trim());
    const [side, ...others] = new Set(filled.map(alignmentOf));
    return others.length ? undefined : side;
  });
  for (const cell of body.flat()) cell.properties.align = undefined;
  for (const [column, cell] of header.entries()) cell.properties.align = sides[column];
}

function fitted(table: Element): ElementContent[] {
  const captions = childrenNamed(table, /^caption$/).map(({ children }) => element("p", children));
  const rows = childrenNamed(table, /^t(?:head|body|foot)$/)
    .flatMap((part) => childrenNamed(part, /^tr$/))
    .map((row) => childrenNamed(row, /^t[dh]$/));
  const cells = rows.flat();
  const isLayout =
    cells.length < 2 ||
    table.properties.role === "presentation" ||
    elementsIn(table).some(({ tagName }) => FITS_NO_CELL.test(tagName));
  if (isLayout) return [...captions, ...cells.map((cell) => ({ ...cell, tagName: "div" }))];

  for (const { properties } of cells)
    properties.colSpan &&= Math.min(Number(properties.colSpan), WIDEST_SPAN);
  // Markdown has no table without a header, and has it only in the first row.
  for (const cell of rows[0] ?? []) cell.tagName = "th";
  alignColumns(rows);
  const body = rows.map((row) => element("tr", row));
  return [...captions, element("table", body)];
}

export function fitTables(body: Element): void {
  rewrite(body, (node) => (node.tagName === "table" ? fitted(node) : undefined));
}
