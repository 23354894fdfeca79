import MarkdownIt, { type Token } from "markdown-it";

/** A top-level CommonMark block. Each item of a list is one. */
export interface Block {
  type: "heading" | "paragraph" | "item" | "quote" | "fence" | "code" | "html" | "definition" | "rule";
  from: number;
  /** The end of its last line. */
  to: number;
  /** Of a heading: 1 to 6. */
  level: number;
  /** Of an item: its bullet, or what follows its number. */
  marker: string;
}

export interface Heading {
  /** Its source text, without hash marks or underline. */
  heading: string;
  level: number;
  from: number;
  to: number;
}

const TYPES: Record<string, Block["type"]> = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  list_item_open: "item",
  blockquote_open: "quote",
  fence: "fence",
  code_block: "code",
  html_block: "html",
  reference_definition: "definition",
  hr: "rule",
};

// Past its nesting limit the parser skips the rest of the text, and the preset's is ten lists deep.
const parser = new MarkdownIt("commonmark", { maxNesting: 1000 });
parser.validateLink = () => true;
parser.normalizeLink = (address) => address;

class PlacesOnly extends parser.block.State {
  /** Copying out each block's text is much of the parser's work, and only their places are wanted. */
  override getLines(): string {
    return "";
  }
}

export function blocksOf(text: string): Block[] {
  const tokens: Token[] = [];
  const state = new PlacesOnly(text, parser, {}, tokens);
  parser.block.tokenize(state, 0, state.lineMax);
  const blocks: Block[] = [];
  for (const { type: name, map, level: depth, tag, markup } of tokens) {
    const type = TYPES[name];
    if (!type || !map || depth !== (type === "item" ? 1 : 0)) continue;
    const [from, to] = [state.bMarks[map[0]] as number, state.eMarks[map[1] - 1] as number];
    blocks.push({ type, from, to, level: type === "heading" ? Number(tag[1]) : 0, marker: markup });
  }
  return blocks;
}

/** The text of a heading, from its source. That of an underlined one can have several lines. */
export function headingText(source: string): string {
  const lines = source.split("\n").map((line) => line.trim());
  if (lines.length > 1) return lines.slice(0, -1).join(" ");
  return source
    .trim()
    .replace(/^#+/, "")
    .replace(/[ \t]#+$/, "")
    .trim();
}

export function headingsOf(text: string, blocks = blocksOf(text)): Heading[] {
  return blocks
    .filter(({ type }) => type === "heading")
    .map(({ from, to, level }) => ({ heading: headingText(text.slice(from, to)), level, from, to }));
}

function plainText({ type, content, children }: Token): string {
  if (children) return children.map(plainText).join("");
  return type === "html_inline" ? "" : content;
}

/** A heading as it reads, without inline markup. */
export function plainHeading(heading: string): string {
  if (!/[*_`~[<&\\]/.test(heading)) return heading;
  // Definitions are out of sight here, and strikethrough is not CommonMark.
  const source = heading.replace(/\[([^[\]]*)\]\[[^[\]]*\]/g, "$1").replace(/~~([^~]+)~~/g, "$1");
  return parser.parseInline(source, {}).map(plainText).join("").trim();
}
