// The Page view: the same state as the source, drawn as formatted text.
import "./page.css";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals-core";
import type { Surroundings } from "../../preview/sanitise";
import { isFormatted } from "../markdown/highlight";
import { attention } from "./attention";
import { blocks } from "./blocks";
import { caretPastPairs } from "./caret";
import { code } from "./code";
import { composingOverSelection } from "./composing";
import type { Drawers } from "./drawer";
import { figures } from "./figures";
import { inline } from "./inline";
import { keepUp } from "./keep-up";
import { links } from "./links";
import { surroundings } from "./rendered";
import { steadyCursor } from "./steady";
import { caretInCells } from "./tables/caret";
import { tableControls } from "./tables/controls";
import { grids } from "./tables/grid";
import { typingOverCells } from "./tables/typing";
import { drawers, drawnField } from "./window";

const DRAWERS: Drawers[] = [blocks, code, figures, inline, links];

/** How the text looks, in any view of it. */
export function formatted(given: ReadonlySignal<Surroundings>): Extension {
  return [
    isFormatted.of(true),
    EditorView.editorAttributes.of({ class: "cm-page" }),
    EditorView.contentAttributes.of({ class: "formatted" }),
    surroundings.of(given),
    DRAWERS.map((each) => drawers.of(each)),
    attention,
    drawnField,
    keepUp,
    grids,
  ];
}

export function pageView(given: ReadonlySignal<Surroundings>): Extension {
  return [
    formatted(given),
    steadyCursor,
    caretInCells,
    caretPastPairs,
    composingOverSelection,
    typingOverCells,
    tableControls,
  ];
}
