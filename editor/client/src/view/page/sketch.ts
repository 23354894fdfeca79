// Draws one piece: parses it, works out its lines, and hands each node to its drawers.

import type { EditorState, Range } from "@codemirror/state";
import { Decoration, type DecorationSet } from "@codemirror/view";
import { NodeType, Tree } from "@lezer/common";
import { countBelow } from "../../base/sorted";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { isLongerThan } from "../../text/size";
import { withinLineBudget } from "../line-budget";
import { language } from "../markdown/excerpt";
import { attentionField } from "./attention";
import type { Drawer, Page, PageLine } from "./drawer";
import { drawFrontMatter } from "./front-matter";
import { newLine, shapeLines } from "./lines";
import { isLast, type Piece } from "./pieces";
import { drawPrefixes } from "./prefixes";
import { type Spot, spotsIn, wouldHide } from "./spots";
import { TextWidget } from "./widgets";

/** A piece that can't be cut shorter, such as one endless line, is left as source. Embedded images don't count. */
const LONGEST_PIECE = 30_000;
const SHORT_LINE = 20;
const UNUSUAL = Decoration.mark({});
/** Arrow keys would pass over a line that has nothing in it to measure. */
const EMPTIED = Decoration.replace({ widget: new TextWidget("") });
const HIDDEN = Decoration.replace({});

class PieceDrawing implements Page {
  ranges: Range<Decoration>[] = [];
  readonly all: PageLine[];
  readonly source: string;
  readonly offset: number;
  private readonly starts: number[];
  private readonly spots: Spot[];

  constructor(
    readonly state: EditorState,
    readonly piece: Piece,
    private readonly earlier: DecorationSet,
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
    const [line] = this.lines({ from, to: from });
    this.add(line?.start === from && line.to === to ? EMPTIED : HIDDEN, from, to);
  }

  isOpen(from: number, to: number): boolean {
    return this.state.field(attentionField).cursors.some((cursor) => from <= cursor && cursor <= to);
  }

  isMarked(range: Span, whole = range): boolean {
    return range.from < range.to && this.spots.some((spot) => wouldHide(spot, range, whole));
  }

  wasDrawn(decoration: Decoration, range: Span): boolean {
    let isFound = false;
    this.earlier.between(range.from, range.from, (from, _to, value) => {
      isFound ||= from === range.from && value === decoration;
    });
    return isFound;
  }
}

function drawBody(page: PieceDrawing, drawers: Map<string, Drawer[]>, apart: readonly number[]): void {
  const { state, piece, source, offset, all } = page;
  if (isLongerThan(source, LONGEST_PIECE)) return;
  // Under a parent that starts at 0, the nodes have their positions in the document.
  const root = new Tree(NodeType.none, [language.parser.parse(source)], [offset], piece.to).topNode
    .firstChild;
  if (!root) return;
  shapeLines(root, page);
  root.cursor().iterate(({ name, node }) => {
    const results = drawers.get(name)?.map((draw) => draw(node, page));
    return !results?.includes(false);
  });
  page.ranges = withinLineBudget(state, page.ranges, state.selection.main.head);
  drawPrefixes(all, page, apart);
}

/**
 * CodeMirror takes the first short line of unmarked text to be of the usual height. If that were now a line of code
 * and now one of prose, it would estimate the whole document anew with every scroll.
 */
function markShortLines(page: PieceDrawing): void {
  const styled = new Set(
    page.ranges.flatMap(({ from, to, value }) => (from === to && value.spec.class ? from : [])),
  );
  for (const { from, start, to } of page.all)
    if (styled.has(from) && from === start && to - from <= SHORT_LINE) page.add(UNUSUAL, from, to);
}

export function drawPiece(
  state: EditorState,
  piece: Piece,
  drawers: Map<string, Drawer[]>,
  apart: readonly number[],
  earlier: DecorationSet,
): Range<Decoration>[] {
  const page = new PieceDrawing(state, piece, earlier);
  if (piece.isFrontMatter) drawFrontMatter(page.all, page);
  else drawBody(page, drawers, apart);
  markShortLines(page);
  return page.ranges;
}
