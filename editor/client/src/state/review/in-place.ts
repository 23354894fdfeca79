// Replace all and the links that follow a rename change words without anyone having read what is around them.
import { Annotation, type ChangeDesc, ChangeSet, type Text } from "@codemirror/state";
import type { Replacement } from "../../text/difference";
import { type ChangedRange, changedRanges } from "../../text/position-map";
import { carry } from "./carry";
import { indexesAround, type Mark, type Marks, placedMark } from "./marks";

/**
 * New words that replace added ones become part of that addition. As the writer's own they would be left standing
 * alone when it is reverted, and in the file while it is a suggestion.
 */
export const replacesInPlace = Annotation.define<true>();

/** The index of the inserted text that holds the whole range. */
function additionAround(marks: Marks, { fromA, toA }: ChangedRange): number | undefined {
  const [start, end] = indexesAround(marks, fromA, toA);
  for (let index = start; index < end; index++) {
    const { from, to } = placedMark(marks, index);
    if (from <= fromA && fromA < to && from < toA && toA <= to) return index;
  }
}

export function carryInPlace(marks: Marks, changes: ChangeDesc, doc: Text): Marks {
  const list = [...marks.list];
  const others: Replacement[] = [];
  let shift = 0;
  for (const range of changedRanges(changes)) {
    const { fromA, toA, fromB, toB } = range;
    const growth = toB - fromB - (toA - fromA);
    const index = additionAround(marks, range) ?? -1;
    const mark = list[index];
    if (mark && mark.length + growth > 0) {
      list[index] = { ...mark, length: mark.length + growth };
      shift += growth;
    } else others.push({ from: fromA + shift, to: toA + shift, insert: doc.sliceString(fromB, toB) });
  }
  let grown = 0;
  const at = marks.at.map((position, index) => {
    const moved = position + grown;
    grown += (list[index] as Mark).length - (marks.list[index] as Mark).length;
    return moved;
  });
  return carry({ list, at }, ChangeSet.of(others, changes.length + shift), doc);
}
