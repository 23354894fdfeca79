// Draws one piece: parses it, works out its lines, and hands each node to its drawers.
import type { EditorState, Range } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { NodeType, Tree } from "@lezer/common";
import { countBelow } from "../../base/sorted";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { withinLineBudget } from "../line-budget";
import { language } from "../markdown/excerpt";
import { attentionField } from "./attention";
import type { Drawer, Page, PageLine } from "./drawer";
import { drawFrontMatter } from "./front-matter";
import { newLine, shapeLines } from "./lines";
import { isLast, type Piece } from "./pieces";
import { drawPrefixes } from "./prefixes";
import { type Spot, spotsIn, wouldHide } from "./spots";

/** A piece that can't be cut shorter, such as one endless line, is left as source. Embedded images don't count. */
const LONGEST_PIECE = 30_000;
const HIDDEN = Decoration.replace({});

class Sketch implements Page {
  readonly ranges: Range<Decoration>[] = [];
  readonly all: PageLine[];
  readonly source: string;
  readonly offset: number;
  private readonly starts: number[];
  private readonly spots: Spot[];

  constructor(
    readonly state: EditorState,
    readonly piece: Piece,
  ) {
    const { from, to, lead } = piece;
    this.source = lead + state.sliceDoc(from, to);
    this.offset = from - lead.length;
    const lines = linesBetween(state.doc, from, isLast(state, piece) ? to : to - 1);
    this.all = Array.from(lines, (line) => newLine(line.from, line.to));
    this.starts = this.all.map((line) => line.from);
    this.spots = spotsIn(state, piece);
  }

  text(from: number, to: number): string {
    return this.source.slice(from - this.offset, to - this.offset);
  }

  lines({ from, to }: Span): PageLine[] {
    return this.all.slice(
      Math.max(0, countBelow(this.starts, from + 1) - 1),
      countBelow(this.starts, to + 1),
    );
  }

  add(decoration: Decoration, from: number, to?: number): void {
    // The lead is not in the document.
    const start = decoration.point ? from : Math.max(from, this.piece.from);
    if (start >= this.piece.from && (to === undefined || start < to))
      this.ranges.push(decoration.range(start, to));
  }

  hide(from: number, to: number): void {
    this.add(HIDDEN, from, to);
  }

  isOpen(from: number, to: number): boolean {
    return this.state.field(attentionField).cursors.some((cursor) => from <= cursor && cursor <= to);
  }

  isMarked(range: Span, whole = range): boolean {
    return range.from < range.to && this.spots.some((spot) => wouldHide(spot, range, whole));
  }
}

export function drawPiece(
  state: EditorState,
  piece: Piece,
  drawers: Map<string, Drawer[]>,
  apart: readonly number[],
): Range<Decoration>[] {
  const page = new Sketch(state, piece);
  const { source, offset, all, ranges } = page;
  if (piece.isFrontMatter) {
    drawFrontMatter(all, page);
    return ranges;
  }
  if (source.length > LONGEST_PIECE && source.replace(/;base64,[\w+/=]+/g, "").length > LONGEST_PIECE)
    return [];

  // Under a parent that starts at 0, the nodes have their positions in the document.
  const tree = new Tree(NodeType.none, [language.parser.parse(source)], [offset], piece.to);
  const root = tree.topNode.firstChild;
  if (!root) return [];
  shapeLines(root, page);
  root.cursor().iterate(
    ({ name, node }) =>
      !drawers
        .get(name)
        ?.map((draw) => draw(node, page))
        .includes(false),
  );
  const inText = withinLineBudget(state, ranges.splice(0), state.selection.main.head);
  drawPrefixes(all, page, apart);
  return [...ranges, ...inText];
}
