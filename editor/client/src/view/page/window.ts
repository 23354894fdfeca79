// Replaced line breaks and block widgets must come from the state, which knows no viewport. So the state keeps the
// decorations of the pieces around a window of the text, and the view moves that window along as it scrolls.
import { type EditorState, Facet, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../../text/literal";
import { attentionField } from "./attention";
import { breaksApart } from "./breaks";
import { isFrozen } from "./composing";
import type { Drawer, Drawers } from "./drawer";
import { changesFacts } from "./facts";
import { isLast, type Piece, pieceAt, piecesBetween } from "./pieces";
import { drawPiece } from "./sketch";
import { haveSpotsChanged } from "./spots";

/** In characters: how far the window reaches beyond the viewport, and a cursor that has left it. */
const MARGIN = 3000;
/** Pieces that the window has passed stay, since undrawing them changes their height. Beyond this many they all go. */
const MOST_PIECES = 80;

interface Drawn {
  window: Span;

  pieces: Piece[];
  decorations: DecorationSet;
  apart: number[];
}

const moveWindow = StateEffect.define<Span>({
  map: ({ from, to }, changes) => ({ from: changes.mapPos(from), to: changes.mapPos(to, 1) }),
});
/** For when something outside the state has changed how all the text is drawn, or what a decoration `isWaiting` for. */
export const redraw = StateEffect.define<"all" | "waiting">();

export const drawers = Facet.define<Drawers, Map<string, Drawer[]>>({
  combine(all) {
    const byName = new Map<string, Drawer[]>();
    for (const [names, draw] of all.flatMap((each) => Object.entries(each)))
      for (const name of names.split(" ")) byName.set(name, [...(byName.get(name) ?? []), draw]);
    return byName;
  },
});

function around({ doc }: EditorState, from: number, to: number): Span {
  return { from: Math.max(0, from - MARGIN), to: Math.min(doc.length, to + MARGIN) };
}

export function windowAround(state: EditorState, { from, to }: Span): StateEffect<Span> {
  return moveWindow.of(around(state, from, to));
}

function waitingIn(decorations: DecorationSet): number[] {
  const positions = [];
  for (const each = decorations.iter(); each.value; each.next())
    if (each.value.spec.isWaiting) positions.push(each.from);
  return positions;
}

/** Keeps the decorations of the `kept` pieces, and draws what the window and the cursor still lack. */
function complete(
  state: EditorState,
  { window, pieces: kept, decorations, apart }: Drawn,
  dropped: Span[],
): Drawn {
  const { head } = state.selection.main;
  const wanted = head < window.from || head > window.to ? [window, around(state, head, head)] : [window];
  const pieces = new Map(kept.map((piece) => [piece.from, piece]));
  const add = [];
  for (const piece of wanted.flatMap((span) => [...piecesBetween(state, span)])) {
    if (pieces.has(piece.from)) continue;
    pieces.set(piece.from, piece);
    for (const range of drawPiece(state, piece, state.facet(drawers), apart, decorations)) add.push(range);
  }
  const isKept = (at: number) =>
    kept.some((piece) => piece.from <= at && (at < piece.to || (at === piece.to && isLast(state, piece))));
  const filtering = dropped.length && {
    filter: isKept,
    filterFrom: Math.min(...dropped.map(({ from }) => from)),
    filterTo: Math.max(...dropped.map(({ to }) => to)),
  };
  return {
    window,
    pieces: [...pieces.values()],
    decorations: decorations.update({ add, sort: true, ...filtering }),
    apart,
  };
}

function update(before: Drawn, transaction: Transaction): Drawn {
  const { state, startState, changes, docChanged, effects } = transaction;
  // The transaction that adds the field also updates it.
  if (!startState.field(drawnField, false)) return before;
  const moved = effects.find((effect) => effect.is(moveWindow))?.value;
  const [left, reached] = [startState.field(attentionField).cursors, state.field(attentionField).cursors];
  const hasCursorMoved = String(left) !== String(reached);
  const asked = effects.find((effect) => effect.is(redraw))?.value;
  const isAllStale = asked === "all" || haveSpotsChanged(startState, state) || changesFacts(transaction);
  const hasThawed = isFrozen(startState) && !isFrozen(state);
  if (!(moved || asked || hasThawed || docChanged || hasCursorMoved || isAllStale)) return before;

  const mapped = ({ from, to }: Span) => ({ from: changes.mapPos(from), to: changes.mapPos(to, 1) });
  let window = moved ?? mapped(before.window);
  // Text that was pasted into the window may be a whole book. The view soon says which part of it is in sight.
  if (window.to - window.from > before.window.to - before.window.from + 10 * MARGIN && !moved)
    window = around(state, window.from, window.from + before.window.to - before.window.from);
  const apart = breaksApart(before.apart, transaction, before.decorations);
  const touched = hasCursorMoved ? [...left.map((cursor) => changes.mapPos(cursor)), ...reached] : [];
  if (before.apart.length !== apart.length) touched.push(...before.apart.map((at) => changes.mapPos(at, 1)));
  const decorations = before.decorations.map(changes);
  if (isFrozen(state)) return { window, pieces: [], decorations, apart };
  if (hasThawed) return complete(state, { window, pieces: [], decorations: Decoration.none, apart }, []);
  if (asked) touched.push(...waitingIn(decorations));
  const isCrowded = moved && before.pieces.length > MOST_PIECES;

  const pieces: Piece[] = [];
  const dropped: Span[] = [];
  for (const old of before.pieces) {
    const span = mapped(old);
    const piece = docChanged ? pieceAt(state, span.from) : old;
    const isStale =
      isAllStale ||
      changes.touchesRange(old.from, old.to) ||
      touched.some((at) => span.from <= at && at <= span.to) ||
      (isCrowded && (span.to < window.from || span.from > window.to)) ||
      piece.from !== span.from ||
      piece.to !== span.to ||
      piece.lead !== old.lead ||
      piece.isFrontMatter !== old.isFrontMatter;
    if (isStale) dropped.push(span);
    else pieces.push(piece);
  }
  return complete(state, { window, pieces, decorations, apart }, dropped);
}

export const drawnField = StateField.define<Drawn>({
  create(state) {
    const { head } = state.selection.main;
    return complete(
      state,
      { window: around(state, head, head), pieces: [], decorations: Decoration.none, apart: [] },
      [],
    );
  },
  update,
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});
