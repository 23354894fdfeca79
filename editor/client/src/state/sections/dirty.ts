import { type EditorState, StateField, type Transaction } from "@codemirror/state";
import type { Caller } from "../../protocol/generated";
import { textEnd } from "../../text/blank-lines";
import { PositionMap } from "../../text/position-map";
import { agentEdit } from "../authorship";
import { storedEffect } from "../journal-entry";
import { outlineChange, outlineOf } from "./field";

/** For each section that changed since the document was opened, the sessions that know its present text. */
type Readers = ReadonlyMap<string, readonly string[]>;

/** A session that is forgotten finds the section dirty, which is the safe side. */
const MAX_READERS = 32;

export const markSeen = storedEffect<{ session: string; ids: string[]; seen: boolean }>("mark-seen");

const knows = (readers: Readers, id: string, session: string) => readers.get(id)?.includes(session) ?? true;

/** The affected sections that hold nothing new to the edit's author. Text passes between them as headings change. */
function knownAfter(readers: Readers, transaction: Transaction, session: string): Set<string> {
  const { affected, reshaped } = outlineChange(transaction);
  const known = affected.filter((id) => knows(readers, id, session));
  if (!reshaped) return new Set(known);
  const backwards = new PositionMap(transaction.changes.invertedDesc);
  const [old, now] = [outlineOf(transaction.startState), outlineOf(transaction.state)];
  return new Set(
    known.filter((id) => {
      const { from, to } = now.byId(id) ?? { from: 0, to: 0 };
      const last = backwards.lastSurvivor(from, textEnd(now.doc, from, to));
      if (last === null) return true;
      const sources = [old.at(backwards.map(from, 1)), old.at(last)];
      return sources.every((source) => knows(readers, source.id, session));
    }),
  );
}

function afterChange(readers: Readers, transaction: Transaction): Readers {
  const { affected, deleted } = outlineChange(transaction);
  const session = transaction.annotation(agentEdit)?.caller.session;
  if (!session && !deleted.length && affected.every((id) => readers.get(id)?.length === 0)) return readers;
  const known = session ? knownAfter(readers, transaction, session) : null;
  const next = new Map(readers);
  for (const { id } of deleted) next.delete(id);
  for (const id of affected) next.set(id, session && known?.has(id) ? [session] : []);
  return next;
}

export const dirtyField = StateField.define<Readers>({
  create: () => new Map(),
  update(value, transaction) {
    let readers = transaction.docChanged ? afterChange(value, transaction) : value;
    for (const effect of transaction.effects) {
      if (!effect.is(markSeen)) continue;
      const { session, ids, seen } = effect.value;
      const next = new Map(readers);
      for (const id of ids) {
        const others = next.get(id)?.filter((each) => each !== session);
        if (others) next.set(id, seen ? [...others, session].slice(-MAX_READERS) : others);
      }
      readers = next;
    }
    return readers;
  },
  toJSON: (readers) => [...readers],
  fromJSON: (json) => new Map(json),
});

/** Whether someone else changed the section since `caller` last received its text. */
export function isDirty(state: EditorState, id: string, { session }: Pick<Caller, "session">): boolean {
  return !knows(state.field(dirtyField), id, session);
}

export function dirtyCount(state: EditorState, caller: Pick<Caller, "session">): number {
  const changed = [...state.field(dirtyField).keys()];
  return changed.filter((id) => isDirty(state, id, caller) && outlineOf(state).byId(id)).length;
}
