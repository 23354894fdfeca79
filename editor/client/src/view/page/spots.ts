// A spot is a range that the Page view must not hide: agents' changes, the passages of comments, and the matches of Find.
import type { EditorState } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import { commentsField } from "../../state/comments";
import { reviewField } from "../../state/review";
import type { Span } from "../../text/literal";
import { drawingsIn } from "../review/drawings";
import { searchField } from "../search";

/** While a search is being typed, its first letters would open nearly every link. The selected match always shows. */
const SHORTEST_MATCH = 3;

export interface Spot extends Span {
  /** It is marked in the margin, or between lines. */
  isBlock: boolean;
  /** A comment's passage. Any of it that can be seen will do. */
  isPassage?: boolean;
}

const matchesOf = (state: EditorState) => state.field(searchField, false)?.matches;

const passagesOf = (state: EditorState) =>
  (state.field(commentsField, false) ?? []).flatMap(({ anchor, conversation }) =>
    conversation.resolved ? [] : anchor,
  );

export function spotsIn(state: EditorState, { from, to }: Span): Spot[] {
  const spots: Spot[] = drawingsIn(state, from, to).map((drawing) => ({
    from: drawing.from,
    to: drawing.to,
    isBlock: drawing.kind === "paragraphs" || drawing.kind === "moved" || "isAbove" in drawing,
  }));
  for (const passage of passagesOf(state))
    if (passage.from < to && passage.to > from) spots.push({ ...passage, isBlock: true, isPassage: true });
  const matches = matchesOf(state);
  if (!matches) return spots;
  for (let index = countBelow(matches.ends, from); index < countBelow(matches.starts, to); index++) {
    const match = matches.at(index);
    if (match.to - match.from >= SHORTEST_MATCH) spots.push({ ...match, isBlock: false });
  }
  return spots;
}

export function haveSpotsChanged(before: EditorState, after: EditorState): boolean {
  // An edit drops the matches until they are found again, and their marks stay meanwhile.
  const isAwaited = !matchesOf(after) && after.field(searchField, false)?.open;
  const wasClosed = before.field(searchField, false)?.open !== after.field(searchField, false)?.open;
  return (
    before.field(reviewField).list !== after.field(reviewField).list ||
    wasClosed ||
    passagesOf(before).length !== passagesOf(after).length ||
    (!isAwaited && matchesOf(before) !== matchesOf(after))
  );
}

export function wouldHide(spot: Spot, hidden: Span, whole: Span): boolean {
  if (spot.isPassage && (spot.from < hidden.from || spot.to > hidden.to)) return false;
  const covers = spot.from <= whole.from && spot.to >= whole.to;
  const isSeen = covers && (spot.isBlock || spot.to - spot.from > whole.to - whole.from);
  return spot.from < hidden.to && spot.to > hidden.from && !isSeen;
}
