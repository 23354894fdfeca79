// The Page view: the same state as the source, drawn as formatted text.
import "./page.css";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isFormatted } from "../markdown/highlight";
import type { Drawers } from "./drawer";
import { inline } from "./inline";
import { drawnWith } from "./window";

const DRAWERS: Drawers[] = [inline];

export function pageView(): Extension {
  return [isFormatted.of(true), EditorView.editorAttributes.of({ class: "cm-page" }), drawnWith(DRAWERS)];
}
