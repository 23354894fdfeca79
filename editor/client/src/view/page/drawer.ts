import type { EditorState } from "@codemirror/state";
import type { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";

/** What a drawer draws on. All positions, those of syntax nodes too, are positions in the document. */
export interface Page {
  readonly state: EditorState;
  /** Any kind of decoration will do, block widgets and replaced line breaks included. */
  add(decoration: Decoration, from: number, to?: number): void;
  /** Takes a mark out of sight. */
  hide(from: number, to: number): void;
  /**
   * Whether the writer is at work in this range, its ends included, so that its marks should show. Ask this rather
   * than the selection: it holds still during a mouse drag or a composition.
   */
  isOpen(from: number, to: number): boolean;
}

/**
 * Draws one node of the dialect's tree (text/dialect/tree.ts), and returns false to leave its children undrawn.
 * It is called again whenever the text of its outermost block changes, or the cursor moves in that block.
 */
export type Drawer = (node: SyntaxNode, page: Page) => unknown;

/** By node name. Several names, with spaces between them, share a drawer. */
export type Drawers = Record<string, Drawer>;
