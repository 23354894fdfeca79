import { displayWidth } from "../../../text/display-width";
import type { Block, Cell, Layout, Table } from "../model";
import type { Context } from "./context";
import { type Setting, writeInline } from "./inline";
import { placeMarksIn, withoutPlaces } from "./places";

/** Padding every row to a longer cell than this makes the source harder to read, not easier. */
const WIDEST_PADDED_CELL = 40;
const MOST_COLUMNS = 63;

type Count = ReturnType<Context["numbering"]["counter"]>;

/** A cell holds one line, so its paragraphs, items and inner rows are parted by `<br>`. */
function linesOf(blocks: Block[], setting: Setting, context: Context, count: Count): string[] {
  return blocks.flatMap((block) => {
    if (block.kind === "table")
      return block.rows.map(({ cells }) =>
        cells.map((cell) => cellText(cell, setting, context, count)).join(" \\| "),
      );
    const { list, role } = block.layout;
    const kind = list && context.numbering.level(list).kind;
    const marker = list && kind === "number" ? `${count(list)}. ` : kind === "bullet" ? "• " : "";
    const pieces =
      role === "code"
        ? block.pieces.map((piece) => ({ ...piece, formats: { code: "style" as const } }))
        : block.pieces;
    return marker + writeInline(pieces, setting, context);
  });
}

function cellText({ blocks }: Cell, setting: Setting, context: Context, count: Count): string {
  return linesOf(blocks, setting, context, count).reduce((text, line) => {
    if (!withoutPlaces(line)) return text + placeMarksIn(line);
    return withoutPlaces(text) ? `${text}<br>${line}` : text + line;
  }, "");
}

/** Markdown aligns whole columns, so one is aligned only if all of its cells below the header are. */
function alignmentOf(cells: Array<Cell | undefined>): Layout["alignment"] {
  const paragraphs = cells
    .flatMap((cell) => cell?.blocks ?? [])
    .filter((block) => block.kind === "paragraph");
  const filled = paragraphs.filter(({ pieces }) => pieces.some(({ kind }) => kind !== "place"));
  const [side, ...others] = new Set(filled.map(({ layout }) => layout.alignment));
  return others.length ? undefined : side;
}

/** Markdown has no table without a header, so the first row is one. */
export function writeTable({ rows, isTracked }: Table, context: Context, count: Count): string {
  const grid = rows.map(({ cells }) =>
    cells.flatMap((cell) => Array.from({ length: cell.columns }, (_, index) => (index ? undefined : cell))),
  );
  const texts = grid.map((cells, row) =>
    cells.map((cell) => (cell ? cellText(cell, row ? "cell" : "header cell", context, count) : "")),
  );
  const columns = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const widthOf = (text: string) => displayWidth(withoutPlaces(text));
  const widest = Array<number>(columns).fill(3);
  for (const cells of texts)
    for (const [column, text] of cells.entries())
      widest[column] = Math.max(widest[column] ?? 0, widthOf(text));
  const isRegular = texts.every(({ length }) => length === columns);
  // With padding, a change to one cell would be a change to every row.
  const isPadded =
    !context.forComparing && !isTracked && isRegular && widest.every((width) => width <= WIDEST_PADDED_CELL);
  const line = (cells: string[], isWhole = false) => {
    const filled = isWhole ? widest.map((_, column) => cells[column] ?? "") : cells;
    const padded = filled.map((text, column) =>
      isPadded ? text + " ".repeat((widest[column] ?? 0) - widthOf(text)) : text,
    );
    return `| ${padded.join(" | ")} |`;
  };
  const rule = widest.map((width, column) => {
    const side =
      columns <= MOST_COLUMNS &&
      alignmentOf(grid.slice(grid.length > 1 ? 1 : 0).map((cells) => cells[column]));
    return `${side === "center" ? ":" : "-"}${"-".repeat(isPadded ? width - 2 : 1)}${side ? ":" : "-"}`;
  });
  const [header = [], ...body] = texts;
  return [line(header, true), line(rule, true), ...body.map((cells) => line(cells))].join("\n");
}
