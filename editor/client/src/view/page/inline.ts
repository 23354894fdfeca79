import { Decoration } from "@codemirror/view";
import type { Drawer, Drawers } from "./drawer";

function span(tagName: string): Drawer {
  const style = Decoration.mark({ tagName });
  return ({ from, to, firstChild, lastChild }, page) => {
    page.add(style, from, to);
    if (page.isOpen(from, to)) return;
    for (const mark of [firstChild, lastChild]) if (mark) page.hide(mark.from, mark.to);
  };
}

export const inline: Drawers = {
  Emphasis: span("em"),
  StrongEmphasis: span("strong"),
  Strikethrough: span("s"),
  Highlight: span("mark"),
  InlineCode: span("code"),
};
