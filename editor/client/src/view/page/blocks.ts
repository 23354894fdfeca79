// Headings, rules and the titles of callouts. lines.ts and prefixes.ts see to lists and quotes.
import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { CALLOUT_LABEL, defaultTitle } from "../../text/dialect/callouts";
import { meaningOf } from "../../text/dialect/colon-fences";
import { withoutAttributes } from "../../text/dialect/heading-attributes";
import { admonitionOf } from "../../text/dialect/indented-blocks";
import type { Span } from "../../text/literal";
import type { Drawers, Page } from "./drawer";
import { drawMarks, MARK, showsSource, styleLines } from "./marks";
import { TextWidget } from "./widgets";

/** Closing hashes and `{#attributes}`. */
function heading(node: SyntaxNode, page: Page): void {
  const [, closing] = node.getChildren("HeaderMark");
  const words = withoutAttributes(page.text(node.from, closing?.from ?? node.to).trimEnd());
  const from = Math.max(node.from + words.length, page.lines(node)[0]?.start ?? 0);
  if (page.text(from, node.to).trim()) drawMarks(node, [{ from, to: node.to }], page);
}

function underlinedHeading(node: SyntaxNode, page: Page): void {
  const lines = page.lines(node);
  const underline = lines.at(-1);
  // A dash that has just been typed under a paragraph is more likely the start of a list.
  if (
    !underline ||
    (page.text(underline.start, underline.to).trim() === "-" && page.isOpen(underline.from, underline.to))
  )
    return;
  styleLines({ from: node.from, to: underline.from - 1 }, page, `h${node.name.at(-1)}`);
  drawMarks(node, [{ from: underline.from - 1, to: underline.to }], page);
}

/** Draws `title` in place of the label that asks for it. */
function drawTitle(label: Span, title: string, page: Page, whole = label): void {
  styleLines(label, page, "alert-title");
  if (showsSource(whole, page, [label])) page.add(MARK, label.from, label.to);
  else page.add(Decoration.replace({ widget: new TextWidget(title) }), label.from, label.to);
}

function label(node: SyntaxNode, page: Page): void {
  const text = page.text(node.from, node.to);
  const [line] = page.lines(node);
  const name = CALLOUT_LABEL.exec(text)?.[1];
  if (node.parent?.name === "Admonition") drawTitle(node, admonitionOf(text)?.title ?? "", page);
  if (!line || !name || node.parent?.parent?.name !== "Blockquote") return;
  const own = page.text(node.to, line.to).trimStart();
  drawTitle({ from: node.from, to: line.to - own.length }, own ? "" : defaultTitle(name), page, line);
}

export const blocks: Drawers = {
  "ATXHeading1 ATXHeading2 ATXHeading3 ATXHeading4 ATXHeading5 ATXHeading6": heading,
  "SetextHeading1 SetextHeading2": underlinedHeading,
  HorizontalRule(node, page) {
    styleLines(node, page, drawMarks(node, [node], page) ? "page-rule" : "page-rule page-closed");
  },
  BlockLabel: label,
  ColonFence(node, page) {
    const { title } = meaningOf(page.text(node.from, node.to));
    if (title) drawTitle(node, title, page);
    else if (!drawMarks(node, [node], page)) styleLines(node, page, "page-gap");
  },
};
