import { ChangeSet, Text } from "@codemirror/state";
import { type Mark, type Removed, shifted } from "./marks";

export interface Reverted {
  changes: ChangeSet;
  marks: Mark[];
}

const toText = (text: string) => Text.of(text.split("\n"));

/** Deleted text as it would have been without the change. */
function without(removed: Removed, id: string): Removed {
  if (!mentions(removed.marks, id)) return removed;
  const doc = toText(removed.text);
  const { changes, marks } = revert(doc, removed.marks, id);
  return { text: changes.apply(doc).toString(), marks };
}

function mentions(marks: Mark[], id: string): boolean {
  return marks.some(
    (mark) => mark.change.id === id || (mark.kind === "deleted" && mentions(mark.removed.marks, id)),
  );
}

/** Takes out what the change inserted and puts back what it deleted. Its moves stay. */
function restoreText(doc: Text, marks: Mark[], id: string): Reverted {
  const edits: Array<{ from: number; to: number; insert?: string }> = [];
  const others: Mark[] = [];
  let offset = 0;
  for (const mark of marks) {
    const { from, to } = mark;
    if (mark.change.id === id && mark.kind === "inserted") {
      edits.push({ from, to });
      offset -= to - from;
    } else if (mark.change.id === id && mark.kind === "deleted") {
      edits.push({ from, to, insert: mark.removed.text });
      for (const inner of mark.removed.marks) others.push(shifted(inner, from + offset));
      offset += mark.removed.text.length;
    } else {
      const current = mark.kind === "deleted" ? { ...mark, removed: without(mark.removed, id) } : mark;
      others.push(shifted(current, offset));
    }
  }
  return {
    changes: ChangeSet.of(edits, doc.length),
    marks: others.filter((mark) => mark.kind !== "deleted" || mark.removed.text || mark.removed.marks.length),
  };
}

/** Returns moved text, as it reads now and with the marks in it, to the place that it left. */
function moveBack(doc: Text, marks: Mark[], isOfMove: (mark: Mark) => boolean): Reverted {
  const [opens = -1, closes = -1, departed = -1] = ["opens", "closes", "departed"].map((kind) =>
    marks.findIndex((mark) => mark.kind === kind && isOfMove(mark)),
  );
  const [from, to, home] = [opens, closes, departed].map((index) => marks[index]?.from);
  const isIntact = opens < closes && (departed < opens || departed > closes);
  // Otherwise a later change has deleted or moved one end, and the text stays where it is.
  if (from === undefined || to === undefined || home === undefined || !isIntact) {
    return { changes: ChangeSet.empty(doc.length), marks };
  }
  const part = (start: number, end: number, offset: number) =>
    marks.slice(start, end).map((mark) => shifted(mark, offset));
  return {
    changes: ChangeSet.of(
      [
        { from, to },
        { from: home, insert: doc.slice(from, to) },
      ],
      doc.length,
    ),
    marks:
      departed < opens
        ? [
            ...part(0, departed, 0),
            ...part(opens, closes, home - from),
            ...part(departed, opens, to - from),
            ...marks.slice(closes),
          ]
        : [
            ...part(0, opens, 0),
            ...part(closes, departed, from - to),
            ...part(opens, closes, home - to),
            ...marks.slice(departed),
          ],
  };
}

/** Undoes one change, and leaves alone what the writer and other changes have done since. */
export function revert(doc: Text, current: Mark[], id: string): Reverted {
  let { changes, marks } = restoreText(doc, current, id);
  const moveOf = (mark: Mark) => (mark.change.id === id && "move" in mark ? [mark.move] : []);
  for (const move of new Set(marks.flatMap(moveOf))) {
    const moved = moveBack(changes.apply(doc), marks, (mark) => moveOf(mark)[0] === move);
    changes = changes.compose(moved.changes);
    marks = moved.marks;
  }
  return { changes, marks: marks.filter(({ change }) => change.id !== id) };
}
