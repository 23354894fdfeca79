import type { Token } from "markdown-it";
import { openAfter } from "./colon-fences";
import { reader } from "./index";

const TYPES = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  list_item_open: "item",
  blockquote_open: "quote",
  table_open: "table",
  fence: "fence",
  code_block: "code",
  html_block: "html",
  reference_definition: "definition",
  hr: "rule",
  formula_open: "formula",
  comment: "comment",
  comment_open: "comment",
  note_open: "note",
  admonition_open: "admonition",
  colons_start: "colons",
  colons_end: "colons",
} as const;

export type BlockType = (typeof TYPES)[keyof typeof TYPES];

/** The position of a block. A list has no entry, but each of its items does, and so does each `:::` line. */
export interface Place {
  type: BlockType;
  /** The start of its first line. */
  from: number;
  /** The end of its last line. */
  to: number;
  /** How many items, quotes, footnotes and admonitions it is in. */
  depth: number;
  /** How many `:::` blocks are open where it starts. */
  fenced: number;
  /** Of a heading: 1 to 6. */
  level: number;
  /** Of an item: its bullet, or what follows its number. Of a paragraph: `|` if it is rows without a header. */
  marker: string;
}

type Found = Pick<Token, "tag" | "map" | "markup"> & Pick<Place, "type" | "depth" | "fenced">;

const DISCARDED_TOKEN = {} as Token;
const CONTAINERS = /^(?:list_item|blockquote|note|admonition)_/;

/**
 * A parser state that records only where blocks are. It skips making tokens and copying text, which is most of the
 * work.
 */
class PlacesOnly extends reader.block.State {
  readonly found: Found[] = [];
  private depth = 0;
  private fenced = 0;

  /**
   * The base class finds lines by reading every character, which is slow on an embedded image. So it is given only
   * the start of each line, and the real offsets are filled in afterwards.
   */
  constructor(text: string) {
    const lines = text.split("\n");
    super(lines.map((line) => line.slice(0, line.search(/[^ \t]|$/) + 1)).join("\n"), reader, {}, []);
    this.src = text;
    let start = 0;
    for (let line = 0; line < this.lineMax; line++) {
      this.bMarks[line] = start;
      this.eMarks[line] = start + (lines[line] as string).length;
      start += (lines[line] as string).length + 1;
    }
    this.bMarks[this.lineMax] = this.eMarks[this.lineMax] = text.length;
  }

  override getLines(): string {
    return "";
  }

  override push(name: string, tag: string, nesting: number): Token {
    const { depth, fenced } = this;
    this.level += nesting;
    if (nesting && tag !== "p" && CONTAINERS.test(name)) this.depth += nesting;
    if (!(name in TYPES)) return DISCARDED_TOKEN;
    this.fenced = openAfter(fenced, name);
    const token = { type: TYPES[name as keyof typeof TYPES], tag, depth, fenced, map: null, markup: "" };
    this.found.push(token);
    return token as unknown as Token;
  }
}

/** Every block of a text without front matter, in order, each before those inside it. */
export function placesOf(text: string): Place[] {
  const state = new PlacesOnly(text);
  reader.block.tokenize(state, 0, state.lineMax);
  return state.found.map(({ type, map, depth, fenced, tag, markup }) => {
    const [first, end] = map as [number, number];
    const [from, to] = [state.bMarks[first] as number, state.eMarks[end - 1] as number];
    return { type, from, to, depth, fenced, level: type === "heading" ? Number(tag[1]) : 0, marker: markup };
  });
}
