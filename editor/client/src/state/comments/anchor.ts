import { MapMode, type Text, type Transaction } from "@codemirror/state";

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

export function mapAnchor(anchor: Anchor, transaction: Transaction): Anchor {
  const { changes, startState } = transaction;
  let { trail } = anchor;
  let deletedWithOthers = false;
  if (anchor.from < anchor.to && changes.touchesRange(anchor.from, anchor.to)) {
    changes.iterChangedRanges((from, to) => {
      if (from > anchor.from || to < anchor.to) return;
      trail = trailOf(anchor, startState.doc, from, to);
      deletedWithOthers = startState.doc.lineAt(from).to < to;
    });
  }
  const anywhere = deletedWithOthers || (trail?.text.length ?? 0) >= DISTINCTIVE;
  const found =
    trail && follow(trail, transaction, (from, to) => anywhere || (from <= anchor.from && anchor.to <= to));
  if (found) return found;
  // An end inside replaced text widens to take in the replacement.
  const from = changes.mapPos(anchor.from, 1, MapMode.TrackDel) ?? changes.mapPos(anchor.from, -1);
  const to = changes.mapPos(anchor.to, -1, MapMode.TrackDel) ?? changes.mapPos(anchor.to, 1);
  return from < to && anchor.from < anchor.to ? { from, to } : { from: to, to, trail };
}
