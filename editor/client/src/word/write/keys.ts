// Two things have the same key if Word would show them alike.
import type { Block, Format, Inline, Row } from "./model";

const formatKeys = new WeakMap<Format, string>();

export function formatKey(format: Format): string {
  let key = formatKeys.get(format);
  if (key === undefined) {
    key = JSON.stringify(Object.entries(format).sort(([a], [b]) => a.localeCompare(b)));
    formatKeys.set(format, key);
  }
  return key;
}

/** Any note matches any other here, and their texts are compared afterwards. */
export function contentKey(inline: Inline): string {
  if (inline.kind === "text") return inline.text;
  const { at: _at, format: _format, ...content } = inline;
  return `\0${"note" in content ? content.kind : JSON.stringify(content)}`;
}

/** What must be equal for one block to be an edit of another, rather than its replacement. */
export function shapeKey(block: Block): string {
  if (block.kind === "table")
    return JSON.stringify([block.indent, block.direction, block.rows[0] && rowShapeKey(block.rows[0])]);
  return JSON.stringify([block.look, block.list]);
}

export function rowShapeKey({ isHeader, cells }: Row): string {
  const align = ([first]: Block[]) => first?.kind === "paragraph" && first.look.align;
  return JSON.stringify([
    isHeader,
    cells.map(({ columns, merge, blocks }) => [columns, merge, align(blocks)]),
  ]);
}

export function rowKey(row: Row): string {
  return rowShapeKey(row) + row.cells.map(({ blocks }) => blocks.map(blockKey).join("\0¶")).join("\0|");
}

export function blockKey(block: Block): string {
  if (block.kind === "table") return shapeKey(block) + block.rows.map(rowKey).join("\0-");
  const parts = block.inlines.map((inline, index) => {
    const [key, last] = [formatKey(inline.format), block.inlines[index - 1]];
    return (last && formatKey(last.format) === key ? "" : `\0${key}`) + contentKey(inline);
  });
  return shapeKey(block) + parts.join("");
}
