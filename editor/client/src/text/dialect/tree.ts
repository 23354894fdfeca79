// The dialect as a Lezer syntax tree, for code that needs the position of every mark: the highlighter, the formatting
// commands and quotes. markdown-it gives no positions within a line. The rules here don't define the dialect a second
// time: they ask the markdown-it rules where its blocks and spans are.
import {
  type BlockContext,
  parser as commonMark,
  type DelimiterType,
  GFM,
  type InlineContext,
  type Line,
  type MarkdownConfig,
} from "@lezer/markdown";
import { CALLOUT_LABEL } from "./callouts";
import { NOTE_LABEL } from "./indented-blocks";
import { reader } from "./index";
import { type BlockType, type Place, placesOf } from "./places";
import { INDENT } from "./rules";
import { type Span, spanAt } from "./spans";

const BLOCKS: Partial<Record<BlockType, string>> = {
  rule: "HorizontalRule",
  html: "HTMLBlock",
  formula: "MathsBlock",
  comment: "CommentBlock",
  colons: "ColonFence",
  note: "Footnote",
  admonition: "Admonition",
};
const SPANS: Record<Span["type"], string> = {
  maths: "Maths",
  comment: "Comment",
  emoji: "EmojiCode",
  note_reference: "FootnoteReference",
  wiki_link: "WikiLink",
};

/** For each parse, the blocks that it has yet to reach, by where their first line starts. */
const pendingBlocks = new WeakMap<object, Map<number, Place[]>>();

function pendingOnLine(context: BlockContext): Place[] {
  return pendingBlocks.get(context)?.get(context.lineStart) ?? [];
}

function block(context: BlockContext, line: Line): boolean | null {
  const place = pendingOnLine(context).shift();
  if (!place) return false;
  const from = context.lineStart + line.pos;
  const text = line.text.slice(line.pos);
  const name = text.startsWith("<!--") ? "CommentBlock" : (BLOCKS[place.type] as string);
  if (place.type === "note" || place.type === "admonition") {
    const label = NOTE_LABEL.exec(text)?.[0] ?? text;
    context.startComposite(name, line.pos);
    context.addElement(context.elt("BlockLabel", from, from + label.trimEnd().length));
    line.moveBase(line.pos + label.length);
    return null;
  }
  const quoteMarks = [];
  while (context.nextLine() && context.lineStart <= place.to) quoteMarks.push(...line.markers);
  context.addElement(context.elt(name, from, place.to, quoteMarks));
  return true;
}

function holdsIndented(_context: BlockContext, line: Line): boolean {
  if (line.next >= 0 && line.indent < line.baseIndent + INDENT) return false;
  line.moveBaseColumn(line.baseIndent + INDENT);
  return true;
}

function span(context: InlineContext, _next: number, from: number): number {
  const { text, offset } = context;
  const label = from === offset && CALLOUT_LABEL.exec(text)?.[0];
  if (label) return context.addElement(context.elt("BlockLabel", from, from + label.length));
  const found = spanAt(text, from - offset);
  if (!found) return -1;
  const to = offset + found.end;
  if (found.type !== "wiki_link") return context.addElement(context.elt(SPANS[found.type], from, to));
  // In `[[target|words]]`, the target counts as part of the opening mark.
  const words = to - 2 - (found.content as string).length;
  const marks = [context.elt("LinkMark", from, words), context.elt("LinkMark", to - 2, to)];
  return context.addElement(context.elt(SPANS.wiki_link, from, to, marks));
}

/** Lezer pairs emphasis by delimiter types that it does not export, so each is read off a trial parse. */
function delimiterTypeOf(mark: string): DelimiterType {
  let type: DelimiterType | undefined;
  const parse = (context: InlineContext) => {
    type = context.getDelimiterAt(0)?.type;
    return -1;
  };
  commonMark.configure({ parseInline: [{ name: "Trial", parse }] }).parseInline(`${mark}x`, 0);
  return type as DelimiterType;
}

const DELIMITERS: Record<string, DelimiterType> = {
  "*": delimiterTypeOf("*"),
  _: delimiterTypeOf("_"),
  "~": { resolve: "Strikethrough", mark: "StrikethroughMark" },
  "=": { resolve: "Highlight", mark: "HighlightMark" },
};

/** Whether marks can open or close depends on their neighbours, which the dialect judges. */
function delimiter(context: InlineContext, next: number, from: number): number {
  const mark = String.fromCharCode(next);
  const type = DELIMITERS[mark];
  if (!type) return -1;
  const state = new reader.inline.State(context.text, reader, {}, []);
  const { can_open, can_close, length } = state.scanDelims(from - context.offset, mark !== "_");
  if ((mark === "~" || mark === "=") && length !== 2) return -1;
  return context.addDelimiter(type, from, from + length, can_open, can_close);
}

const additions: MarkdownConfig = {
  remove: ["HTMLBlock", "Emphasis", "Strikethrough"],
  defineNodes: [
    ...["MathsBlock", "ColonFence"].map((name) => ({ name, block: true })),
    ...["Footnote", "Admonition"].map((name) => ({ name, block: true, composite: holdsIndented })),
    ...["BlockLabel", "Maths", "EmojiCode", "FootnoteReference", "WikiLink", "Highlight", "HighlightMark"],
  ],
  parseBlock: [
    {
      name: "Dialect",
      parse: block,
      endLeaf: (context) => pendingOnLine(context).length > 0,
      after: "OrderedList",
    },
  ],
  parseInline: [
    { name: "Span", parse: span, before: "Escape" },
    { name: "Delimiter", parse: delimiter, before: "HardBreak" },
  ],
  wrap(parse, input) {
    const places = placesOf(input.read(0, input.length)).filter(({ type }) => type in BLOCKS);
    pendingBlocks.set(
      parse,
      Map.groupBy(places, ({ from }) => from),
    );
    return parse;
  },
};

/** For `configure` of a CommonMark parser, which must then be given whole texts, without front matter. */
export const treeSyntax = [GFM, additions];
