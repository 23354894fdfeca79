// Blocks that are drawn in place of their source: formulas, diagrams and HTML. The cursor opens the source above them.
import { Decoration } from "@codemirror/view";
import { countEquations } from "../../preview/markdown/equations";
import type { Span } from "../../text/literal";
import type { Drawers, Page, PageLine } from "./drawer";
import { NOT_PROSE, SOURCE, showsSource, styleLines } from "./marks";
import { RenderedWidget } from "./rendered";

const FORMULA_END = /\$\$|\\\]/;
const UNSEEN_HTML = /<!--.*?(?:-->|$)|<(script|style|textarea)\b.*?(?:<\/\1>|$)|<(?!img|svg|hr)[^<>]*>/gis;

/** Without the marks of the blocks around them. */
export function textOf(lines: PageLine[], page: Page): string {
  return lines.map(({ start, to }) => page.text(start, to)).join("\n");
}

export function drawBox(node: Span, page: Page, style = ""): void {
  const lines = page.lines(node);
  const [first, last] = [lines[0], lines.at(-1)];
  styleLines(node, page, `page-code ${style}`, { ...NOT_PROSE, dir: "ltr" });
  // A long block goes on in the pieces before and after.
  if (first && node.from >= first.from) styleLines(first, page, "page-first");
  if (last && (node.to <= last.to || last.to === page.state.doc.length)) styleLines(last, page, "page-last");
}

function equationsBefore(position: number, source: string, { state }: Page): number {
  const count = (text: string) => countEquations({ kind: "maths", variant: "display", source: text });
  return count(source) && count(state.sliceDoc(0, position));
}

export function drawFigure(node: Span, page: Page, style = "page-padded"): false {
  const { from, to } = node;
  const source = textOf(page.lines(node), page);
  const isOpen = showsSource(node, page) || page.isOpen(page.lines(node)[0]?.from ?? from, from);
  const widget = new RenderedWidget(
    page.state,
    source,
    isOpen ? "draft" : "figure",
    equationsBefore(from, source, page),
  );
  if (isOpen || from < page.piece.from) drawBox(node, page, style);
  if (isOpen) page.add(Decoration.widget({ widget, block: true, side: 1 }), page.state.doc.lineAt(to).to);
  else page.add(Decoration.replace({ widget, isFigure: true }), from, to);
  return false;
}

/** For what readers don't see, but the writer must: comments, definitions, and tags with nothing to show. */
function drawAside(node: Span, page: Page): false {
  for (const { start, to } of page.lines(node)) page.add(SOURCE, start, to);
  styleLines(node, page, "page-aside");
  return false;
}

export const figures: Drawers = {
  MathsBlock(node, page) {
    if (FORMULA_END.test(page.text(node.from + 2, node.to))) drawFigure(node, page);
    else drawBox(node, page, "page-padded");
    return false;
  },
  HTMLBlock: (node, page) =>
    page.text(node.from, node.to).replace(UNSEEN_HTML, "").trim()
      ? drawFigure(node, page)
      : drawAside(node, page),
  "CommentBlock ProcessingInstructionBlock LinkReference": drawAside,
};
