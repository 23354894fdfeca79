// Lays a table's own lines out as a grid. Each line is a row and each cell a mark in it, so the text stays CodeMirror's.
import "./tables.css";
import {
  type ChangeDesc,
  type EditorState,
  type Extension,
  Prec,
  type Range,
  RangeSet,
} from "@codemirror/state";
import {
  BlockWrapper,
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { linesBetween } from "../../../text/lines";
import type { Span } from "../../../text/literal";
import { compositionEnd } from "../../composition";
import { RIGHT_TO_LEFT } from "../../markdown/highlight";
import { type Alignment, type Table, tablesBetween } from "../../markdown/tables/find";
import { rowOf } from "../../markdown/tables/rows";
import { attentionField } from "../attention";
import { isFrozen } from "../composing";
import { haveSpotsChanged, type Spot, spotsIn } from "../spots";
import { type Box, boxesOf } from "./boxes";
import { tracksOf, type Widths, widened, widthsOfLong } from "./widths";

const HIDDEN = Decoration.replace({});
const OPEN = Decoration.line({ class: "page-open" });
const BARS = Decoration.mark({ class: "page-mark" });
const OWN_DIRECTION = Decoration.mark({ bidiIsolate: null } as object);
const EXCESS = Decoration.mark({
  class: "page-excess",
  attributes: { title: "The table has no column for this, so the preview and exports leave it out." },
});
const [HEADER, ROW, DASHES, CLOSED_DASHES] = ["row page-header", "row", "dashes", "dashes page-closed"].map(
  (name) => Decoration.line({ class: `page-${name}` }),
) as [Decoration, Decoration, Decoration, Decoration];

/**
 * It reaches just far enough to hold what is hidden at its edges. Inclusive marks would overlap where two cells meet,
 * which CodeMirror takes for a widget that goes on.
 * The first cell has no neighbour before it, and takes in what is typed there.
 */
function cellMark(column: number, alignment: Alignment): Decoration {
  const style = `grid-column:${column + 1};text-align:${alignment ?? "start"}`;
  const sides = { startSide: column ? HIDDEN.startSide - 1 : -1, endSide: HIDDEN.endSide + 1 };
  return Object.assign(Decoration.mark({ class: "page-cell", attributes: { style } }), sides);
}

/** As in the preview, the first letter decides which way the columns run. */
function isRightToLeft({ header }: Table): boolean {
  return RIGHT_TO_LEFT.test(/\p{L}/u.exec(header.line.text)?.[0] ?? "");
}

class Drawing {
  readonly wrappers: Range<BlockWrapper>[] = [];
  readonly cells: Range<Decoration>[] = [];
  readonly inner: Range<Decoration>[] = [];
  readonly isolates: Range<Decoration>[] = [];
  private readonly cursors: number[];
  private spots: Spot[] = [];

  constructor(private readonly state: EditorState) {
    this.cursors = state.field(attentionField).cursors;
  }

  table(table: Table, { from, to }: Span, widths: Widths | null): void {
    const alignments = table.alignments
      .map((side, column) => `--align-${column}:${side ?? "start"};`)
      .join("");
    const attributes = {
      class: "page-table",
      dir: isRightToLeft(table) ? "rtl" : "ltr",
      style:
        alignments +
        (widths ? `--tracks:${tracksOf(table, widths)}` : `--columns:${table.alignments.length}`),
    };
    this.wrappers.push(BlockWrapper.create({ tagName: "div", attributes }).range(from, to));
    const isOpen = this.cursors.some((cursor) => table.from <= cursor && cursor <= table.to);
    this.spots = spotsIn(this.state, { from, to }).filter(({ isBlock }) => !isBlock);
    for (const line of linesBetween(this.state.doc, from, to)) {
      if (line.from === table.dashes.line.from) this.dashes(table);
      else {
        this.inner.push((line.from === table.from ? HEADER : ROW).range(line.from));
        if (isOpen) this.inner.push(OPEN.range(line.from));
        for (const box of boxesOf(table, rowOf(line))) this.cell(box, table);
      }
    }
  }

  private dashes({ dashes: { line, from } }: Table): void {
    const isOpen =
      this.cursors.some((cursor) => line.from <= cursor && cursor <= line.to) ||
      this.spots.some((spot) => spot.from <= line.to && spot.to >= line.from);
    this.inner.push((isOpen ? DASHES : CLOSED_DASHES).range(line.from));
    if (!isOpen) this.inner.push(HIDDEN.range(from, line.to));
  }

  /** Bars and padding are hidden, but for those between the text and a cursor. */
  private cell({ from, to, text, column, excess, isLast }: Box, { alignments }: Table): void {
    if (from === to) return;
    this.cells.push(cellMark(column, alignments[column] ?? null).range(from, to));
    const own = this.cursors.filter((cursor) => (column ? from < cursor : from <= cursor) && cursor <= to);
    const shown = { from: Math.min(text.from, ...own), to: excess ? to : Math.max(text.to, ...own) };
    this.gap(from, shown.from);
    this.gap(shown.to, to);
    if (shown.from < text.from) this.inner.push(BARS.range(shown.from, text.from));
    if (excess) this.inner.push(EXCESS.range(text.to, to));
    else if (isLast && shown.to === to && to > text.to) this.inner.push(BARS.range(text.to, to));
    if (text.from < text.to) this.isolates.push(OWN_DIRECTION.range(text.from, text.to));
    // Even in code, where no other backslash escapes anything.
    for (const { index } of this.state.sliceDoc(text.from, text.to).matchAll(/\\\|/g)) {
      const at = text.from + index;
      if (!own.some((cursor) => at <= cursor && cursor <= at + 2)) this.gap(at, at + 1);
    }
  }

  private gap(from: number, to: number): void {
    const isMarked = (spot: Spot) => from <= spot.from && spot.to <= to && from < spot.to && spot.from < to;
    if (from < to) this.inner.push((this.spots.some(isMarked) ? BARS : HIDDEN).range(from, to));
  }
}

const tablesIn = ({ state, viewport }: EditorView) => tablesBetween(state, viewport.from, viewport.to);

class Grids {
  wrappers = RangeSet.empty as RangeSet<BlockWrapper>;
  cells: DecorationSet = Decoration.none;
  inner: DecorationSet = Decoration.none;
  isolates: DecorationSet = Decoration.none;
  private tables: Table[];
  /** Of the tables in sight, by where they start. */
  private widths = new Map<number, Widths | null>();
  /** Redrawing around text that an input method is composing would break it off, so that waits until it ends. */
  private isBehind = false;

  constructor(view: EditorView) {
    this.tables = tablesIn(view);
    this.draw(view);
  }

  update(update: ViewUpdate): void {
    const { view, state, startState, docChanged, viewportMoved, transactions } = update;
    if (docChanged) {
      const kept = transactions.every((each) => each.isUserEvent("input.type") || each.isUserEvent("delete"))
        ? [...this.widths]
        : [];
      this.widths = new Map(kept.map(([from, widths]) => [update.changes.mapPos(from), widths]));
    }
    const isComposed = transactions.some((transaction) => transaction.isUserEvent("input.type.compose"));
    if (
      isFrozen(state) ||
      (view.composing && (isComposed || (this.isBehind && !docChanged && !viewportMoved)))
    ) {
      if (!this.isBehind) void compositionEnd(view)?.then(() => view.dispatch({}));
      this.isBehind = true;
      this.map(update.changes);
      return;
    }
    const isStale = docChanged || update.viewportChanged || this.isBehind;
    const isMoved = state.field(attentionField) !== startState.field(attentionField);
    if (isStale) this.tables = tablesIn(view);
    this.isBehind = false;
    const isDue = isStale || isMoved || haveSpotsChanged(startState, state);
    if (isDue && (this.tables.length || this.wrappers.size)) this.draw(view);
  }

  private map(changes: ChangeDesc): void {
    this.wrappers = this.wrappers.map(changes);
    this.cells = this.cells.map(changes);
    this.inner = this.inner.map(changes);
    this.isolates = this.isolates.map(changes);
  }

  private draw({ state, viewport }: EditorView): void {
    const drawing = new Drawing(state);
    const before = this.widths;
    this.widths = new Map();
    for (const table of this.tables) {
      const [from, to] = [Math.max(table.from, viewport.from), Math.min(table.to, viewport.to)];
      const known = before.get(table.from);
      const least =
        known === null || known?.length === table.alignments.length ? known : widthsOfLong(state, table);
      const widths = least && widened(least, state, table, from, to);
      this.widths.set(table.from, widths);
      drawing.table(table, { from, to }, widths);
    }
    this.wrappers = BlockWrapper.set(drawing.wrappers);
    this.cells = Decoration.set(drawing.cells);
    this.inner = Decoration.set(drawing.inner, true);
    this.isolates = Decoration.set(drawing.isolates);
  }
}

export const grids: Extension = ViewPlugin.fromClass(Grids, {
  provide: (plugin) => [
    EditorView.blockWrappers.of((view) => view.plugin(plugin)?.wrappers ?? RangeSet.empty),
    Prec.highest(EditorView.decorations.of((view) => view.plugin(plugin)?.inner ?? Decoration.none)),
    // Outermost, so that no other mark cuts a cell in two.
    EditorView.outerDecorations.of((view) => view.plugin(plugin)?.cells ?? Decoration.none),
    EditorView.bidiIsolatedRanges.of((view) => view.plugin(plugin)?.isolates ?? Decoration.none),
  ],
});
