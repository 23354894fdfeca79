import type { SyntaxNode, Tree } from "@lezer/common";
import { parser as commonMark } from "@lezer/markdown";
import type { Markup } from "../protocol/generated";
import { treeSyntax } from "./dialect/tree";
import type { Span } from "./literal";

const parser = commonMark.configure(treeSyntax);

const PAIRS: Record<string, Markup["kind"]> = {
  Emphasis: "emphasis",
  StrongEmphasis: "emphasis",
  Strikethrough: "emphasis",
  Highlight: "emphasis",
  InlineCode: "code",
  Autolink: "link",
  Link: "link",
  Image: "link",
  WikiLink: "link",
};
const SINGLES: Record<string, Markup["kind"]> = {
  Comment: "aside",
  CommentBlock: "aside",
  FootnoteReference: "aside",
  HeaderMark: "block",
  HorizontalRule: "block",
  LinkReference: "block",
  ListMark: "block",
  TaskMarker: "block",
  TableDelimiter: "block",
};
/** Nodes whose quote marks, capitals and spaces mean something to a machine. */
const VERBATIM = /Code|URL|Link[LTR]|HTML|Comment|Escape|Math|Wiki|Label|Colon|FootnoteR/;
/** More such text, which the parser takes for prose: template tags, attributes and MDX's imports. */
const UNPARSED = /\{[^{}]*\}|^[ \t]*import .*/gm;
const MARKED_BLOCK = /Block|Heading|ListItem|FencedCode|Rule|Colon/;
/** Nodes in which `*`, `_`, `[` and the like are not stray markup. */
const OPAQUE = /Code|Mark|Escape|URL|Link[LT]|HTML|Comment|Rule|Math|Label|FootnoteR/;
const TAG = /<(\/?)([a-zA-Z][\w-]*)(?:\s(?:[^<>"]|"[^"]*")*)?\/?>/g;

/** Where a pair's opening mark ends and its closing mark starts. A link's closing mark includes its address. */
function contentOf(node: SyntaxNode): [number, number] {
  const closing = PAIRS[node.name] === "link" ? node.getChildren("LinkMark")[1] : node.lastChild;
  return [(node.firstChild as SyntaxNode).to, (closing as SyntaxNode).from];
}

/** Gathers the markup that a quote may leave out. */
class Reader {
  readonly found: Markup[] = [];
  private readonly openTags = new Map<string, Markup>();

  constructor(private readonly text: string) {}

  read(node: SyntaxNode): void {
    const { name, from, to } = node;
    const [pair, single] = [PAIRS[name], SINGLES[name]];
    // The words of a wiki link without others are its address, so a quote has to show that it is one.
    if (name === "WikiLink" && !this.text.slice(from, to).includes("|")) return;
    if (pair) this.addPair(node, pair);
    else if (single) this.add(from, to, single);
    else if (name === "HTMLTag" || name === "HTMLBlock") this.addTags(from, to);
    else if (this.text[from] === "\\" && (name === "Escape" || name === "HardBreak"))
      this.add(from, from + 1, "escape");
  }

  private add(start: number, end: number, kind: Markup["kind"], partner: number | null = null) {
    const markup = { start, end, kind, partner };
    this.found.push(markup);
    return markup;
  }

  private addPair(node: SyntaxNode, kind: Markup["kind"]): void {
    const [from, to] = contentOf(node);
    this.add(to, node.to, kind, node.from);
    this.add(node.from, from, kind, to);
  }

  private addTags(from: number, to: number): void {
    for (const { 0: tag, 1: closes, 2: name = "", index } of this.text.slice(from, to).matchAll(TAG)) {
      const opening = closes ? this.openTags.get(name) : undefined;
      const added = this.add(from + index, from + index + tag.length, "tag", opening?.start);
      this.openTags.delete(name);
      if (opening) opening.partner = added.start;
      if (!closes) this.openTags.set(name, added);
    }
  }
}

/** How many characters of emphasis and links there are. */
export function countMarkupCharacters(text: string): number {
  return text.match(/[*_~[\]]/g)?.length ?? 0;
}

/** A piece of Markdown, parsed when first needed. It must begin at the start of a block. */
export class ParsedMarkdown {
  private parsed?: Tree;
  private masked?: string;

  constructor(readonly text: string) {}

  private get tree(): Tree {
    this.parsed ??= parser.parse(this.text);
    return this.parsed;
  }

  /** The markup that a quote may leave out, in order and without overlaps. */
  markup(): Markup[] {
    const reader = new Reader(this.text);
    this.tree.iterate({ enter: ({ node }) => reader.read(node) });
    let end = 0;
    return reader.found
      .sort((a, b) => a.start - b.start)
      .filter((piece) => {
        if (piece.start < end) return false;
        end = piece.end;
        return true;
      });
  }

  /** The text, with a null character for each one that is not prose. Line breaks stay. */
  prose(): string {
    if (this.masked !== undefined) return this.masked;
    const blank = (text: string) =>
      text.replace(/(\n[ \t>]*)|[^\n]+/g, (run, start) => start ?? "\0".repeat(run.length));
    let prose = "";
    this.tree.iterate({
      enter: ({ name, from, to }) => {
        if (!VERBATIM.test(name)) return true;
        prose += this.text.slice(prose.length, from) + blank(this.text.slice(from, to));
        return false;
      },
    });
    this.masked = (prose + this.text.slice(prose.length)).replace(UNPARSED, blank);
    return this.masked;
  }

  paragraphs(): Span[] {
    const found: Span[] = [];
    this.tree.iterate({
      enter: ({ name, from, to }) => {
        if (name === "Paragraph" || name === "Task") found.push({ from, to });
      },
    });
    return found;
  }

  markupCounts(): MarkupCounts {
    const marks = (from: number, to: number) => this.text.slice(from, to).match(/[*_`~[\]]/g)?.length ?? 0;
    const markupCounts = { strays: marks(0, this.text.length), coded: 0, pairs: 0, blocks: 0 };
    this.tree.iterate({
      enter: ({ name, from, to }) => {
        if (name in PAIRS) markupCounts.pairs++;
        if (name === "InlineCode") markupCounts.coded += countMarkupCharacters(this.text.slice(from, to));
        if (MARKED_BLOCK.test(name)) markupCounts.blocks++;
        if (!OPAQUE.test(name)) return true;
        markupCounts.strays -= marks(from, to);
        return false;
      },
    });
    return markupCounts;
  }
}

export interface MarkupCounts {
  /** Characters of inline markup that a reader would see, since they pair with nothing. */
  strays: number;
  /** Such characters that a reader would see because they are in a code span. */
  coded: number;
  pairs: number;
  /** The number of blocks that are not plain paragraphs. */
  blocks: number;
}
