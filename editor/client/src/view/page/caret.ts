// Both sides of a hidden mark are one place on the screen. This chooses the side that the writer means.
import { EditorSelection, EditorState, type Extension, Prec, type SelectionRange } from "@codemirror/state";
import { type Command, type DecorationSet, keymap } from "@codemirror/view";
import type { Span } from "../../text/literal";
import { drawnField } from "./window";

const BEFORE_TEXT = /(?:^|\|)\s*$/;
const AFTER_TEXT = /^\s*(?:\||$)/;

interface HiddenMark extends Span {
  isOpening: boolean;
  whole: Span;
}

function hiddenAt(drawn: DecorationSet, position: number): HiddenMark[] {
  const found: HiddenMark[] = [];
  drawn.between(position, position, (from, to, { spec: { pair } }) => {
    if (!pair) return;
    const start = pair.isOpening ? from : to - pair.length;
    found.push({ from, to, isOpening: pair.isOpening, whole: { from: start, to: start + pair.length } });
  });
  return found;
}

/** Goes over the hidden marks that come next in that direction, for as long as they pass the test. */
function skip(
  state: EditorState,
  position: number,
  forward: boolean,
  test: (mark: HiddenMark) => boolean,
): number {
  const next = hiddenAt(state.field(drawnField).decorations, position).find(
    (mark) => (forward ? mark.from : mark.to) === position && test(mark),
  );
  return next ? skip(state, forward ? next.to : next.from, forward, test) : position;
}

const pastClosing = (state: EditorState, at: number) => skip(state, at, true, (mark) => !mark.isOpening);
const beforeOpening = (state: EditorState, at: number) => skip(state, at, false, (mark) => mark.isOpening);

function followsPrefix(state: EditorState, position: number): boolean {
  let isFound = false;
  state.field(drawnField).decorations.between(position, position, (_from, to, { spec }) => {
    isFound ||= to === position && spec.isPrefix;
  });
  return isFound;
}

/** What looks like the end of a line or a cell is its end, or Enter there would cut a link in two. Likewise its start. */
function atTrueEdge(state: EditorState, cursor: SelectionRange): SelectionRange {
  const line = state.doc.lineAt(cursor.head);
  const [start, end] = [beforeOpening(state, cursor.head), pastClosing(state, cursor.head)];
  const at = (position: number, side: number) =>
    EditorSelection.cursor(position, side, undefined, cursor.goalColumn);
  if (end > cursor.head && AFTER_TEXT.test(state.sliceDoc(end, line.to))) return at(end, -1);
  const isFirst = BEFORE_TEXT.test(state.sliceDoc(line.from, start)) || followsPrefix(state, start);
  return start < cursor.head && isFirst ? at(start, 1) : cursor;
}

/** A selection has both of a pair's marks or neither, wherever that makes no difference to the eye. */
function balanced(state: EditorState, { from, to, anchor }: SelectionRange): SelectionRange {
  const [first, last] = [pastClosing(state, from), beforeOpening(state, to)];
  if (first >= last) return EditorSelection.range(anchor, anchor === from ? to : from);
  const start = skip(state, first, false, ({ isOpening, whole }) => isOpening && whole.to <= last);
  const end = skip(state, last, true, ({ isOpening, whole }) => !isOpening && whole.from >= first);
  return anchor === from ? EditorSelection.range(start, end) : EditorSelection.range(end, start);
}

/** For the mouse, and for ↑ and ↓, which go by what is drawn. */
const byWhatIsSeen = EditorState.transactionFilter.of((transaction) => {
  const { startState, selection, docChanged } = transaction;
  if (!selection || docChanged || !transaction.isUserEvent("select")) return transaction;
  const { main } = selection;
  const isUpOrDown = main.empty && main.goalColumn !== undefined;
  if (!transaction.isUserEvent("select.pointer") && !isUpOrDown) return transaction;
  const meant = main.empty ? atTrueEdge(startState, main) : balanced(startState, main);
  if (meant.eq(main)) return transaction;
  return [transaction, { selection: selection.replaceRange(meant) }];
});

function toLineEdge(forward: boolean, extend: boolean): Command {
  return (view) => {
    const { state } = view;
    const { main } = state.selection;
    const seen = view.moveToLineBoundary(main, forward);
    const head = (forward ? pastClosing : beforeOpening)(state, seen.head);
    if (head === seen.head) return false;
    const range = extend
      ? EditorSelection.range(main.anchor, head)
      : EditorSelection.cursor(head, seen.assoc);
    view.dispatch({ selection: EditorSelection.create([range]), scrollIntoView: true, userEvent: "select" });
    return true;
  };
}

const edgeKey = (forward: boolean) => ({ run: toLineEdge(forward, false), shift: toLineEdge(forward, true) });

export const caretPastPairs: Extension = [
  byWhatIsSeen,
  Prec.high(
    keymap.of([
      { key: "Home", ...edgeKey(false) },
      { key: "End", ...edgeKey(true) },
      { mac: "Cmd-ArrowLeft", ...edgeKey(false) },
      { mac: "Cmd-ArrowRight", ...edgeKey(true) },
    ]),
  ),
];
