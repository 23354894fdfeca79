// The document as it reads when some authors' tracked changes are accepted, and the others' rejected.
import { type Accepts, type Block, isPresent, type Paragraph, type Piece, type Table } from "./model";

function piecesIn({ pieces }: Paragraph, accepts: Accepts): Piece[] {
  return pieces
    .filter(({ tracking }) => isPresent(tracking, accepts))
    .map((piece) =>
      piece.former && !accepts(piece.former.author) ? { ...piece, formats: piece.former.was } : piece,
    );
}

function tableIn({ rows }: Table, accepts: Accepts): Table {
  const present = rows.map(({ cells, tracking }) => ({
    tracking,
    cells: cells
      .filter((cell) => isPresent(cell.tracking, accepts))
      .map((cell) => ({ ...cell, blocks: versionOf(cell.blocks, accepts) })),
  }));
  return { kind: "table", rows: present.filter(({ cells }) => cells.length) };
}

export function versionOf(blocks: Block[], accepts: Accepts): Block[] {
  const result: Block[] = [];
  let carried: Piece[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "table") {
      const table = tableIn(block, accepts);
      if (table.rows.length) result.push(table);
      continue;
    }
    const layout = block.former && !accepts(block.former.author) ? block.former.was : block.layout;
    for (const piece of piecesIn(block, accepts)) carried.push(piece);
    const joinsNext = layout.isDropCap || !isPresent(block.tracking, accepts);
    if (joinsNext && blocks[index + 1]?.kind === "paragraph") continue;
    result.push({ ...block, layout, pieces: carried });
    carried = [];
  }
  return result;
}
