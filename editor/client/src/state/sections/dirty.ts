import { type EditorState, StateEffect, StateField, type Transaction } from "@codemirror/state";
import type { Caller } from "../../protocol/generated";
import { textEnd } from "../../text/blank-lines";
import { PositionMap } from "../../text/position-map";
import { agentEdit } from "../authorship";
import { outlineChange, outlineOf } from "./field";

/** For each section that changed since the document was opened, the agents that know its present text. */
type Readers = ReadonlyMap<string, readonly string[]>;

/** Dropping the oldest reader is safe: it only has to read the section again. */
const MAX_READERS = 32;

export const markSeen = StateEffect.define<{ agent: string; ids: string[]; seen: boolean }>();

const knows = (readers: Readers, id: string, agent: string) => readers.get(id)?.includes(agent) ?? true;

/** The affected sections whose whole text the edit's author knows. Changing a heading can bring in text that it has not read. */
function knownAfter(readers: Readers, transaction: Transaction, agent: string): Set<string> {
  const { affected, reshaped } = outlineChange(transaction);
  const known = affected.filter((id) => knows(readers, id, agent));
  if (!reshaped) return new Set(known);
  const backwards = new PositionMap(transaction.changes.invertedDesc);
  const [old, now] = [outlineOf(transaction.startState), outlineOf(transaction.state)];
  return new Set(
    known.filter((id) => {
      const { from, to } = now.byId(id) ?? { from: 0, to: 0 };
      const last = backwards.lastSurvivor(from, textEnd(now.doc, from, to));
      if (last === null) return true;
      const sources = [old.at(backwards.map(from, 1)), old.at(last)];
      return sources.every((source) => knows(readers, source.id, agent));
    }),
  );
}

function afterChange(readers: Readers, transaction: Transaction): Readers {
  const { affected, deleted } = outlineChange(transaction);
  const agent = transaction.annotation(agentEdit)?.caller.id;
  if (!agent && !deleted.length && affected.every((id) => readers.get(id)?.length === 0)) return readers;
  const known = agent ? knownAfter(readers, transaction, agent) : null;
  const next = new Map(readers);
  for (const { id } of deleted) next.delete(id);
  for (const id of affected) next.set(id, agent && known?.has(id) ? [agent] : []);
  return next;
}

export const dirtyField = StateField.define<Readers>({
  create: () => new Map(),
  update(value, transaction) {
    let readers = transaction.docChanged ? afterChange(value, transaction) : value;
    for (const effect of transaction.effects) {
      if (!effect.is(markSeen)) continue;
      const { agent, ids, seen } = effect.value;
      const next = new Map(readers);
      for (const id of ids) {
        const others = next.get(id)?.filter((each) => each !== agent);
        if (others) next.set(id, seen ? [...others, agent].slice(-MAX_READERS) : others);
      }
      readers = next;
    }
    return readers;
  },
});

/** Whether someone else changed the section since `caller` last received its text. */
export function isDirty(state: EditorState, id: string, { id: agent }: Pick<Caller, "id">): boolean {
  return !knows(state.field(dirtyField), id, agent);
}

export function dirtyCount(state: EditorState, caller: Pick<Caller, "id">): number {
  const changed = [...state.field(dirtyField).keys()];
  return changed.filter((id) => isDirty(state, id, caller) && outlineOf(state).byId(id)).length;
}
