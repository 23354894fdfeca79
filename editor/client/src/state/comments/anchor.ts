import { type ChangeDesc, MapMode, type Text, type Transaction } from "@codemirror/state";
import { titleOf } from "../../text/blocks";
import { changesBetween } from "../../text/difference";
import { type ChangedRange, changedRanges } from "../../text/position-map";

/** Deleted text to look for in what is inserted later: the passage and the rest of its lines. */
interface Trail {
  text: string;
  /** The passage within `text`. */
  from: number;
  to: number;
  /** How often the same text stood earlier in the deletion. */
  skip: number;
}

/** A passage that follows its text through edits, and also through a move, cut and paste, or undo. */
export interface Anchor {
  from: number;
  to: number;
  trail?: Trail;
}

const CONTEXT = 200;
/** Shorter text turns up by chance, so it counts only at the place where it was deleted. */
const DISTINCTIVE = 20;

function trailOf({ from, to }: Anchor, doc: Text, deletedFrom: number, deletedTo: number): Trail {
  const start = Math.max(deletedFrom, doc.lineAt(from).from, from - CONTEXT);
  const end = Math.min(deletedTo, doc.lineAt(to).to, to + CONTEXT);
  const text = doc.sliceString(start, end);
  const skip = doc.sliceString(deletedFrom, start).split(text).length - 1;
  return { text, from: from - start, to: to - start, skip };
}

function follow(
  trail: Trail,
  { changes }: Transaction,
  accepts: (from: number, to: number) => boolean,
): Anchor | null {
  let found: Anchor | null = null;
  changes.iterChanges((fromA, toA, fromB, _toB, inserted) => {
    if (found || inserted.length < trail.text.length || !accepts(fromA, toA)) return;
    const parts = inserted.toString().split(trail.text);
    if (parts.length < 2) return;
    const start = fromB + parts.slice(0, Math.min(trail.skip + 1, parts.length - 1)).join(trail.text).length;
    found = { from: start + trail.from, to: start + trail.to };
  });
  return found;
}

/** An end inside replaced text widens to take in the replacement. */
export function mappedEnds({ from, to }: Anchor, changes: ChangeDesc): Anchor {
  const start = changes.mapPos(from, 1, MapMode.TrackDel) ?? changes.mapPos(from, -1);
  const end = changes.mapPos(to, -1, MapMode.TrackDel) ?? changes.mapPos(to, 1);
  return { from: Math.min(start, end), to: end };
}

/** Finds the passage in a section that was moved, and also reworded or given another heading level. */
function followEdited(
  anchor: Anchor,
  { fromA, toA }: ChangedRange,
  { changes, startState, newDoc }: Transaction,
): Anchor | null {
  const old = startState.sliceDoc(fromA, toA).trimStart();
  const title = titleOf(old);
  const arrival = changedRanges(changes).find(
    ({ fromB, toB }) => title && titleOf(newDoc.sliceString(fromB, toB)) === title,
  );
  if (!arrival) return null;
  const now = newDoc.sliceString(arrival.fromB, arrival.toB).trimStart();
  const [start, newStart] = [toA - old.length, arrival.toB - now.length];
  const within = (position: number) => Math.max(position - start, 0);
  const edits = changesBetween(old, now);
  const { from, to } = mappedEnds({ from: within(anchor.from), to: within(anchor.to) }, edits);
  return from < to ? { from: newStart + from, to: newStart + to } : null;
}

export function mapAnchor(anchor: Anchor, transaction: Transaction): Anchor {
  const { changes, startState } = transaction;
  const isTouched = anchor.from < anchor.to && changes.touchesRange(anchor.from, anchor.to);
  const deletion =
    isTouched && changedRanges(changes).find(({ fromA, toA }) => fromA <= anchor.from && anchor.to <= toA);
  const trail = deletion ? trailOf(anchor, startState.doc, deletion.fromA, deletion.toA) : anchor.trail;
  const withOthers = deletion && startState.doc.lineAt(deletion.fromA).to < deletion.toA;
  const anywhere = withOthers || (trail?.text.length ?? 0) >= DISTINCTIVE;
  const found =
    (trail &&
      follow(trail, transaction, (from, to) => anywhere || (from <= anchor.from && anchor.to <= to))) ||
    (withOthers && followEdited(anchor, deletion, transaction));
  if (found) return found;
  const { from, to } = mappedEnds(anchor, changes);
  return from < to && anchor.from < anchor.to ? { from, to } : { from: to, to, trail };
}
