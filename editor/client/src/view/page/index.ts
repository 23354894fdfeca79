// The Page view: the same state as the source, drawn as formatted text.
import "./page.css";
import type { Extension } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { effect, type ReadonlySignal } from "@preact/signals-core";
import type { Surroundings } from "../../preview/sanitise";
import { isFormatted } from "../markdown/highlight";
import { attention } from "./attention";
import { blocks } from "./blocks";
import { code } from "./code";
import type { Drawers } from "./drawer";
import { canColour } from "./embeds";
import { figures } from "./figures";
import { inline } from "./inline";
import { links } from "./links";
import { surroundings } from "./rendered";
import { steadyCursor } from "./steady";
import { drawers, drawnWindow, redraw } from "./window";

const DRAWERS: Drawers[] = [blocks, code, figures, inline, links];

/** Also at first, since a document that was out of view has missed what changed meanwhile. */
const redrawWithSurroundings = ViewPlugin.define((view) => {
  const given = view.state.facet(surroundings);
  const destroy = effect(() => {
    void [given.value, canColour.value];
    queueMicrotask(() => view.dispatch({ effects: redraw.of(null) }));
  });
  return { destroy };
});

/** How the text looks, in any view of it. */
export function formatted(given: ReadonlySignal<Surroundings>): Extension {
  return [
    isFormatted.of(true),
    EditorView.editorAttributes.of({ class: "cm-page" }),
    EditorView.contentAttributes.of({ class: "formatted" }),
    surroundings.of(given),
    DRAWERS.map((each) => drawers.of(each)),
    attention,
    drawnWindow,
    redrawWithSurroundings,
  ];
}

export function pageView(given: ReadonlySignal<Surroundings>): Extension {
  return [formatted(given), steadyCursor];
}
