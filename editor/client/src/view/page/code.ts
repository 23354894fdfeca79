// Code stays lines of text in a box. Fenced maths and diagrams are figures.
import { Decoration } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { countBelow } from "../../base/sorted";
import { embedOf } from "../../preview/markdown/embed";
import { blockTokens, lineStarts } from "../../preview/markdown/syntax";
import type { Embed } from "../../preview/types";
import type { Drawers, Page, PageLine } from "./drawer";
import { coloured } from "./embeds";
import { drawBox, drawFigure, textOf } from "./figures";
import { drawMarks } from "./marks";

const WAITING = Decoration.line({ isWaiting: true });
const HTML_PART = /<span class="([^"]*)">|(<\/span>)|&[^;]+;|[^<&]+/g;

/** What the first line of a fence asks for. */
function embedFor(opening: string): Embed | null {
  const [fence] = blockTokens(opening);
  return fence ? embedOf(fence) : null;
}

function colour(embed: Embed, lines: PageLine[], page: Page, isEdited: boolean): void {
  const source = textOf(lines, page);
  const html = coloured({ ...embed, source }, isEdited);
  if (html === undefined) page.add(WAITING, (lines[0] as PageLine).from);
  if (!html || html.startsWith('<span class="failure"')) return;
  const starts = lineStarts(source).slice(0, -1);
  const positionOf = (offset: number) => {
    const index = countBelow(starts, offset + 1) - 1;
    return (lines[index] as PageLine).start + offset - (starts[index] as number);
  };
  const open: Array<[name: string, from: number]> = [];
  let offset = 0;
  for (const [part, name, closing] of html.matchAll(HTML_PART)) {
    if (name !== undefined) open.push([name, offset]);
    else if (!closing) offset += part.startsWith("&") ? 1 : part.length;
    else {
      const [style, from] = open.pop() ?? ["", offset];
      page.add(Decoration.mark({ class: style }), positionOf(from), positionOf(offset));
    }
  }
}

function fenced(node: SyntaxNode, page: Page): false {
  const lines = page.lines(node);
  const [opening, closing] = node.getChildren("CodeMark");
  const fences = lines.filter(({ from, to }) =>
    [opening, closing].some((mark) => mark && from <= mark.from && mark.from <= to),
  );
  const embed = embedFor(page.text(node.from, node.getChild("CodeInfo")?.to ?? node.from));
  if (embed && embed.kind !== "code" && fences.length === 2) return drawFigure(node, page, "");
  drawBox(node, page);
  drawMarks(
    node,
    fences.map(({ start, to }) => ({ from: start, to })),
    page,
  );
  const body = lines.filter((line) => !fences.includes(line));
  if (embed?.kind === "code" && body.length) colour(embed, body, page, page.isOpen(node.from, node.to));
  return false;
}

export const code: Drawers = {
  FencedCode: fenced,
  CodeBlock(node, page) {
    drawBox(node, page, "page-padded");
    return false;
  },
};
