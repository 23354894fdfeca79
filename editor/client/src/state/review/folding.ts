import { randomId } from "../../base/random-id";
import type { AgentEdit } from "../authorship";
import type { Place } from "./differences";
import type { Change } from "./marks";

/** A change remembers at most this many of the edits that made it, and drops the oldest. */
const REMEMBERED_EDITS = 20;

function folded(changes: Change[]): Change {
  const keyOf = ({ caller, note }: AgentEdit) => `${caller.id} ${note}`;
  const edits = changes.flatMap((change) => change.edits).reverse();
  const latest = [...Map.groupBy(edits, keyOf).values()].map(([edit]) => edit as AgentEdit);
  return {
    id: (changes[0] as Change).id,
    edits: latest.slice(0, REMEMBERED_EDITS).reverse(),
    isSuggestion: changes.some(({ isSuggestion }) => isSuggestion),
    isTouched: changes.some(({ isTouched }) => isTouched),
  };
}

function newChange(edit: AgentEdit): Change {
  return { id: randomId("chg"), edits: [edit], isSuggestion: Boolean(edit.suggests), isTouched: false };
}

/** Merges, or "folds", the changes that must be kept or reverted together. */
export class Folding {
  private readonly made = new Map<Place, Change>();
  /** By the ID of each member. */
  private readonly groups = new Map<string, Change[]>();

  /** A new change, or the one that this place was given before. */
  changeAt(place: Place, edit: AgentEdit): Change {
    if (!this.made.has(place)) this.made.set(place, newChange(edit));
    return this.made.get(place) as Change;
  }

  join(one: Change, other: Change): void {
    const [a, b] = [this.groups.get(one.id) ?? [one], this.groups.get(other.id) ?? [other]];
    if (a === b || one.id === other.id) return;
    const [larger, smaller] = a.length < b.length ? [b, a] : [a, b];
    for (const change of smaller) larger.push(change);
    for (const { id } of [...smaller, one, other]) this.groups.set(id, larger);
  }

  /** Maps the ID of each joined change to the merged one, which keeps the ID of an existing change if there is one. */
  result(): Map<string, Change> {
    const made = new Set(this.made.values());
    const result = new Map<string, Change>();
    for (const group of new Set(this.groups.values())) {
      const change = folded(group.toSorted((a, b) => Number(made.has(a)) - Number(made.has(b))));
      for (const { id } of group) result.set(id, change);
    }
    return result;
  }
}
