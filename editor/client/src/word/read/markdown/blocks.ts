// Word's paragraphs lie in a flat row. This finds the lists, quotes and code blocks among them, and writes them.
import { defaultTitle } from "../../../text/dialect/callouts";
import { DIAGRAM_TITLE } from "../../marks";
import { type Block, isBlank, type Layout, type Paragraph, type Piece, type Table } from "../model";
import { codeFrom, fenced, isCodeLine, writeCode } from "./code";
import type { Context } from "./context";
import { writeInline } from "./inline";
import { Outline, type Position } from "./outline";
import { placeMarksIn, withoutPlaces } from "./places";
import { writeTable } from "./tables";

const BOX = /^\s*([☐☑☒])\s*/;
const CALLOUT_STYLE = /^callout (note|tip|important|warning|caution)$/;

/** The pieces without the box that they start with, and that box. */
function withoutBox(pieces: Piece[]): [Piece[], string?] {
  const index = pieces.findIndex((piece) => !isBlank(piece));
  const first = pieces[index];
  const [whole, box] = (first?.kind === "text" && BOX.exec(first.text)) || [];
  if (!whole || first?.kind !== "text") return [pieces];
  return [pieces.with(index, { ...first, text: first.text.slice(whole.length) }), box];
}

class BlockWriter {
  readonly outline: Outline;
  private readonly count;

  constructor(private readonly context: Context) {
    this.count = context.numbering.counter();
    this.outline = new Outline(context.forComparing);
  }

  addAll(blocks: Block[]): void {
    const { context, outline } = this;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as Block;
      if (block.kind === "table") this.addTable(block);
      else if (block.layout.heading) this.addHeading(block);
      else if (isCodeLine(block, context)) {
        const paragraphs = codeFrom(blocks, index, context);
        outline.add(writeCode(paragraphs, context), { ...this.positionOf(block.layout), staysInQuote: true });
        index += paragraphs.length - 1;
      } else this.addParagraph(block);
    }
  }

  private addTable(table: Table): void {
    const [only, ...others] = table.rows.flatMap(({ cells }) => cells);
    // One cell is a frame around its text.
    if (only && !others.length) this.addAll(only.blocks);
    else
      this.outline.add(writeTable(table, this.context, this.count), {
        indent: table.indent,
        staysInQuote: true,
      });
  }

  private addHeading({ layout, pieces }: Paragraph): void {
    if (this.positionOf(layout).item?.number !== undefined) this.context.lose("headingNumbers");
    const text = writeInline(pieces, "heading", this.context);
    this.outline.add(withoutPlaces(text) ? `${"#".repeat(layout.heading ?? 1)} ${text}` : text, {
      indent: 0,
    });
  }

  private addParagraph({ layout, pieces: all }: Paragraph): void {
    const { context, outline } = this;
    const level = layout.list && context.numbering.level(layout.list);
    if (level?.isUnusual) context.lose("listNumbers");
    const [pieces, box = BOX.exec(level?.marker ?? "")?.[1]] = level ? withoutBox(all) : [all];
    const position = this.positionOf(layout, Boolean(box));
    const callout = layout.keepsWithNext && CALLOUT_STYLE.exec(layout.style)?.[1];
    const text = this.figure(pieces) ?? writeInline(pieces, callout ? "heading" : "paragraph", context);
    const words = withoutPlaces(text);
    if (callout) {
      const title = words === defaultTitle(callout) ? placeMarksIn(text) : ` ${text}`;
      outline.add(`[!${callout.toUpperCase()}]${title}`, { ...position, isCalloutTitle: true });
    } else if (!words && layout.hasRule) outline.add(`${text}${position.item ? "***" : "---"}`, position);
    else outline.add(box && words ? `[${box === "☐" ? " " : "x"}] ${text}` : text, position);
    if (pieces.some(({ kind }) => kind === "rule")) outline.add("---", { indent: 0 });
  }

  /** A diagram or a displayed formula that has its paragraph to itself. */
  private figure(pieces: Piece[]): string | undefined {
    const { context } = this;
    const only = pieces.find((piece) => !isBlank(piece));
    if (!only || only.kind === "text" || only !== pieces.findLast((piece) => !isBlank(piece)))
      return undefined;
    const marks = (some: Piece[]) =>
      some.map((piece) => (piece.kind === "place" ? context.place(piece.name) : "")).join("");
    const marked = (source: string) =>
      marks(pieces.slice(0, pieces.indexOf(only))) + source + marks(pieces.slice(pieces.indexOf(only)));
    // LibreOffice drops the title, so a diagram is compared as the picture that it is.
    if (only.kind === "picture" && only.title === DIAGRAM_TITLE && only.description && !context.forComparing)
      return fenced(marked(only.description), "mermaid");
    const tex = only.kind === "formula" && only.isDisplayed && only.tex(context.accepts);
    return tex ? `$$\n${marked(tex)}\n$$` : undefined;
  }

  private positionOf(
    { list, role, style, indent, styleIndent, hanging, isSpaced }: Layout,
    isTask = false,
  ): Position {
    if (role === "contents") {
      const level = Number(style.at(-1)) || 1;
      return { indent: level, item: { id: "contents", level } };
    }
    const position = {
      indent,
      styleIndent,
      hanging,
      isQuote: role === "quote",
      isInCallout: CALLOUT_STYLE.test(style),
    };
    if (!list) return position;
    const { kind } = this.context.numbering.level(list);
    if (kind === "none" && !isTask) return { ...position, continues: list.level };
    return {
      ...position,
      isSpaced,
      item: { ...list, number: kind === "number" ? this.count(list) : undefined },
    };
  }
}

export function writeBlocks(blocks: Block[], context: Context): string {
  const writer = new BlockWriter(context);
  writer.addAll(blocks);
  return writer.outline.text();
}
