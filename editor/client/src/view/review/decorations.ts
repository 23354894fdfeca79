import type { Range, Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
} from "@codemirror/view";
import { reviewField } from "../../state/review";
import type { Change, Mark } from "../../state/review/marks";
import { agentColour } from "../agent-colour";

const SHOWN_DELETION = 240;

/** Deleted text on one line, with the middle of a long one left out. */
export function abridged(text: string, longest = SHOWN_DELETION): string {
  const half = longest / 2;
  const omitted = ` […${(text.length - longest).toLocaleString()} more characters…] `;
  const kept = text.length > longest * 1.25 ? text.slice(0, half) + omitted + text.slice(-half) : text;
  return kept.toWellFormed().replace(/\s*\n\s*/g, " ¶ ");
}

function attributesOf({ id, caller, note }: Change): Record<string, string> {
  const title = note ? `${caller.name}: ${note}` : caller.name;
  return { "data-change": id, title, style: `--agent: ${agentColour(caller.id)}` };
}

/** Its text is drawn by CSS, so that it is never selected, copied or spell-checked. */
class Trace extends WidgetType {
  constructor(
    private readonly change: Change,
    private readonly tag: "del" | "small",
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Trace): boolean {
    return other.change.id === this.change.id && other.text === this.text;
  }

  toDOM(): HTMLElement {
    const element = document.createElement(this.tag);
    const { style, ...attributes } = attributesOf(this.change);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.style.cssText = style as string;
    element.className = "review-trace";
    element.dataset.text = this.text;
    return element;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

function decorationOf(mark: Mark, doc: Text): Range<Decoration> | [] {
  const { change, from, to } = mark;
  const trace = (tag: "del" | "small", text: string, side = 1, at = from) =>
    Decoration.widget({ widget: new Trace(change, tag, text), side }).range(at);
  switch (mark.kind) {
    case "inserted":
      return Decoration.mark({
        tagName: "ins",
        class: "review-inserted",
        attributes: attributesOf(change),
      }).range(from, to);
    case "deleted":
      return mark.removed.text.trim() ? trace("del", abridged(mark.removed.text)) : [];
    case "opens":
      return trace("small", "moved here", -1);
    case "departed":
      // In front of the next heading, it would seem to be about that one.
      return trace(
        "small",
        "moved from here",
        1,
        from - Number(doc.sliceString(Math.max(0, from - 2), from) === "\n\n"),
      );
    case "closes":
      return [];
  }
}

function decorate({ state, viewport }: EditorView): DecorationSet {
  const visible = state
    .field(reviewField, false)
    ?.filter(({ from, to }) => to >= viewport.from && from <= viewport.to);
  return Decoration.set(visible?.flatMap((mark) => decorationOf(mark, state.doc)) ?? [], true);
}

/** Shows each change under review as a diff in the text. */
export const reviewDecorations = ViewPlugin.fromClass(
  class {
    decorations: DecorationSet;

    constructor(view: EditorView) {
      this.decorations = decorate(view);
    }

    update({ view, state, startState, viewportChanged }: ViewUpdate): void {
      if (viewportChanged || state.field(reviewField) !== startState.field(reviewField))
        this.decorations = decorate(view);
    }
  },
  { decorations: (plugin) => plugin.decorations },
);
