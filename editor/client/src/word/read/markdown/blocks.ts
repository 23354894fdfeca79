// Word's paragraphs lie in a flat row. This finds the lists, quotes and code blocks among them, and writes them.
import type { Block, Layout, Paragraph, Piece } from "../model";
import type { Context } from "./context";
import { fenceFor, writeInline } from "./inline";
import { Outline } from "./outline";
import { placeMarksIn, withoutPlaces } from "./places";
import { isCode } from "./spans";
import { writeTable } from "./tables";

const BOXES = /^\s*([☐☑☒])\s*/;

const isBlank = (piece: Piece) =>
  piece.kind === "place" || piece.kind === "break" || (piece.kind === "text" && !piece.text.trim());

/** Word processors have no code blocks, only paragraphs in a style or a typewriter's font. */
function isCodeLine(block: Block | undefined, context: Context): boolean {
  if (block?.kind !== "paragraph" || block.layout.heading) return false;
  const words = block.pieces.filter((piece) => !isBlank(piece));
  if (words.some(({ kind }) => kind !== "text")) return false;
  if (block.layout.role === "code") return true;
  const isTypewritten = ({ formats, link }: Piece) =>
    formats.code === "font" && isCode(formats, context) && !link;
  return !block.layout.list && words.length > 0 && words.every(isTypewritten);
}

/** The paragraphs from `start` that are one block of code, with the empty ones between them. */
function codeFrom(blocks: Block[], start: number, context: Context): Paragraph[] {
  const hasBreaks = ({ pieces }: Paragraph) => pieces.some(({ kind }) => kind === "break");
  const first = blocks[start] as Paragraph;
  let end = start + 1;
  // A paragraph that holds several lines is a whole block, as converters write them.
  for (let index = end; !hasBreaks(first); index++) {
    const next = blocks[index];
    if (next?.kind !== "paragraph" || hasBreaks(next)) break;
    if (isCodeLine(next, context) && next.layout.indent >= first.layout.indent) end = index + 1;
    else if (!next.pieces.every(isBlank)) break;
  }
  return blocks.slice(start, end) as Paragraph[];
}

function writeCode(paragraphs: Paragraph[], context: Context): string {
  const textOf = (piece: Piece) =>
    piece.kind === "text" ? piece.text : piece.kind === "place" ? context.place(piece.name) : "\n";
  const code = paragraphs
    .map(({ pieces }) => pieces.map(textOf).join(""))
    .join("\n")
    .replaceAll("\u00a0", " ");
  const bare = withoutPlaces(code);
  const fence = fenceFor(bare, 3);
  return bare.trim() ? `${fence}\n${code}\n${fence}` : placeMarksIn(code);
}

/** The pieces without the box that they start with, and that box. */
function withoutBox(pieces: Piece[]): [Piece[], string | undefined] {
  const index = pieces.findIndex((piece) => !isBlank(piece));
  const first = pieces[index];
  const [whole = "", box] = (first?.kind === "text" && BOXES.exec(first.text)) || [];
  return [
    box && first?.kind === "text"
      ? pieces.with(index, { ...first, text: first.text.slice(whole.length) })
      : pieces,
    box,
  ];
}

class BlockWriter {
  readonly outline: Outline;
  private readonly count;

  constructor(private readonly context: Context) {
    this.count = context.numbering.counter();
    this.outline = new Outline(context.isSteady);
  }

  addAll(blocks: Block[]): void {
    const { context, outline } = this;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      if (block.kind === "table") {
        const [only, ...others] = block.rows.flatMap(({ cells }) => cells);
        // One cell is a frame around its text.
        if (only && !others.length) this.addAll(only.blocks);
        else outline.add(writeTable(block, context, this.count), { indent: 0 });
      } else if (isCodeLine(block, context)) {
        const paragraphs = codeFrom(blocks, index, context);
        outline.add(writeCode(paragraphs, context), { ...this.positionOf(block.layout), quotes: 0 });
        index += paragraphs.length - 1;
      } else this.addParagraph(block);
    }
  }

  private addParagraph({ layout, pieces: all }: Paragraph): void {
    const { context, outline } = this;
    const heading = layout.role === "title" ? 1 : layout.heading;
    const position = this.positionOf(layout);
    if (heading) {
      if (position.item?.number !== undefined) context.lose("headingNumbers");
      const text = writeInline(all, "heading", context);
      outline.add(withoutPlaces(text) ? `${"#".repeat(heading)} ${text}` : text, { indent: 0 });
      return;
    }
    const level = layout.list && context.numbering.level(layout.list);
    if (level?.isUnusual) context.lose("listNumbers");
    const [pieces, ownBox] = position.item || BOXES.test(level?.marker ?? "") ? withoutBox(all) : [all];
    const box = ownBox ?? BOXES.exec(level?.marker ?? "")?.[1];
    const text = writeInline(pieces, "paragraph", context);
    const isEmpty = !withoutPlaces(text);
    if (!isEmpty || !layout.hasRule)
      outline.add(box && !isEmpty ? `[${box === "☐" ? " " : "x"}] ${text}` : text, position);
    if (isEmpty && layout.hasRule) outline.add(`${text}---`, position);
    else if (pieces.some(({ kind }) => kind === "rule")) outline.add("---", { indent: 0 });
  }

  private positionOf({ list, role, style, indent, extraIndent }: Layout): Parameters<Outline["add"]>[1] {
    const quotes = role === "quote" ? 1 : 0;
    if (role === "contents")
      return {
        indent: Number(style.at(-1)) || 1,
        item: { id: "contents", level: Number(style.at(-1)) || 1 },
      };
    if (!list) return { indent, quotes, extraIndent };
    const { kind } = this.context.numbering.level(list);
    if (kind === "none") return { indent, quotes, continues: list.level };
    return { indent, quotes, item: { ...list, number: kind === "number" ? this.count(list) : undefined } };
  }
}

export function writeBlocks(blocks: Block[], context: Context): string {
  const writer = new BlockWriter(context);
  writer.addAll(blocks);
  return writer.outline.text();
}
