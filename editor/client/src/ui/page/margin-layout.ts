// Where the open threads go beside the text. Positions are from the top left of all that scrolls.
import type { EditorView } from "@codemirror/view";
import { type Conversation, threadsInOrder } from "../../state/comments";
import { stack } from "./stack";

const CARD = { narrowest: 216, widest: 300, popped: 340, usualHeight: 96, gap: 8 };
const MARKER_HEIGHT = 24;
const FROM_TEXT = 22;
const FROM_EDGE = 10;
/** How far beyond the pane threads are drawn. */
const NEARBY = 500;

export interface Placed {
  conversation: Conversation;
  top: number;
}

export interface Layout {
  /** Without room for cards, each thread is a marker. */
  hasCards: boolean;
  left: number;
  width: number;
  placed: Placed[];
  /** The card that a marker has opened. */
  popped?: Placed & { left: number; width: number };
}

export interface LayoutOptions {
  activeId: string | null;
  poppedId: string | null;
  /** It has the keyboard, so it stays wherever the writer scrolls. */
  focusedId?: string;
  markersOnly: boolean;
  heights: Map<string, number>;
}

export function layOut(view: EditorView, options: LayoutOptions): Layout | null {
  const { activeId, poppedId, focusedId, markersOnly, heights } = options;
  const threads = threadsInOrder(view.state).filter(({ conversation }) => !conversation.resolved);
  if (!threads.length) return null;
  const { scrollTop, clientWidth, clientHeight } = view.scrollDOM;
  const pane = view.scrollDOM.getBoundingClientRect();
  const gutter = Number.parseFloat(getComputedStyle(view.scrollDOM).getPropertyValue("--gutter"));
  const textEnd = view.contentDOM.getBoundingClientRect().right - gutter - pane.left;
  const room = clientWidth - textEnd - FROM_TEXT - FROM_EDGE;
  const hasCards = room >= CARD.narrowest && !markersOnly;
  const { documentTop, viewport } = view;

  function edgeAt(position: number, edge: "top" | "bottom"): number {
    const isDrawn = viewport.from <= position && position <= viewport.to;
    const line = isDrawn ? view.coordsAtPos(position, edge === "top" ? 1 : -1) : null;
    return (line?.[edge] ?? view.lineBlockAt(position)[edge] + documentTop) - pane.top + scrollTop;
  }

  const boxes = threads.map(({ anchor, conversation }) => ({
    conversation,
    wanted: edgeAt(anchor.from, "top") - (hasCards ? CARD.gap : 0),
    height: hasCards ? (heights.get(conversation.id) ?? CARD.usualHeight) : MARKER_HEIGHT,
  }));
  const active = boxes.findIndex(({ conversation }) => conversation.id === activeId);
  const tops = hasCards ? stack(boxes, CARD.gap, active) : stack(boxes, 0);
  const placed = boxes.flatMap(({ conversation, height }, index) => {
    const top = Math.round(tops[index] as number);
    const isNear = top + height > scrollTop - NEARBY && top < scrollTop + clientHeight + NEARBY;
    return isNear || conversation.id === focusedId ? { conversation, top } : [];
  });
  if (hasCards) return { hasCards, left: textEnd + FROM_TEXT, width: Math.min(room, CARD.widest), placed };

  const opened = threads.find(({ conversation }) => conversation.id === poppedId);
  const width = Math.min(CARD.popped, clientWidth - 2 * FROM_EDGE);
  const popped = opened && {
    conversation: opened.conversation,
    // Under its passage, unless that is a long way down.
    top:
      Math.min(edgeAt(opened.anchor.to, "bottom"), edgeAt(opened.anchor.from, "top") + clientHeight / 4) +
      CARD.gap,
    left: Math.max(FROM_EDGE, textEnd - width),
    width,
  };
  return { hasCards, left: textEnd, width: gutter, placed, popped };
}
