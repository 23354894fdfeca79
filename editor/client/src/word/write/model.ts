// A document as Word sees it: a flat run of paragraphs and tables. Lengths are in twips, twentieths of a point.

export interface Revision {
  kind: "ins" | "del";
  author: string;
}

/** An address as it was written, or the target of a wiki link. */
export interface Target {
  address: string;
  isWiki: boolean;
}

export interface Format {
  bold?: true;
  italic?: true;
  strike?: true;
  underline?: true;
  highlight?: true;
  code?: true;
  script?: "superscript" | "subscript";
  link?: Target & { title: string };
}

export type PictureSource = ({ kind: "picture" } & Target) | { kind: "diagram"; source: string };

export interface Note {
  blocks: Block[];
  /** The same note before the tracked changes. */
  former?: Note;
}

export type Content =
  | { kind: "text"; text: string }
  | { kind: "break" }
  /** Only while paragraphs are being compared. */
  | { kind: "paragraph-mark" }
  | { kind: "task"; isDone: boolean }
  | { kind: "picture"; source: PictureSource; alt: string; title: string; width: string; height: string }
  | { kind: "maths"; tex: string; isDisplayed: boolean; firstNumber: number }
  | { kind: "note"; note: Note }
  | { kind: "note-again"; note: Note }
  | { kind: "thread-start"; thread: number }
  | { kind: "thread-end"; thread: number };

/** `at` is where it starts in the Markdown. */
export type Inline = Content & { format: Format; at: number; revision?: Revision };

export interface List {
  /** Word's name for how its items are marked, or "task". */
  marks: string;
  start: number;
  level: number;
}

export interface Look {
  style: string;
  indent: number;
  align?: string;
  direction?: string;
}

export interface Paragraph {
  kind: "paragraph";
  look: Look;
  /** The list in which it starts an item. */
  list?: List;
  /** It is in a list that has no space between its items. */
  isTight?: boolean;
  /** Of a callout, whose text it stays with. */
  isTitle?: boolean;
  /** Of a block of code. */
  language?: string;
  inlines: Inline[];
  /** The IDs by which links lead here. */
  anchors: string[];
  at: number;
  /** Of the mark that ends it. */
  revision?: Revision;
}

export interface Cell {
  blocks: Block[];
  columns: number;
  /** Of a cell that spans rows: its first part, or a further one. */
  merge?: "restart" | "continue";
}

export interface Row {
  cells: Cell[];
  isHeader: boolean;
  at: number;
  revision?: Revision;
}

export interface Table {
  kind: "table";
  rows: Row[];
  indent: number;
  direction?: string;
}

export type Block = Paragraph | Table;

/** Word has nine. */
export const DEEPEST_LEVEL = 8;
export const LIST_INDENT = 720;
export const QUOTE_INDENT = 360;
export const PLAIN: Format = {};

export const isCounted = ({ marks }: List) => marks !== "bullet" && marks !== "task";

export function emptyParagraph(look: Look, at: number): Paragraph {
  return { kind: "paragraph", look, inlines: [], anchors: [], at };
}

/** Those in tables too, but not those in notes. */
export function paragraphsIn(blocks: Block[]): Paragraph[] {
  return blocks.flatMap((block) =>
    block.kind === "paragraph"
      ? block
      : block.rows.flatMap(({ cells }) => cells.flatMap((cell) => paragraphsIn(cell.blocks))),
  );
}

/** The paragraphs of the text, and then those of each note. */
export function storiesIn(blocks: Block[]): Paragraph[][] {
  const text = paragraphsIn(blocks);
  const notes = text.flatMap(({ inlines }) => inlines.filter((inline) => inline.kind === "note"));
  return [text, ...notes.map(({ note }) => paragraphsIn(note.blocks))];
}

export function textOf(blocks: Block[]): string {
  const words = ({ inlines }: Paragraph) => inlines.map((each) => (each.kind === "text" ? each.text : " "));
  return paragraphsIn(blocks)
    .map((paragraph) => words(paragraph).join(""))
    .join("\n");
}
