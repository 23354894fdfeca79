import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { reader } from "../../text/dialect";
import type { Span } from "../../text/literal";
import type { Drawer, Drawers, Page } from "./drawer";
import { drawMarks, NOT_PROSE, SOURCE, showsSource } from "./marks";
import { drawPair } from "./pairs";
import { RenderedWidget } from "./rendered";
import { TextWidget } from "./widgets";

/** The tags that are drawn as what they mean, without their attributes. Any other shows as source. */
const PLAIN_TAG = /^<(b|cite|code|del|em|i|kbd|mark|s|samp|small|span|strong|sub|sup|u|var)(?:\s[^<>]*)?>$/i;

function drawHint(whole: Span, words: Span, page: Page): void {
  const attributes = {
    "data-opening": page.text(whole.from, words.from),
    "data-closing": page.text(words.to, whole.to),
  };
  page.add(Decoration.mark({ class: "page-hinted", attributes }), words.from, words.to);
}

function span(tagName: string, attributes?: Record<string, string>): Drawer {
  const style = Decoration.mark({ tagName, attributes });
  return (node, page) => {
    const words = { from: node.firstChild?.to ?? node.from, to: node.lastChild?.from ?? node.to };
    page.add(style, node.from, node.to);
    if (drawPair(node, words, page) === "hinted") drawHint(node, words, page);
  };
}

function rendered(node: SyntaxNode, page: Page): false {
  const { from, to } = node;
  if (showsSource(node, page)) page.add(SOURCE, from, to);
  else {
    // A formula that runs over a line break would take in the marks of its quote.
    const source = page
      .lines(node)
      .map((line) => page.text(Math.max(from, line.start), Math.min(to, line.to)));
    page.add(
      Decoration.replace({ widget: new RenderedWidget(page.state, source.join(" "), "inline") }),
      from,
      to,
    );
  }
  return false;
}

function closingTagOf(opening: SyntaxNode, name: string, page: Page): SyntaxNode | null {
  let next = opening.nextSibling;
  while (next && !(next.name === "HTMLTag" && page.text(next.from, next.to).toLowerCase() === `</${name}>`))
    next = next.nextSibling;
  return next;
}

/** The closing tags that their opening ones have drawn. */
const drawnTags = new WeakMap<Page, number[]>();

function tag(node: SyntaxNode, page: Page): unknown {
  const text = page.text(node.from, node.to);
  const drawn = drawnTags.get(page) ?? [];
  if (drawn.includes(node.from)) return;
  if (/^<(?:img|br)\b/i.test(text)) return rendered(node, page);
  const tagName = PLAIN_TAG.exec(text)?.[1]?.toLowerCase();
  const closing = tagName && closingTagOf(node, tagName, page);
  if (!closing) return page.add(SOURCE, node.from, node.to);
  drawnTags.set(page, [...drawn, closing.from]);
  page.add(Decoration.mark({ tagName }), node.to, closing.from);
  return drawPair({ from: node.from, to: closing.to }, { from: node.to, to: closing.from }, page, SOURCE);
}

export const inline: Drawers = {
  Emphasis: span("em"),
  StrongEmphasis: span("strong"),
  Strikethrough: span("s"),
  Highlight: span("mark"),
  InlineCode: span("code", NOT_PROSE),
  Escape: (node, page) => drawPair(node, { from: node.from + 1, to: node.to }, page),
  HardBreak(node, page) {
    const mark = { from: node.from, to: node.to - 1 };
    drawMarks(mark, [mark], page);
  },
  Entity(node, page) {
    const widget = new TextWidget(reader.utils.unescapeAll(page.text(node.from, node.to)));
    page.add(showsSource(node, page) ? SOURCE : Decoration.replace({ widget }), node.from, node.to);
  },
  "Maths EmojiCode": rendered,
  HTMLTag: tag,
  "Comment ProcessingInstruction": ({ from, to }, page) => page.add(SOURCE, from, to),
};
