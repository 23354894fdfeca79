// Links, pictures and citations of footnotes.
import { Decoration, WidgetType } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { pictureType } from "../../links/address";
import { spanAt } from "../../text/dialect/spans";
import type { Span } from "../../text/literal";
import { attentionField } from "./attention";
import type { Drawers, Page } from "./drawer";
import { footnote, linkDefinition } from "./facts";
import { NOT_PROSE, SOURCE, showsSource, styleLines } from "./marks";
import { drawPair } from "./pairs";
import { RenderedWidget } from "./rendered";
import { element, TextWidget } from "./widgets";

/** Longer than any address that a person would read or edit. */
const EMBEDDED_DATA = /(?<=;base64,)[\w+/=]{200,}/;
const LONGEST_TITLE = 300;

class CitationWidget extends WidgetType {
  constructor(
    private readonly label: string,
    private readonly note: { number: number; text: string },
  ) {
    super();
  }

  override eq({ label, note }: CitationWidget): boolean {
    return label === this.label && note.number === this.note.number && note.text === this.note.text;
  }

  toDOM(): HTMLElement {
    const [raised, link] = [element("", "", "sup"), element("citation", String(this.note.number), "a")];
    link.title = this.note.text.slice(0, LONGEST_TITLE);
    link.dataset.note = this.label;
    raised.append(link);
    return raised;
  }
}

function drawLink(node: Span, words: Span, address: string, page: Page, attributes = {}): void {
  const title = address.slice(0, LONGEST_TITLE);
  // For the card that shows the address.
  const link = { address: title, before: words.from - node.from, after: node.to - words.to };
  page.add(
    Decoration.mark({ tagName: "a", class: "md-link", attributes: { title, ...attributes }, link }),
    words.from,
    words.to,
  );
  drawPair(node, words, page, SOURCE);
}

/** Null for text in brackets that nothing defines. `line` is the definition that it needs, if any. */
function partsOf(node: SyntaxNode, page: Page): { words: Span; address: string; line?: string } | null {
  const [opening, closing, parenthesis] = node.getChildren("LinkMark");
  if (!opening || !closing) return null;
  const words = { from: opening.to, to: closing.from };
  const url = node.getChildren("URL").find(({ from }) => from > closing.from);
  if (parenthesis) return { words, address: url ? page.text(url.from, url.to) : "" };
  const label = node.getChild("LinkLabel");
  const name = (label && page.text(label.from + 1, label.to - 1)) || page.text(words.from, words.to);
  const definition = linkDefinition(page.state.doc, name);
  return definition ? { words, ...definition } : null;
}

/** The picture stays where it is, and its source opens after it. */
function drawPicture(node: SyntaxNode, page: Page, definition = ""): false {
  const { from, to } = node;
  const source = page.text(from, to);
  const isAlone =
    node.parent?.name === "Paragraph" && node.parent.from === from && !page.text(to, node.parent.to).trim();
  const widget = new RenderedWidget(page.state, `${source}\n\n${definition}`, isAlone ? "picture" : "inline");
  if (isAlone) styleLines(node, page, "page-with-picture");
  if (!showsSource(node, page)) {
    page.add(Decoration.replace({ widget }), from, to);
    return false;
  }
  page.add(Decoration.widget({ widget, side: -1 }), from);
  page.add(SOURCE, from, to);
  const data = EMBEDDED_DATA.exec(source);
  const [start, end] = [from + (data?.index ?? 0), from + (data ? data.index + data[0].length : 0)];
  if (!page.isOpen(start + 1, end - 1))
    page.add(Decoration.replace({ widget: new TextWidget("…") }), start, end);
  return false;
}

const isInLink = (node: SyntaxNode) => /^(?:Link|Autolink)$/.test(node.parent?.name ?? "");

export const links: Drawers = {
  Link(node, page) {
    const parts = partsOf(node, page);
    if (parts) drawLink(node, parts.words, parts.address, page);
  },
  Image(node, page) {
    const parts = partsOf(node, page);
    return !parts || drawPicture(node, page, parts.line);
  },
  Autolink(node, page) {
    const words = { from: node.from + 1, to: node.to - 1 };
    drawLink(node, words, page.text(words.from, words.to), page, NOT_PROSE);
  },
  URL: (node, page) => isInLink(node) || drawLink(node, node, page.text(node.from, node.to), page, NOT_PROSE),
  WikiLink(node, page) {
    const { info: target = "", markup } = spanAt(page.text(node.from, node.to), 0) ?? {};
    if (markup && pictureType(target.split("#")[0] as string)) return drawPicture(node, page);
    const words = { from: node.firstChild?.to ?? node.from, to: node.to - 2 };
    // As in the preview, "#" before a heading of this page and the name of a paragraph are no part of the words.
    if (page.text(words.from, words.to) === target) {
      words.to -= /(?<=.)#\^[^#]*$/.exec(target)?.[0].length ?? 0;
      if (/^#./.test(target)) words.from++;
    }
    return drawLink(node, words, target, page);
  },
  FootnoteReference(node, page) {
    const label = page.text(node.from + 2, node.to - 1);
    // A click at the end of a sentence lands beside its citation, and is not meant for it.
    const edge = Number(page.state.field(attentionField).byPointer);
    const isOpen = page.isOpen(node.from + edge, node.to - edge) || page.isMarked(node);
    const note = !isOpen && footnote(page.state.doc, label);
    page.add(
      note ? Decoration.replace({ widget: new CitationWidget(label, note) }) : SOURCE,
      node.from,
      node.to,
    );
  },
};
