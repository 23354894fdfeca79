import type { EditorState } from "@codemirror/state";
import type { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import type { Span } from "../../text/literal";

/** What stands for a line's marks in the margin. */
export interface Marker {
  kind: "bullet" | "number" | "task" | "note";
  /** The bullet or number, a task's "x" or " ", or a footnote's label. */
  text: string;
  /** The indent of the block that it opens. */
  indent: number;
}

/** A line of the source, and its place among the lists, quotes and notes around it. Indents are in ems. */
export interface PageLine extends Span {
  /** Where its own text starts, after their marks and a heading's. */
  start: number;
  indent: number;
  markers: Marker[];
  bars: Array<{ indent: number; isCallout: boolean }>;
  classes: string[];
  /** Whether it carries on the paragraph of the line above. */
  continues: boolean;
  /** Of a heading, or 0. */
  level: number;
}

/** What a drawer draws on. All positions, those of syntax nodes too, are positions in the document. */
export interface Page {
  readonly state: EditorState;
  /** The piece of the document that is being drawn. Only a very long block reaches beyond it. */
  readonly piece: Span;
  /** The text that was parsed. */
  text(from: number, to: number): string;
  /** Those of the piece's lines that hold part of the range. */
  lines(range: Span): PageLine[];
  /** Any kind of decoration will do, block widgets and replaced line breaks included. An empty range is left out. */
  add(decoration: Decoration, from: number, to?: number): void;
  /** Takes a mark out of sight. */
  hide(from: number, to: number): void;
  /**
   * Whether the writer is at work in this range, its ends included, so that its marks should show. Ask this rather
   * than the selection: it holds still during a mouse drag or a composition.
   */
  isOpen(from: number, to: number): boolean;
  /**
   * Whether hiding this range would hide an agent's change or a match of Find. One that takes in more than the
   * `whole` of what is drawn can be seen anyway, and does not count.
   */
  isMarked(range: Span, whole?: Span): boolean;
  /** Whether this decoration started where the range does, when the piece was last drawn. */
  wasDrawn(decoration: Decoration, range: Span): boolean;
}

/**
 * Draws one node of the dialect's tree (text/dialect/tree.ts), and returns false to leave its children undrawn.
 * It is called again whenever the text of its outermost block changes, or the cursor moves in that block.
 */
export type Drawer = (node: SyntaxNode, page: Page) => unknown;

/** By node name. Several names, with spaces between them, share a drawer. */
export type Drawers = Record<string, Drawer>;
