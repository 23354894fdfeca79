// Keeps the cursor where the writer expects it, while the source opens and closes around it.
import { EditorSelection, EditorState, type Extension, Prec, type StateEffect } from "@codemirror/state";
import { type Command, EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Span } from "../../text/literal";
import { attentionField } from "./attention";
import { drawnField } from "./window";

/** Nearer than this to the edge of the pane, CodeMirror may scroll to show the cursor. */
const EDGE = 100;

function replacedAt(state: EditorState, position: number, kind: "isPrefix" | "isFigure"): Span | undefined {
  let found: Span | undefined;
  state.field(drawnField).decorations.between(position, position, (from, to, { spec }) => {
    if (spec[kind]) found = { from, to };
  });
  return found;
}

/** A click in the margin means the start of the text, and not the place before its bullet. */
const clickPastPrefix = EditorState.transactionFilter.of((transaction) => {
  const clicked = transaction.newSelection.main;
  const prefix =
    transaction.isUserEvent("select.pointer") &&
    clicked.empty &&
    replacedAt(transaction.startState, clicked.head, "isPrefix");
  return prefix ? [transaction, { selection: EditorSelection.cursor(prefix.to, 1) }] : transaction;
});

/** An arrow key enters a figure's source at its near end, whichever half of the figure it points at. */
function enterFigure(forward: boolean): Command {
  return (view) => {
    const { state } = view;
    const { main } = state.selection;
    const figure = main.empty && replacedAt(state, view.moveVertically(main, forward).head, "isFigure");
    if (!figure) return false;
    view.dispatch({
      selection: { anchor: forward ? figure.from : figure.to },
      scrollIntoView: true,
      userEvent: "select",
    });
    return true;
  };
}

/** Plugins hear of an update before the page does, so this still sees the line where it was. */
function holdCursorLine({ view, state, startState, docChanged, transactions }: ViewUpdate): void {
  const before = startState.field(attentionField, false);
  if (docChanged || !before || before.cursors === state.field(attentionField).cursors) return;
  if (transactions.some(({ effects, selection }) => selection && effects.length)) return;
  const { head } = state.selection.main;
  const { node } = view.domAtPos(head);
  const line = (node instanceof Element ? node : node.parentElement)?.closest(".cm-line");
  if (!line) return;
  const [{ top, bottom }, pane] = [line.getBoundingClientRect(), view.scrollDOM.getBoundingClientRect()];
  const edge = transactions.some(({ scrollIntoView }) => scrollIntoView) ? EDGE : 0;
  if (edge ? top < pane.top + edge || bottom > pane.bottom - edge : bottom < pane.top || top > pane.bottom)
    return;
  const position = view.posAtDOM(line);
  // After CodeMirror's own measuring and scrolling, and before the frame is painted.
  const putBack = () => {
    const drift = view.state.doc === state.doc && view.documentTop + view.lineBlockAt(position).top - top;
    if (drift && Math.abs(drift) >= 1) view.scrollDOM.scrollTop += drift;
  };
  view.requestMeasure({ key: holdCursorLine, read: () => queueMicrotask(putBack) });
}

/** For a change of layout: holds the cursor's line if it is in sight, and otherwise the top one. */
export function keepPlace(view: EditorView): StateEffect<unknown>[] {
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (!scrollTop) return [];
  const pane = view.scrollDOM.getBoundingClientRect();
  const depthOf = (position: number) => (view.coordsAtPos(position)?.top ?? -Infinity) - pane.top;
  const { head } = view.state.selection.main;
  const isInSight = depthOf(head) > 0 && depthOf(head) < clientHeight;
  const held = isInSight
    ? head
    : view.posAtCoords({ x: pane.left, y: pane.top + view.defaultLineHeight }, false);
  return [EditorView.scrollIntoView(held, { y: "start", yMargin: Math.max(0, depthOf(held)) })];
}

export const steadyCursor: Extension = [
  clickPastPrefix,
  Prec.high(
    keymap.of([
      { key: "ArrowDown", run: enterFigure(true) },
      { key: "ArrowUp", run: enterFigure(false) },
    ]),
  ),
  ViewPlugin.define(() => ({ update: holdCursorLine })),
];
