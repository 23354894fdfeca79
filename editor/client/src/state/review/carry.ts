// Moves the marks along with the writer's own edits. Those edits are never under review, and survive a revert.
import type { ChangeDesc, Text } from "@codemirror/state";
import { type ChangedRange, changedRanges } from "../../text/position-map";
import {
  type Change,
  filterMarks,
  indexesAround,
  type Mark,
  type Marks,
  type PlacedMark,
  placedMark,
  withChanges,
} from "./marks";
import { type Run, RunReader } from "./runs";

export function touchedMarks(marks: Marks, ranges: Array<Pick<ChangedRange, "fromA" | "toA">>): Mark[] {
  return ranges.flatMap(({ fromA, toA }) => marks.list.slice(...indexesAround(marks, fromA, toA)));
}

function shifted({ list, at }: Marks, ranges: ChangedRange[]): Marks {
  let [passed, shift] = [0, 0];
  const moved = at.map((position) => {
    for (let range = ranges[passed]; range && range.toA < position; range = ranges[++passed])
      shift = range.toB - range.toA;
    return position + shift;
  });
  return { list, at: moved };
}

/** Typed text goes after the marks at its position that belong to paragraphs above, and before all others. */
const isAboveLine = ({ kind, whole }: Mark) =>
  kind === "opens" || (kind !== "closes" && whole?.gap === "after");

/** Whether a mark stays when the writer deletes the text around it. A move's marks do, with the blank lines beside them. */
function outlastsDeletion({ mark }: Run, index: number, runs: Run[]): boolean {
  if (mark?.kind !== "deleted") return mark !== null && mark.kind !== "inserted";
  const isDeparture = (run?: Run) => run?.mark?.kind === "departed";
  return !mark.text.trim() && (isDeparture(runs[index - 1]) || isDeparture(runs[index + 1]));
}

function rewritten(marks: Marks, ranges: ChangedRange[]): Marks {
  const reader = new RunReader(marks, ranges[0]?.fromA, ranges.at(-1)?.toA);
  const runs = ranges.flatMap(({ fromA, toA, fromB, toB }) => {
    const before = reader.upTo(fromA);
    const above = reader.pointsWhile(isAboveLine);
    const edge = toA > fromA ? reader.pointsWhile() : [];
    const removed = reader.upTo(toA);
    const last = edge.at(-1)?.mark;
    // If the writer types over all of the new words, the old ones are no longer offered back.
    if (
      toB > fromB &&
      last?.kind === "deleted" &&
      !last.whole &&
      removed[0]?.mark?.length === removed[0]?.length
    )
      edge.pop();
    const own: Run = { mark: null, from: null, length: toB - fromB };
    const isWords = ({ mark }: Run) => !mark?.whole;
    const [words, others] = edge.every(isWords) ? [edge, []] : [[], edge];
    return [...before, ...above, ...words, own, ...others, ...removed.filter(outlastsDeletion)];
  });
  return reader.replacedBy([...runs, ...reader.rest()]);
}

/** The marks at their new positions. Inserted text that the writer types into is split around their words. */
export function mapMarks(marks: Marks, changes: ChangeDesc): Marks {
  const ranges = changedRanges(changes);
  if (!marks.list.length || !ranges.length) return marks;
  return touchedMarks(marks, ranges).length ? rewritten(marks, ranges) : shifted(marks, ranges);
}

/** Whether only blank lines are left of the paragraphs that a change added or moved. */
function isEmptied(own: PlacedMark[], doc: Text): boolean {
  const isBlank = (from: number, to: number) => to - from < 100 && !doc.sliceString(from, to).trim();
  return own.every((mark) => {
    if (mark.kind === "inserted") return mark.whole && isBlank(mark.from, mark.to);
    if (mark.kind === "deleted") return mark.whole && !mark.text.trim();
    const closes = own.find((each) => each.kind === "closes" && each.move === mark.move);
    return mark.kind !== "opens" || isBlank(mark.from, closes?.from ?? mark.from);
  });
}

/** `mapMarks`, which also notes the changes that the writer has touched, and ends those that they have deleted. */
export function carry(marks: Marks, changes: ChangeDesc, doc: Text): Marks {
  const ranges = changedRanges(changes);
  const touched = new Map(touchedMarks(marks, ranges).map(({ change }) => [change.id, change]));
  if (!touched.size) return shifted(marks, ranges);
  const renewed = new Map<string, Change>();
  for (const [id, change] of touched) if (!change.isTouched) renewed.set(id, { ...change, isTouched: true });
  const carried = withChanges(rewritten(marks, ranges), renewed);
  if (ranges.every(({ fromA, toA }) => fromA === toA)) return carried;

  const own = carried.list.flatMap(({ change }, index) =>
    touched.has(change.id) ? placedMark(carried, index) : [],
  );
  const emptied = new Set<string>();
  for (const [id, some] of Map.groupBy(own, ({ change }) => change.id))
    if (isEmptied(some, doc)) emptied.add(id);
  return emptied.size ? filterMarks(carried, ({ change }) => !emptied.has(change.id)) : carried;
}
