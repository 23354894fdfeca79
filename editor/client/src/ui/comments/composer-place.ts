import type { DraftThread } from "../../view/comments/passages";
import type { App } from "../app";
import { visibleBottom } from "../common/viewport";

const WIDTH = 380;
const EDGE = 12;
const GAP = 6;
/** How far the composer starts before the end of its passage. */
const OVERHANG = 40;

type Line = Pick<DOMRect, "top" | "bottom" | "right">;

export function isOverPreview({ shell }: App, { inPreview }: DraftThread): boolean {
  return !shell.sourceShown.peek() || Boolean(inPreview && shell.previewShown.peek());
}

/** The last line of the passage. Where that is not drawn, only its height is known. */
function lastLine(app: App, draft: DraftThread): Line {
  const { view, shell } = app;
  const to = Math.min(draft.anchor.to, view.state.doc.length);
  const at = (y: number) => ({ top: y, bottom: y, right: 0 });
  if (!isOverPreview(app, draft))
    return view.coordsAtPos(to, -1) ?? at(view.documentTop + view.lineBlockAt(to).bottom);
  const text = shell.previewText.peek();
  const lines = [...(text?.rangesOf(draft.anchor).at(-1)?.getClientRects() ?? [])];
  return (
    lines.at(-1) ?? at(shell.previewPane.getBoundingClientRect().top + (text?.preview.sheet.yOf(to) ?? 0))
  );
}

/** Under the passage, or over its last line if there is no room. It stays in sight when that scrolls away. */
export function placeComposer(app: App, draft: DraftThread, composer: HTMLElement): void {
  const pane = (
    isOverPreview(app, draft) ? app.shell.previewPane : app.view.scrollDOM
  ).getBoundingClientRect();
  const origin = (composer.parentElement as HTMLElement).getBoundingClientRect();
  const line = lastLine(app, draft);
  const width = Math.min(WIDTH, pane.width - 2 * EDGE);
  composer.style.width = `${width}px`;
  const height = composer.offsetHeight;
  const lowest = Math.min(pane.bottom, visibleBottom()) - height - GAP;
  const top = line.bottom + GAP <= lowest ? line.bottom + GAP : Math.min(line.top - GAP - height, lowest);
  const left = Math.min(line.right - OVERHANG, pane.right - EDGE - width);
  composer.style.top = `${Math.max(top, pane.top + GAP) - origin.top}px`;
  composer.style.left = `${Math.max(left, pane.left + EDGE) - origin.left}px`;
}

/** Calls `place` whenever the passage may have moved on the screen. Gives the function that stops. */
export function whenMoved({ view, shell }: App, composer: HTMLElement, place: () => void): () => void {
  const over = new AbortController();
  const { signal } = over;
  const placeSoon = () => requestAnimationFrame(() => signal.aborted || place());
  const resizes = new ResizeObserver(placeSoon);
  for (const element of [composer, view.contentDOM, shell.previewPane]) resizes.observe(element);
  addEventListener("scroll", placeSoon, { capture: true, signal });
  visualViewport?.addEventListener("resize", placeSoon, { signal });
  const stopListening = shell.previewText.peek()?.preview.drawn.add(placeSoon);
  return () => {
    over.abort();
    resizes.disconnect();
    stopListening?.();
  };
}
