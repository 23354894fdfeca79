// How drawers show and hide Markdown's own marks.
import { Decoration } from "@codemirror/view";
import type { Span } from "../../text/literal";
import type { Page } from "./drawer";

export const NOT_PROSE = { spellcheck: "false" };
export const MARK = Decoration.mark({ class: "page-mark" });
/** For source that is more than a sign, such as an address, a tag or a formula. */
export const SOURCE = Decoration.mark({ class: "page-source", attributes: NOT_PROSE });

export function showsSource(whole: Span, page: Page, marks = [whole]): boolean {
  return page.isOpen(whole.from, whole.to) || marks.some((mark) => page.isMarked(mark, whole));
}

/** Hides the marks of `whole`, unless there is reason to show them. Gives whether they show. */
export function drawMarks(whole: Span, marks: Span[], page: Page, style = MARK): boolean {
  const isShown = showsSource(whole, page, marks);
  for (const { from, to } of marks) isShown ? page.add(style, from, to) : page.hide(from, to);
  return isShown;
}

export function styleLines(range: Span, page: Page, name: string, attributes?: Record<string, string>): void {
  const style = Decoration.line({ class: name, attributes });
  for (const { from } of page.lines(range)) page.add(style, from);
}
