import type { Edit } from "../types";
import { type Cut, cut } from "./cut";
import { factsOf } from "./facts";

export interface Piece extends Cut {
  /** A stale piece is only text, which has yet to be cut. */
  kind: "markdown" | "front matter" | "stale";
  facts: string | null;
}

/** New text is parsed this much at a time, which bounds the memory that its tokens take. */
const BATCH = 1 << 16;
/** A cut looks two lines ahead, so the two pieces before a change, or before unread text, are in doubt. */
const IN_DOUBT = 2;

/** The pieces of the document after `edits`. Those that the edits cannot have affected are not parsed again. */
export function updatePieces(pieces: Piece[], edits: Edit[], frontMatterEnd: number): Piece[] {
  const edited = separateFrontMatter(applyEdits(pieces, edits), frontMatterEnd);
  const body = frontMatterEnd ? edited.slice(1) : edited;
  const settled: Piece[] = [];
  for (let index = 0; index < body.length; ) {
    const piece = body[index] as Piece;
    if (piece.kind !== "stale") settled.push(piece);
    index = piece.kind === "stale" ? recut(body, index, settled) : index + 1;
  }
  return frontMatterEnd ? edited.slice(0, 1).concat(settled) : settled;
}

function stale(text: string): Piece[] {
  return Array.from({ length: Math.ceil(text.length / BATCH) || 1 }, (_, index) => ({
    kind: "stale",
    lead: "",
    text: text.slice(index * BATCH, (index + 1) * BATCH),
    facts: null,
  }));
}

function applyEdits(before: Piece[], edits: Edit[]): Piece[] {
  const pieces = before.length ? before.slice() : stale("");
  const textAt = (index: number) => (pieces[index] as Piece).text;
  let [index, start] = [0, 0];
  for (const { from, to, insert } of edits) {
    while (start + textAt(index).length < from) start += textAt(index++).length;
    let [text, count] = [textAt(index), 1];
    while (start + text.length < to) text += textAt(index + count++);
    pieces.splice(index, count, ...stale(text.slice(0, from - start) + insert + text.slice(to - start)));
  }
  return pieces;
}

function separateFrontMatter(pieces: Piece[], end: number): Piece[] {
  const [first] = pieces as [Piece];
  if (first.kind === "front matter" ? first.text.length === end : !end) return pieces;
  let [text, count] = ["", 0];
  while (count < pieces.length && text.length <= end) text += pieces[count++]?.text;
  const front: Piece[] = end
    ? [{ kind: "front matter", lead: "", text: text.slice(0, end), facts: null }]
    : [];
  return front.concat(stale(text.slice(end)), pieces.slice(count));
}

/** Parses from the stale piece at `first` until the pieces match the old ones again, and gives the index of the first that does. */
function recut(pieces: Piece[], first: number, settled: Piece[]): number {
  let doubtful: Cut[] = settled.splice(-IN_DOUBT);
  for (let next = first, stride = 64; ; stride = Math.min(stride * 4, BATCH)) {
    const lead = doubtful[0]?.lead ?? "";
    let text = doubtful.map((piece) => piece.text).join("");
    // Each round reads more than the last, so a change that reaches far is still parsed in linear time.
    const enough = text.length + Math.max(stride, next === first ? 0 : text.length);
    const least = Math.min(next + IN_DOUBT + 1, pieces.length);
    let last = "";
    while (next < least || (next < pieces.length && (text.length < enough || !last.endsWith("\n")))) {
      last = (pieces[next++] as Piece).text;
      text += last;
    }
    const cuts = text ? cut({ lead, text }) : [];
    doubtful = next < pieces.length ? cuts.splice(-IN_DOUBT) : [];
    for (const each of cuts) settled.push({ ...each, kind: "markdown", facts: factsOf(each) });
    if (next === pieces.length) return next;
    const known = pieces.slice(next - IN_DOUBT, next);
    if (known.every((piece, index) => isUnchanged(piece, doubtful[index]))) return next - IN_DOUBT;
  }
}

function isUnchanged(piece: Piece, now?: Cut): boolean {
  return piece.kind !== "stale" && piece.lead === now?.lead && piece.text === now.text;
}
