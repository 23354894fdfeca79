// Tells the state what only the view knows: what is in sight, and what has changed outside the document.
import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { effect } from "@preact/signals-core";
import { coloursArrived } from "./embeds";
import { surroundings } from "./rendered";
import { drawnField, redraw, windowAround } from "./window";

/** Long enough to leave the frame that has just scrolled, and to gather several colourings. */
const SOON_MS = 20;
const JUMP_MS = 100;

/** After a jump, the text is drawn before it is painted. That changes its height, so the cursor is shown again. */
const catchUp = ViewPlugin.define(
  () => ({
    isShowingCursor: false,
    update({ transactions }: ViewUpdate) {
      if (this.isShowingCursor || !transactions.some(({ scrollIntoView }) => scrollIntoView)) return;
      this.isShowingCursor = true;
      setTimeout(() => {
        this.isShowingCursor = false;
      }, JUMP_MS);
    },
  }),
  {
    provide: (plugin) =>
      EditorView.updateListener.of(({ view }) => {
        const { state, viewport } = view;
        const window = state.field(drawnField, false)?.window;
        if (!window || (viewport.from >= window.from && viewport.to <= window.to)) return;
        const scrollIntoView = view.plugin(plugin)?.isShowingCursor;
        view.dispatch({ effects: windowAround(state, viewport), scrollIntoView });
      }),
  },
);

/** Draws the text ahead of a scroll, a little at a time. */
class DrawAhead {
  private timer?: ReturnType<typeof setTimeout>;
  private isAllStale = false;
  private readonly stops: Array<() => void>;

  constructor(private readonly view: EditorView) {
    const given = view.state.facet(surroundings);
    // Also at first, since a document that was out of view has missed what changed meanwhile.
    const onSurroundings = () => {
      this.isAllStale = Boolean(given.value);
      this.drawSoon();
    };
    this.stops = [effect(onSurroundings), coloursArrived.add(() => this.drawSoon())];
  }

  update({ viewportMoved }: ViewUpdate): void {
    if (viewportMoved) this.drawSoon();
  }

  destroy(): void {
    clearTimeout(this.timer);
    for (const stop of this.stops) stop();
  }

  private drawSoon(): void {
    this.timer ??= setTimeout(() => {
      const { view, isAllStale } = this;
      [this.timer, this.isAllStale] = [undefined, false];
      view.dispatch({
        effects: [windowAround(view.state, view.viewport), redraw.of(isAllStale ? "all" : "waiting")],
      });
    }, SOON_MS);
  }
}

export const keepUp: Extension = [catchUp, ViewPlugin.fromClass(DrawAhead)];
