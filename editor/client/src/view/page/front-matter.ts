// Front matter looks like the preview's list of terms, but stays the lines that it is, so that it is edited in place.
import { Decoration } from "@codemirror/view";
import type { Page, PageLine } from "./drawer";
import { drawMarks, NOT_PROSE, styleLines } from "./marks";

const KEY = /^([\w"'][\w."' -]*?)(:(?: +|$)| *= *)/;
const TERM = Decoration.mark({ class: "page-term" });

export function drawFrontMatter(lines: PageLine[], page: Page): void {
  const written = lines.filter(({ from, to }) => from < to);
  const [opening, closing] = [written[0], written.at(-1)];
  if (!opening || !closing) return;
  styleLines({ from: opening.from, to: closing.to }, page, "page-front-matter", NOT_PROSE);
  styleLines(closing, page, "page-last");
  for (const fence of [opening, closing]) drawMarks(fence, [fence], page);
  for (const line of written) {
    const [whole, key = ""] = KEY.exec(page.text(line.from, line.to)) ?? [];
    if (!whole && /^[\s-]/.test(page.text(line.from, line.to)) && line !== opening && line !== closing)
      styleLines(line, page, "page-value");
    if (!whole) continue;
    styleLines(line, page, "page-entry");
    const end = line.from + whole.length;
    page.add(TERM, line.from, end);
    drawMarks(line, [{ from: line.from + key.length, to: line.from + whole.trimEnd().length }], page);
  }
}
