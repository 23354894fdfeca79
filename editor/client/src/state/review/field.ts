import { invertedEffects } from "@codemirror/commands";
import { type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { changedRanges } from "../../text/position-map";
import { agentEdit } from "../authorship";
import { carry, mapMarks, touchedMarks } from "./carry";
import { type Clipping, clippingOf, withPasted } from "./cut-and-paste";
import { carryInPlace, replacesInPlace } from "./in-place";
import { type Marks, NO_MARKS } from "./marks";
import { record } from "./record";

export const setMarks = StateEffect.define<Marks>({ map: mapMarks });

interface Review extends Marks {
  /** What the writer has cut and not yet pasted. It is not stored. */
  clipping?: Clipping;
}

function afterWriter(review: Review, transaction: Transaction): Review {
  const cuts = transaction.isUserEvent("delete.cut") || transaction.isUserEvent("move");
  const clipping = cuts ? clippingOf(review, transaction) : review.clipping;
  const carried = carry(review, transaction.changes, transaction.newDoc);
  const pastes = cuts || transaction.isUserEvent("input.paste");
  return (clipping && pastes && withPasted(carried, clipping, transaction)) || { ...carried, clipping };
}

export const reviewField = StateField.define<Review>({
  create: () => NO_MARKS,
  update(review, transaction) {
    const given = transaction.effects.findLast((effect) => effect.is(setMarks));
    const edit = transaction.annotation(agentEdit);
    // Undoing a cut brings its marks back, and a paste must not double them.
    if (given)
      return { ...given.value, clipping: transaction.isUserEvent("undo") ? undefined : review.clipping };
    if (!transaction.docChanged) return review;
    if (transaction.annotation(replacesInPlace) && review.list.length)
      return { ...carryInPlace(review, transaction.changes, transaction.newDoc), clipping: review.clipping };
    if (edit) return { ...record(review, transaction, edit), clipping: review.clipping };
    return review.list.length || review.clipping ? afterWriter(review, transaction) : review;
  },
});

/** Whether marks were added, removed or rewritten. Marks that only moved with the text don't count. */
export function marksChanged({ startState, state }: Pick<Transaction, "startState" | "state">): boolean {
  return startState.field(reviewField).list !== state.field(reviewField).list;
}

/** Whether mapping the marks back would not restore them. */
function disturbsMarks(transaction: Transaction): boolean {
  const { changes, startState } = transaction;
  return (
    marksChanged(transaction) ||
    touchedMarks(startState.field(reviewField), changedRanges(changes)).length > 0
  );
}

export const undoableReview: Extension = invertedEffects.of((transaction) =>
  disturbsMarks(transaction) ? [setMarks.of(transaction.startState.field(reviewField))] : [],
);
