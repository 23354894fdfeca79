// Remembers where someone else edited a section, to tell whether an agent's rewrite would undo those edits.
import { changesBetween, difference, type Replacement } from "./difference";
import type { Span } from "./literal";
import { PositionMap } from "./position-map";

/** A range of inserted words or, if `from` equals `to`, the place of a deletion. `Source` says who made it. */
export type TrackedEdit<Source> = Span & Source;

/** A diff may put the space beside a word on either side of it. */
const SLACK = 2;

/**
 * Maps the `earlier` edits from the text `before` to the text `after`, dropping those that were overwritten. Given a
 * `source`, it also adds the differences between the two texts as new edits.
 */
export function trackEdits<Source extends object>(
  earlier: TrackedEdit<Source>[],
  before: string,
  after: string,
  source?: Source,
): TrackedEdit<Source>[] {
  if (before === after || !(earlier.length || source)) return earlier;
  const positions = new PositionMap(changesBetween(before, after));
  const kept = earlier.flatMap((edit) => {
    const { from, to } = edit;
    const isGone = from < to && positions.lastSurvivor(from, to) === null;
    if (isGone || (from === to && positions.changeOver(from))) return [];
    const start = positions.map(from, from < to ? 1 : -1);
    return { ...edit, from: start, to: Math.max(start, positions.map(to, -1)) };
  });
  if (!source) return kept;
  const isWords = (text: string, from: number, to: number) => /\S/.test(text.slice(from, to));
  const fresh = positions.ranges
    .filter(({ fromA, toA, fromB, toB }) => isWords(before, fromA, toA) || isWords(after, fromB, toB))
    .map(({ fromB, toB }) => ({ ...source, from: fromB, to: toB }));
  return [...kept, ...fresh];
}

function undoes(change: Replacement, edit: Span, text: string): boolean {
  if (!/\S/.test(text.slice(edit.from, edit.to)))
    return /\S/.test(change.insert) && change.from - SLACK <= edit.to && edit.from <= change.to + SLACK;
  return /\S/.test(text.slice(Math.max(change.from, edit.from), Math.min(change.to, edit.to)));
}

/** Whether a rewrite of `text` keeps the words that the edits inserted, and adds none where they deleted some. */
export function preservesEdits(edits: Span[], text: string, rewrite: string): boolean {
  if (!edits.length) return true;
  return !difference(text, rewrite).some((change) => edits.some((each) => undoes(change, each, text)));
}
