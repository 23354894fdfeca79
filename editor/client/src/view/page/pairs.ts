// The marks on either side of some words, as of emphasis or a link. Opening them moves the rest of the paragraph, so
// they open only when a key takes the cursor to one of them. Until then they are hinted at, which takes no room.
import { Decoration } from "@codemirror/view";
import type { Span } from "../../text/literal";
import { attentionField } from "./attention";
import type { Page } from "./drawer";
import { MARK } from "./marks";

const OPENED = Decoration.mark({});

function isWantedOpen(whole: Span, marks: Span[], page: Page): boolean {
  const { cursors, byPointer } = page.state.field(attentionField);
  const isWithin = (cursor: number) => whole.from < cursor && cursor < whole.to;
  // Typing over this selection would leave one mark without the other.
  const isCut = cursors.some(isWithin) && !cursors.every(isWithin);
  const isReached = !byPointer && marks.some(({ from, to }) => page.isOpen(from, to));
  return isCut || isReached || (page.isOpen(whole.from, whole.to) && page.wasDrawn(OPENED, whole));
}

/** Gives how the marks are drawn. They are "hinted" while they are hidden with the cursor among them. */
export function drawPair(whole: Span, words: Span, page: Page, style = MARK): "open" | "hinted" | "closed" {
  const marks = [
    { from: whole.from, to: words.from },
    { from: words.to, to: whole.to },
  ].filter(({ from, to }) => from < to);
  // Without words, nothing would be left to see.
  const isOpen = words.from === words.to || isWantedOpen(whole, marks, page);
  if (isOpen) page.add(OPENED, whole.from, whole.to);
  if (isOpen || marks.some((mark) => page.isMarked(mark, whole))) {
    for (const { from, to } of marks) page.add(style, from, to);
    return "open";
  }
  for (const { from, to } of marks) {
    const pair = { isOpening: from === whole.from, length: whole.to - whole.from };
    page.add(Decoration.replace({ pair }), from, to);
  }
  return page.isOpen(whole.from, whole.to) ? "hinted" : "closed";
}
