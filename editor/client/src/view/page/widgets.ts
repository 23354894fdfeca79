// The small widgets: bullets, numbers, task boxes, and text that stands for other text.
import { type EditorView, WidgetType } from "@codemirror/view";
import { replacesInPlace } from "../../state/review";
import type { Marker } from "./drawer";

/** Here `indent` is how far before the line's text the marker's own block starts. */
type Placed = Marker & { number?: number };

const TASK_BOX = /(?<=\[)[ xX](?=\])/;

export function element(className: string, textContent = "", tag = "span"): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function taskBox(isDone: boolean, view: EditorView): HTMLElement {
  const box = document.createElement("input");
  Object.assign(box, {
    type: "checkbox",
    checked: isDone,
    tabIndex: -1,
    ariaLabel: isDone ? "Done" : "To do",
  });
  // Ticking moves neither the focus nor the cursor.
  box.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("click", (event) => {
    event.preventDefault();
    const line = view.state.doc.lineAt(view.posAtDOM(box));
    const from = line.from + line.text.search(TASK_BOX);
    if (from < line.from || view.state.readOnly) return;
    view.dispatch({
      changes: { from, to: from + 1, insert: isDone ? " " : "x" },
      userEvent: "input.tick",
      annotations: replacesInPlace.of(true),
    });
  });
  return box;
}

function markerElement({ kind, text, number, indent }: Placed, view: EditorView): HTMLElement {
  const marker = element(`page-marker page-${kind}-marker`);
  marker.style.setProperty("--before", String(indent));
  if (kind === "task") marker.append(taskBox(text !== " ", view));
  else if (kind !== "note") marker.textContent = text;
  else if (!number) Object.assign(marker, { textContent: "?", title: `The text does not cite [^${text}]` });
  else {
    const link = Object.assign(element("note-label", String(number), "a"), { title: "Back to the text" });
    link.dataset.citation = text;
    marker.append(link);
  }
  return marker;
}

export class MarginWidget extends WidgetType {
  private readonly key: string;

  constructor(
    private readonly markers: Placed[],
    private readonly hashes: string,
  ) {
    super();
    this.key = JSON.stringify(markers) + hashes;
  }

  override eq({ key }: MarginWidget): boolean {
    return key === this.key;
  }

  toDOM(view: EditorView): HTMLElement {
    const margin = element("page-margin");
    margin.append(...this.markers.map((marker) => markerElement(marker, view)));
    if (this.hashes) margin.append(element("page-hashes page-prefix", `${this.hashes} `));
    return margin;
  }

  override ignoreEvent({ target }: Event): boolean {
    return target instanceof HTMLInputElement;
  }
}

/** Text that is not the document's own, such as the character that an entity names. */
export class TextWidget extends WidgetType {
  constructor(
    private readonly text: string,
    private readonly name = "",
  ) {
    super();
  }

  override eq({ text, name }: TextWidget): boolean {
    return text === this.text && name === this.name;
  }

  toDOM(): HTMLElement {
    return element(this.name, this.text);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}
