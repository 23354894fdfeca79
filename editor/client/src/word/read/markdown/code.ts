// Word processors have no code blocks, only paragraphs in a style or a typewriter's font.
import { languageOfBookmark } from "../../marks";
import { type Block, bookmarkStartedBy, isBlank, type Paragraph, type Piece } from "../model";
import type { Context } from "./context";
import { fenceFor } from "./inline";
import { placeMarksIn, withoutPlaces } from "./places";
import { isCode } from "./spans";

export function isCodeLine({ layout, pieces }: Paragraph, context: Context): boolean {
  if (layout.heading) return false;
  if (layout.role === "code") return pieces.every((piece) => piece.kind === "text" || isBlank(piece));
  const isTypewritten = ({ kind, formats, link }: Piece) =>
    kind === "text" && formats.code === "font" && isCode(formats, context) && !link;
  return (
    !layout.list && pieces.every((piece) => isTypewritten(piece) || isBlank(piece)) && !pieces.every(isBlank)
  );
}

/** Converters write a whole block as one paragraph. */
const isWholeBlock = ({ layout, pieces }: Paragraph) =>
  layout.isBoxed || pieces.some(({ kind }) => kind === "break");

/** The paragraphs from `start` that are one block of code, with the empty ones between them. */
export function codeFrom(blocks: Block[], start: number, context: Context): Paragraph[] {
  const first = blocks[start] as Paragraph;
  let end = start + 1;
  for (let index = isWholeBlock(first) ? blocks.length : end; ; index++) {
    const next = blocks[index];
    if (next?.kind !== "paragraph" || isWholeBlock(next)) break;
    if (isCodeLine(next, context) && next.layout.indent >= first.layout.indent) end = index + 1;
    else if (!next.pieces.every(isBlank)) break;
  }
  return blocks.slice(start, end) as Paragraph[];
}

export function fenced(code: string, language = ""): string {
  const bare = withoutPlaces(code);
  const fence = fenceFor(bare, 3);
  return bare.trim() ? `${fence}${language}\n${code}\n${fence}` : placeMarksIn(code);
}

export function writeCode(paragraphs: Paragraph[], context: Context): string {
  const textOf = (piece: Piece) =>
    piece.kind === "text" ? piece.text : piece.kind === "place" ? context.place(piece.name) : "\n";
  const lines = paragraphs.map(({ pieces }) => pieces.map(textOf).join(""));
  const [language] =
    paragraphs[0]?.pieces.flatMap((piece) => languageOfBookmark(bookmarkStartedBy(piece) ?? "") ?? []) ?? [];
  return fenced(lines.join("\n").replaceAll("\u00a0", " "), context.forComparing ? "" : language);
}
