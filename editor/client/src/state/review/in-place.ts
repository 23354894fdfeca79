// Edits that add no words of the writer's own: Replace, the links that follow a rename, formatting, renumbering and ticks.
import { Annotation, type ChangeDesc, ChangeSet, type Text } from "@codemirror/state";
import type { Replacement } from "../../text/difference";
import { type ChangedRange, changedRanges } from "../../text/position-map";
import { carry } from "./carry";
import { indexesAround, type Mark, type Marks, type PlacedMark, placedMark } from "./marks";

/**
 * What this edit puts into added text becomes part of that addition. As the writer's own it would be left standing
 * alone when that is reverted, and in the file while that is a suggestion.
 */
export const replacesInPlace = Annotation.define<boolean>();

/** Markup comes in pairs, which must both join the addition or both stay out of it. `all` are the edit's ranges. */
function takesMarkupAt({ from, to, whole }: PlacedMark, position: number, all: ChangedRange[]): boolean {
  // No pair reaches from one paragraph into another. Beyond the gap, the position is in the neighbour.
  if (whole) return position !== (whole.gap === "before" ? from : whole.gap === "after" ? to : null);
  const [start, end] = [all[0]?.fromA ?? from, all.at(-1)?.toA ?? to];
  // A pair around all of the new words suits the old ones as well.
  return from <= start && end <= to && (start === end ? from < start && end < to : end - start < to - from);
}

/** The index of the inserted text that holds the whole range, or -1. */
function additionAround(marks: Marks, { fromA, toA }: ChangedRange, all: ChangedRange[]): number {
  const [start, end] = indexesAround(marks, fromA, toA);
  for (let index = start; index < end; index++) {
    const mark = placedMark(marks, index);
    const isInside = mark.length > 0 && mark.from <= fromA && toA <= mark.to;
    if (isInside && (fromA < toA || takesMarkupAt(mark, fromA, all))) return index;
  }
  return -1;
}

export function carryInPlace(marks: Marks, changes: ChangeDesc, doc: Text): Marks {
  const list = [...marks.list];
  const others: Replacement[] = [];
  let shift = 0;
  const ranges = changedRanges(changes);
  for (const range of ranges) {
    const { fromA, toA, fromB, toB } = range;
    const growth = toB - fromB - (toA - fromA);
    const index = additionAround(marks, range, ranges);
    const mark = list[index];
    const insert = doc.sliceString(fromB, toB);
    // A new line is for the writer's own words.
    if (mark && mark.length + growth > 0 && !insert.includes("\n")) {
      list[index] = { ...mark, length: mark.length + growth };
      shift += growth;
    } else others.push({ from: fromA + shift, to: toA + shift, insert });
  }
  if (others.length === ranges.length) return carry(marks, changes, doc);
  let grown = 0;
  const at = marks.at.map((position, index) => {
    const moved = position + grown;
    grown += (list[index] as Mark).length - (marks.list[index] as Mark).length;
    return moved;
  });
  return carry({ list, at }, ChangeSet.of(others, changes.length + shift), doc);
}
