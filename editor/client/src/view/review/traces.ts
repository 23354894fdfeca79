// A trace is an element for something that is not in the text, such as deleted words. The source and the preview share them.
import { Text } from "@codemirror/state";
import { authorsOf, type Change, latestEdit } from "../../state/review";
import { withStandIns } from "../../text/images";
import { agentColour } from "../agent-colour";
import { rowOf, sourceOf } from "../markdown/tables/rows";
import type { Drawing } from "./drawing";

/** Of a longer deletion the start is shown, and the rest on request. */
export const SHOWN_DELETION = 500;
/** In characters. Deleted rows beyond this stay plain text, which is quicker to draw. */
const MOST_IN_CELLS = 20_000;

export type Trace = Extract<Drawing, { text: string }>;

export const colourOf = (change: Change) => agentColour(latestEdit(change).caller.id);
export const namesOf = (change: Change) =>
  authorsOf(change)
    .map(({ name }) => name)
    .join(", ");

export function attributesOf(change: Change): Record<string, string> {
  return {
    "data-change": change.id,
    style: `--agent: ${colourOf(change)}; --line-style: ${change.isSuggestion ? "dashed" : "solid"}`,
  };
}

export function tooltipOf(change: Change): string {
  const { note } = latestEdit(change);
  return note ? `${namesOf(change)}: ${note}` : namesOf(change);
}

export function styleForChange(element: HTMLElement, change: Change): void {
  const { style = "", "data-change": id } = attributesOf(change);
  element.dataset.change = id;
  element.style.cssText += style;
}

const TAGS = {
  "old words": "del",
  "old lines": "del",
  "old paragraphs": "del",
  "new break": "ins",
  label: "small",
  "old place": "small",
};

const span = (className: string, textContent = "") =>
  Object.assign(document.createElement("span"), { className, textContent });

/** It reads as the line did. The Page view lays its cells out in their table's columns. */
function oldRow(text: string): Node | string {
  if (!text.includes("|")) return text;
  const row = rowOf(Text.of([text]).line(1));
  const element = span("old-row");
  let from = 0;
  for (const [column, cell] of row.cells.entries()) {
    const words = span("old-cell", sourceOf(row, cell.text));
    words.style.textAlign = `var(--align-${column})`;
    element.append(span("", text.slice(from, cell.text.from)), words);
    from = cell.text.to;
  }
  element.append(span("", text.slice(from)));
  return element;
}

function textElementOf(trace: Trace, onGrown: () => void): HTMLElement {
  const element = document.createElement(TAGS[trace.kind]);
  const whole = withStandIns(trace.text);
  const keepsLines = "isAbove" in trace || trace.kind === "old lines";
  const text = keepsLines ? whole : whole.replace(/\s*\n\s*\n\s*/g, " ¶ ").replace(/\s*\n\s*/g, " ");
  function show(shown: string): HTMLElement {
    const isRows = keepsLines && shown.length < MOST_IN_CELLS && shown.includes("|");
    element.replaceChildren(...(isRows ? shown.split(/(\n)/).map(oldRow) : [shown]));
    return element;
  }
  if (text.length < SHOWN_DELETION * 1.5) return show(text);
  const more = Object.assign(document.createElement("button"), { type: "button" });
  more.textContent = `Show ${(text.length - SHOWN_DELETION).toLocaleString()} more characters`;
  more.addEventListener("click", () => {
    show(text);
    onGrown();
  });
  show(text.slice(0, SHOWN_DELETION).toWellFormed()).append(more);
  return element;
}

export function elementOf(trace: Trace, onGrown: () => void = () => {}): HTMLElement {
  let element = textElementOf(trace, onGrown);
  if ("isAbove" in trace) {
    const block = Object.assign(document.createElement("div"), { dir: "auto" });
    block.append(element);
    // An item or a row has no blank line to stand apart by.
    if (!/^\s*([-*+|]|\d+[.)]) /.test(trace.text)) block.className = trace.isAbove ? "above" : "below";
    element = block;
  }
  styleForChange(element, trace.change);
  element.title = tooltipOf(trace.change);
  element.classList.add("review-trace");
  element.classList.toggle("lines", trace.kind === "old lines");
  return element;
}
