// A document with its suggestions, laid out in the order of its file, and put together again.
import type { EditorState } from "@codemirror/state";
import { type Change, type Mark, type Marks, reviewField } from "../../../state/review";
import type { OfMove } from "../../../state/review/marks";
import { movedBack, type Run, RunReader } from "../../../state/review/runs";
import { difference } from "../../../text/difference";
import type { FileMark } from "./format";

export interface Piece {
  /** "text" is all that is not suggested: plain text, and the marks of undecided edits. */
  kind: FileMark["kind"] | "text";
  text: string;
  mark: Mark | null;
  /** Where it is in the document. Null for a new one. */
  from: number | null;
}

export type PlacedPiece = Piece & { at: number };

/** The mark of one of the document's suggestions, at its position in the file. */
export interface OwnMark extends FileMark {
  at: number;
  change: Change;
}

export const textInFile = ({ kind, text }: Piece) => (kind === "text" || kind === "deleted" ? text : "");

export function piecesOf(state: EditorState, marks: Marks = state.field(reviewField)): Piece[] {
  const reader = new RunReader(marks);
  // Moving back drops a move's ends, so an empty run stays where it arrived.
  const runs = [...reader.upTo(state.doc.length), ...reader.pointsWhile()].flatMap((run) =>
    run.mark?.kind === "opens" && run.mark.suggested ? [{ ...run, mark: null, opens: run.mark }, run] : run,
  );
  const begun = new Set<Mark>();
  const inFile: Array<Run & { opens?: Mark }> = movedBack(runs, ({ suggested }) => Boolean(suggested)) ?? [];
  return inFile.map(({ mark, from, length, opens }): Piece => {
    const text = state.sliceDoc(from as number, (from as number) + length);
    if (opens) return { kind: "arrives", text, mark: opens, from };
    if (!mark?.suggested) return { kind: "text", text, mark, from };
    if (mark.kind === "inserted") return { kind: "inserted", text, mark, from };
    if (mark.kind === "deleted") return { kind: "deleted", text: mark.text, mark, from };
    const kind = begun.has(mark) ? "left" : "leaves";
    begun.add(mark);
    return { kind, text, mark, from };
  });
}

/** With their positions in the file, and cut so that none reaches across one of `cuts`. */
export function placed(pieces: Piece[], cuts: number[] = []): PlacedPiece[] {
  const ahead = [...new Set(cuts)].sort((a, b) => b - a);
  const result: PlacedPiece[] = [];
  let at = 0;
  for (const piece of pieces) {
    let rest = { ...piece, at };
    at += textInFile(piece).length;
    while ((ahead.at(-1) ?? at) < at) {
      const length = (ahead.pop() as number) - rest.at;
      if (length <= 0) continue;
      result.push({ ...rest, text: rest.text.slice(0, length) });
      rest = {
        ...rest,
        text: rest.text.slice(length),
        at: rest.at + length,
        from: (rest.from ?? 0) + length,
      };
    }
    result.push(rest);
  }
  return result;
}

/** Reverting a suggestion that the writer typed in also corrects the spacing. This counts those corrections as part of it. */
function withMending(pieces: Piece[], fileText: string): Piece[] {
  const rough = pieces.map(textInFile).join("");
  if (rough === fileText) return pieces;
  const mends = difference(rough, fileText);
  let result = placed(
    pieces,
    mends.flatMap(({ from, to }) => [from, to]),
  );
  const owners = result.filter(({ mark }) => mark?.suggested);
  for (const { from, to, insert } of mends) {
    const gap = ({ at, mark }: PlacedPiece) =>
      Math.abs(at - from) + (mark?.change.isTouched ? 0 : rough.length);
    const { change } = owners.reduce((best, each) => (gap(each) < gap(best) ? each : best)).mark as Mark;
    const mark: Mark = { kind: "inserted", change, length: 0 };
    result = result.flatMap((piece): PlacedPiece | [] => {
      if (piece.at < from || piece.at >= to || !textInFile(piece)) return piece;
      return piece.kind === "text" ? { ...piece, kind: "inserted", mark } : [];
    });
    const next = result.findIndex((piece) => piece.at >= to && textInFile(piece));
    const deleted: PlacedPiece = { kind: "deleted", text: insert, mark, from: null, at: to };
    if (insert) result.splice(next < 0 ? result.length : next, 0, deleted);
  }
  return result;
}

/** With the file's text, these say exactly what the document's text is. */
export function marksInFile(state: EditorState, fileText: string): OwnMark[] {
  if (!state.field(reviewField).list.some(({ suggested }) => suggested)) return [];
  const marks: OwnMark[] = [];
  for (const { kind, text, mark, at } of placed(withMending(piecesOf(state), fileText))) {
    if (kind === "text" || !mark) continue;
    const { change, whole } = mark;
    const last = marks.at(-1);
    // Undecided edits, which differ between computers, cut deleted text into parts.
    const goesOn = kind === "deleted" && last?.kind === kind && last.at + last.text.length === at;
    if (goesOn && last.change.id === change.id && last.whole?.level === whole?.level) last.text += text;
    else marks.push({ kind, text, at, change, whole, move: "move" in mark ? mark.move : undefined });
  }
  return marks;
}

export type ShownPiece = Piece & { hasMoved?: boolean };

/** In the document's order. Null if the moves don't nest, or if one arrives inside itself. */
export function shown(pieces: Piece[]): ShownPiece[] | null {
  const moveOf = ({ mark }: Piece) => (mark as OfMove).move;
  const top: Piece[] = [];
  const open: Array<[move: string, inside: Piece[]]> = [["", top]];
  const away = new Map<string, Piece[]>();
  for (const piece of pieces) {
    const [move, inside] = open.at(-1) as [string, Piece[]];
    if (piece.kind !== "left") inside.push(piece);
    else if (move !== moveOf(piece) || away.has(move)) return null;
    else away.set(move, open.pop()?.[1] ?? []);
    if (piece.kind === "leaves") open.push([moveOf(piece), []]);
  }
  const result: ShownPiece[] = [];
  const put = (some: Piece[], hasMoved: boolean): boolean =>
    some.every((piece) => {
      result.push({ ...piece, hasMoved });
      if (piece.kind !== "arrives") return true;
      const inside = away.get(moveOf(piece));
      away.delete(moveOf(piece));
      const closes: Piece = { ...piece, mark: { ...(piece.mark as OfMove), kind: "closes" } };
      return inside && put(inside, hasMoved || piece.from === null) && result.push(closes);
    });
  return open.length === 1 && put(top, false) && !away.size ? result : null;
}
