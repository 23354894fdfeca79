// The document as it reads when some authors' tracked changes are accepted, and the others' rejected.
import {
  type Accepts,
  type Block,
  isPresent,
  type Paragraph,
  type Piece,
  paragraphsIn,
  type Table,
  UNTRACKED,
} from "./model";

const isSettled = ({ tracking, former }: Piece | Paragraph) => tracking === UNTRACKED && !former;

/** The same list if nothing in it is tracked. */
function piecesIn({ pieces }: Paragraph, accepts: Accepts): Piece[] {
  if (pieces.every(isSettled)) return pieces;
  return pieces
    .filter(({ tracking }) => isPresent(tracking, accepts))
    .map((piece) =>
      piece.former && !accepts(piece.former.author) ? { ...piece, formats: piece.former.was } : piece,
    );
}

/** The places in the cells that are gone go to `left`, so that a comment on one stays nearby. */
function tableIn(table: Table, accepts: Accepts, left: Piece[]): Table {
  const rows = table.rows.map(({ cells, tracking }) => ({
    tracking,
    cells: cells.flatMap((cell) => {
      if (isPresent(cell.tracking, accepts)) return { ...cell, blocks: versionOf(cell.blocks, accepts) };
      for (const { pieces } of paragraphsIn(cell.blocks))
        for (const piece of pieces) if (piece.kind === "place") left.push(piece);
      return [];
    }),
  }));
  const isTracked = !paragraphsIn([table]).every((each) => isSettled(each) && each.pieces.every(isSettled));
  return { ...table, isTracked, rows: rows.filter(({ cells }) => cells.length) };
}

export function versionOf(blocks: Block[], accepts: Accepts): Block[] {
  const result: Block[] = [];
  const carried: Piece[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "table") {
      const table = tableIn(block, accepts, carried);
      if (table.rows.length) result.push(table);
      continue;
    }
    const layout = block.former && !accepts(block.former.author) ? block.former.was : block.layout;
    const pieces = piecesIn(block, accepts);
    const joinsNext = layout.isDropCap || !isPresent(block.tracking, accepts);
    if (joinsNext && blocks[index + 1]?.kind === "paragraph") for (const piece of pieces) carried.push(piece);
    else
      result.push({ ...block, layout, pieces: carried.length ? carried.splice(0).concat(pieces) : pieces });
  }
  return result;
}
