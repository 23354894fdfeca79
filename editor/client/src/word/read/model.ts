// A Word document's content, with its tracked changes undecided and its styles worked out.

export interface Formats {
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  highlight?: boolean;
  hidden?: boolean;
  height?: "sup" | "sub";
  /** A typewriter's font means code, unless the whole text has it. */
  code?: "style" | "font" | false;
}

/** The authors who inserted and deleted something. */
export interface Tracking {
  insertedBy?: string;
  deletedBy?: string;
}

/** What some properties were before an author changed them. */
export interface Former<Properties> {
  author: string;
  was: Properties;
}

export type Content =
  | { kind: "text"; text: string }
  | { kind: "break" }
  | { kind: "rule" }
  | { kind: "note"; id: string }
  | { kind: "picture"; source: string; isExternal: boolean; description: string; title: string }
  | { kind: "formula"; tex: (accepts: Accepts) => string; isDisplayed: boolean }
  /** Takes no room: a bookmark's or a comment's start or end. */
  | { kind: "place"; name: string };

export type Piece = Content & {
  formats: Formats;
  former?: Former<Formats>;
  tracking: Tracking;
  /** An address, or `#` and a bookmark's name. */
  link?: Link;
};

export interface Link {
  address: string;
  title?: string;
}

export interface Layout {
  role: "text" | "code" | "quote" | "contents";
  /** Its style's name, in lower case. */
  style: string;
  /** From 1. */
  heading?: number;
  list?: { id: string; level: number };
  /** In twentieths of a point. */
  indent: number;
  styleIndent: number;
  hanging: number;
  /** An item that has space below it, unlike most. */
  isSpaced?: boolean;
  /** Its style has a typewriter's font. */
  isTypewritten: boolean;
  keepsWithNext?: boolean;
  /** A line parts it from a neighbour in the same style. */
  isBoxed?: boolean;
  alignment?: "center" | "right";
  hasRule?: boolean;
  /** It holds only the large first letter of the next paragraph. */
  isDropCap?: boolean;
}

export interface Paragraph {
  kind: "paragraph";
  layout: Layout;
  former?: Former<Layout>;
  pieces: Piece[];
  /** That of the mark at its end. Without the mark it is one with the next paragraph. */
  tracking: Tracking;
}

export interface Cell {
  blocks: Block[];
  columns: number;
  tracking: Tracking;
}

export interface Table {
  kind: "table";
  /** It differs between versions. */
  isTracked?: boolean;
  indent: number;
  rows: Array<{ cells: Cell[]; tracking: Tracking }>;
}

export type Block = Paragraph | Table;

/** Says whose changes a version of the text has. */
export type Accepts = (author: string) => boolean;

export const UNTRACKED: Tracking = {};
export const PLAIN: Formats = {};

export const isPresent = ({ insertedBy, deletedBy }: Tracking, accepts: Accepts) =>
  (insertedBy === undefined || accepts(insertedBy)) && (deletedBy === undefined || !accepts(deletedBy));

export const isBlank = (piece: Piece) =>
  piece.kind === "place" || piece.kind === "break" || (piece.kind === "text" && !piece.text.trim());

export const BOOKMARK_START = "bookmark start ";

export const bookmarkStartedBy = (piece: Piece) =>
  piece.kind === "place" && piece.name.startsWith(BOOKMARK_START)
    ? piece.name.slice(BOOKMARK_START.length)
    : undefined;

/** With those in tables. */
export function paragraphsIn(blocks: Block[]): Paragraph[] {
  return blocks.flatMap((block) =>
    block.kind === "paragraph"
      ? block
      : block.rows.flatMap(({ cells }) => cells.flatMap((cell) => paragraphsIn(cell.blocks))),
  );
}

/** What Markdown has no way to say. */
export type Loss =
  | "parts"
  | "pageNumbers"
  | "headers"
  | "charts"
  | "smartArt"
  | "objects"
  | "shapes"
  | "pictures"
  | "linkedPictures"
  | "cropping"
  | "links"
  | "innerLinks"
  | "mergedCells"
  | "nestedTables"
  | "textBoxes"
  | "underline"
  | "colour"
  | "listNumbers"
  | "headingNumbers"
  | "symbols"
  | "insertedFiles";

/** Sentinels for places use two of these, and the others mean nothing in a text. */
export const cleaned = (text: string) =>
  /[^ -~\xa0-\ud7ff]/.test(text) ? text.replace(/[^\P{Cc}\t\n]|[\ufdd0\ufdd1]/gu, "").toWellFormed() : text;
