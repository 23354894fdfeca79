// Clicks, and the keys that go by what is drawn: Up, Down, Home and End. Left and Right go as they do in the source.
import { EditorSelection, EditorState, type Extension, Prec, type SelectionRange } from "@codemirror/state";
import { type Command, EditorView, keymap, type Rect } from "@codemirror/view";
import { rowBeside, type Table, tablesBetween } from "../../markdown/tables/find";
import { type Row, rowOf } from "../../markdown/tables/rows";
import { type Box, boxAt, boxesOf, elementAt } from "./boxes";

interface Place {
  table: Table;
  row: Row;
  box: Box;
}

/** Null outside a table, and in its line of dashes. */
function placeAt(state: EditorState, position: number, side?: number): Place | null {
  const line = state.doc.lineAt(position);
  const [table] = line.length ? tablesBetween(state, line.from, line.to) : [];
  if (!table || line.from === table.dashes.line.from) return null;
  const row = rowOf(line);
  return { table, row, box: boxAt(boxesOf(table, row), position, side) };
}

function within({ text, to, excess }: Box, position: number, side = 1): SelectionRange {
  const head = Math.max(text.from, Math.min(position, excess ? to : text.to));
  return EditorSelection.cursor(head, head === text.to ? -1 : head === text.from ? 1 : side);
}

/** A click or tap beside a cell's text means that text, and not its hidden padding. */
const clickInText = EditorState.transactionFilter.of((transaction) => {
  const { selection, docChanged, scrollIntoView, startState } = transaction;
  const isPointed =
    transaction.isUserEvent("select.pointer") || (transaction.isUserEvent("select") && !scrollIntoView);
  if (!selection?.main.empty || selection.ranges.length > 1 || docChanged || !isPointed) return transaction;
  const { head, assoc } = selection.main;
  const place = placeAt(startState, head, assoc);
  if (!place) return transaction;
  return [transaction, { selection: EditorSelection.create([within(place.box, head, assoc)]) }];
});

const middleOf = ({ top, bottom }: Rect) => (top + bottom) / 2;

/** The place in a cell's text that is nearest to a point. */
function pointedAt(view: EditorView, box: Box, x: number, y: number): SelectionRange {
  const cell = elementAt(view, box.text.to, ".page-cell")?.getBoundingClientRect();
  if (!cell) return within(box, box.text.to);
  const { pos, assoc } = view.posAndSideAtCoords(
    { x: Math.max(cell.left + 1, Math.min(x, cell.right - 1)), y },
    false,
  );
  return within(box, pos, assoc);
}

/** The browser places the cursor for a tap, and passes over a cell in which it sees no text. */
const tapInCell = EditorView.domEventHandlers({
  click({ target }, view) {
    const { empty, head } = view.state.selection.main;
    const cell = (target as Element).closest(".page-cell");
    const tapped = cell && empty && placeAt(view.state, view.posAtDOM(cell, 0), 1)?.box;
    if (!tapped || tapped.text.from < tapped.text.to || head === tapped.text.from) return;
    view.dispatch({ selection: EditorSelection.create([within(tapped, head)]) });
  },
});

/** The first or last line of a cell's text, as it is wrapped. */
function edgeOf(view: EditorView, { text }: Box, isLast: boolean): Rect | null {
  return isLast || text.from === text.to ? view.coordsAtPos(text.to, -1) : view.coordsAtPos(text.from, 1);
}

function entering(view: EditorView, box: Box, x: number, forward: boolean): SelectionRange {
  const edge = edgeOf(view, box, !forward);
  return edge ? pointedAt(view, box, x, middleOf(edge)) : within(box, box.text.to);
}

function fromCell(view: EditorView, { table, row, box }: Place, at: Rect, x: number, forward: boolean) {
  const edge = edgeOf(view, box, forward);
  const hasMoreLines = edge && (forward ? edge.top > middleOf(at) : edge.bottom < middleOf(at));
  if (hasMoreLines) return pointedAt(view, box, x, middleOf(at) + (forward ? 1 : -1) * (at.bottom - at.top));
  const next = rowBeside(view.state, table, row, forward ? 1 : -1);
  if (next) {
    const boxes = boxesOf(table, next);
    return entering(view, boxes[box.column] ?? (boxes.at(-1) as Box), x, forward);
  }
  // At either end of the document this is outside the bars, where Enter makes room for more text.
  const outside = forward ? Math.min(table.to + 1, view.state.doc.length) : Math.max(table.from - 1, 0);
  return EditorSelection.cursor(outside);
}

function vertical(view: EditorView, forward: boolean): SelectionRange | null {
  const { state } = view;
  const { head, assoc, goalColumn } = state.selection.main;
  const place = placeAt(state, head);
  if (!place) {
    const moved = view.moveVertically(state.selection.main, forward);
    const reached = placeAt(state, moved.head, moved.assoc);
    return reached && within(reached.box, moved.head, moved.assoc);
  }
  const at = view.coordsAtPos(
    head,
    assoc || (head === place.box.text.from && head < place.box.text.to ? 1 : -1),
  );
  if (!at) return null;
  const { left } = view.contentDOM.getBoundingClientRect();
  const goal = goalColumn ?? at.left - left;
  const moved = fromCell(view, place, at, left + goal, forward);
  return EditorSelection.cursor(moved.head, moved.assoc, undefined, goal);
}

function toEdge({ state }: EditorView, forward: boolean): SelectionRange | null {
  const box = placeAt(state, state.selection.main.head)?.box;
  return box ? within(box, forward ? box.to : box.from) : null;
}

function binding(key: string, move: typeof vertical, forward: boolean) {
  const command =
    (isExtending: boolean): Command =>
    (view) => {
      const { anchor, empty } = view.state.selection.main;
      const moved = (empty || isExtending || move === toEdge) && move(view, forward);
      if (!moved) return false;
      const range = isExtending ? EditorSelection.range(anchor, moved.head, moved.goalColumn) : moved;
      view.dispatch({
        selection: EditorSelection.create([range]),
        scrollIntoView: true,
        userEvent: "select",
      });
      return true;
    };
  return { key, run: command(false), shift: command(true) };
}

/** CodeMirror scrolls only its own pane, and a wide table has a scrollbar of its own. */
const scrollSideways = EditorView.scrollHandler.of((view, { head }) => {
  const cell = elementAt(view, head, ".page-cell");
  const grid = cell?.closest(".page-table");
  if (!grid || !cell || grid.scrollWidth <= grid.clientWidth) return false;
  const [frame, wanted] = [grid.getBoundingClientRect(), cell.getBoundingClientRect()];
  if (wanted.width > frame.width) return false;
  grid.scrollLeft += Math.min(0, wanted.left - frame.left) + Math.max(0, wanted.right - frame.right);
  return false;
});

export const caretInCells: Extension = [
  clickInText,
  tapInCell,
  scrollSideways,
  Prec.high(
    keymap.of([
      binding("ArrowUp", vertical, false),
      binding("ArrowDown", vertical, true),
      binding("Home", toEdge, false),
      binding("End", toEdge, true),
    ]),
  ),
];
