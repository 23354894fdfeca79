import type { Extension, Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { marksChanged, reviewField } from "../../state/review";
import { touchedMarks } from "../../state/review/carry";
import { linesBetween } from "../../text/lines";
import type { Drawing } from "./drawing";
import { drawingsIn } from "./drawings";
import { goneParagraphs } from "./gone-paragraphs";
import { TraceWidget } from "./trace-widget";
import { attributesOf, tooltipOf } from "./traces";

/** A bar in the margin, beside the drawing's lines from its first word to its last. */
function marginOf({ kind, change, ...span }: Drawing, { state, viewport }: EditorView): Range<Decoration>[] {
  const [start, end] = [Math.max(span.from, viewport.from), Math.min(span.to, viewport.to)];
  const text = state.sliceDoc(start, end);
  const from = start > span.from ? start : end - text.trimStart().length;
  const to = end < span.to ? end : start + text.trimEnd().length;
  const bar = Decoration.line({ class: `review-${kind}`, attributes: attributesOf(change) });
  return from < to ? Array.from(linesBetween(state.doc, from, to), (line) => bar.range(line.from)) : [];
}

function decorationsOf(drawing: Drawing, view: EditorView): Range<Decoration> | Range<Decoration>[] {
  const { change, from, to } = drawing;
  if ("isAbove" in drawing) return [];
  if ("text" in drawing) {
    // The cursor stays on the line that is there, below those that are gone.
    const side = drawing.kind === "old lines" && drawing.text.endsWith("\n") ? -1 : 1;
    return Decoration.widget({ widget: new TraceWidget(drawing), side }).range(from);
  }
  if (drawing.kind !== "words") return marginOf(drawing, view);
  const attributes = { ...attributesOf(change), title: tooltipOf(change) };
  return Decoration.mark({ tagName: "ins", class: "review-inserted", attributes }).range(from, to);
}

function decorate(view: EditorView): DecorationSet {
  const { state, visibleRanges } = view;
  if (!state.field(reviewField, false)) return Decoration.none;
  const drawings = visibleRanges.flatMap(({ from, to }, index) =>
    drawingsIn(state, from, to).filter((each) => each.from > (visibleRanges[index - 1]?.to ?? -1)),
  );
  return Decoration.set(
    drawings.flatMap((drawing) => decorationsOf(drawing, view)),
    true,
  );
}

/** Most typing is beside the marks and within a line, and only moves what is drawn. */
function disturbs({ changes, startState }: ViewUpdate, drawn: DecorationSet): boolean {
  let isDisturbed = false;
  changes.iterChanges((from, to, _fromB, _toB, inserted) => {
    isDisturbed ||= inserted.lines > 1 || to > startState.doc.lineAt(from).to;
    isDisturbed ||= touchedMarks(startState.field(reviewField), [{ fromA: from, toA: to }]).length > 0;
    drawn.between(from, to, () => {
      isDisturbed = true;
    });
  });
  return isDisturbed;
}

const inLines = ViewPlugin.fromClass(
  class {
    decorations: DecorationSet;

    constructor(view: EditorView) {
      this.decorations = decorate(view);
    }

    update(update: ViewUpdate): void {
      const { view, changes, viewportMoved } = update;
      const isStale = viewportMoved || marksChanged(update);
      this.decorations =
        isStale || disturbs(update, this.decorations) ? decorate(view) : this.decorations.map(changes);
    }
  },
  { decorations: (plugin) => plugin.decorations },
);

/** Shows the undecided changes in the source. */
export const reviewDecorations: Extension = [inLines, goneParagraphs];
