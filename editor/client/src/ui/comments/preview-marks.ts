import type { Signal } from "@preact/signals";
import { oncePerTick } from "../../base/turns";
import { changesConversations } from "../../state/comments";
import { markedPassages, setBusyPassages, setDraftThread } from "../../view/comments/passages";
import type { App } from "../app";

/** Tints the threads' passages with the browser's highlights, which leave the preview's elements alone. */
export function markPassagesInPreview({ shell, project }: App, activeId: Signal<string | null>): void {
  let marked: Array<{ id: string; range: Range }> = [];

  function paint(): void {
    const [text, session] = [shell.previewText.peek(), project.shown.peek()];
    if (!text || !session) return;
    const passages = markedPassages(session.state);
    const parts = passages.length ? text.parts() : [];
    marked = passages.flatMap((passage) =>
      text.rangesOf(passage, parts).map((range) => ({ id: passage.id, range })),
    );
    // Firefox has them from version 140.
    CSS.highlights?.set("comment-passage", new Highlight(...marked.map(({ range }) => range)));
  }

  // Once the preview and its other marks have heard of the change too.
  const paintSoon = oncePerTick(paint);
  shell.previewText.subscribe((text) => {
    for (const event of [text?.preview.drawn, text?.rearranged]) event?.add(paintSoon);
  });
  project.switched.add(paintSoon);
  project.changed.add((transaction) => {
    if (
      changesConversations(transaction) ||
      transaction.effects.some((effect) => effect.is(setDraftThread) || effect.is(setBusyPassages))
    )
      paintSoon();
  });
  shell.previewPane.addEventListener("click", ({ clientX: x, clientY: y }) => {
    const isHit = ({ left, right, top, bottom }: DOMRect) =>
      left <= x && x <= right && top <= y && y <= bottom;
    activeId.value = marked.find(({ range }) => [...range.getClientRects()].some(isHit))?.id ?? null;
  });
}
