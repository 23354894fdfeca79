import {
  type ChangeDesc,
  ChangeSet,
  type EditorState,
  StateEffect,
  type StateEffectType,
  type Transaction,
} from "@codemirror/state";
import { type AgentEdit, agentEdit } from "./authorship";

/** A transaction as it is stored. A stored field may depend on nothing else, or a replay would differ. */
export interface JournalEntry {
  changes?: unknown;
  effects?: Array<[name: string, value: unknown]>;
  edit?: AgentEdit;
  cursor: number;
}

const effectTypes = new Map<string, StateEffectType<unknown>>();

/** An effect that is journalled. Its name and its value, which must be plain data, are storage format. */
export function storedEffect<Value>(
  name: string,
  map?: (value: Value, changes: ChangeDesc) => Value | undefined,
): StateEffectType<Value> {
  const type = StateEffect.define<Value>({ map });
  effectTypes.set(name, type as StateEffectType<unknown>);
  return type;
}

/** Null when the transaction has nothing to store. */
export function toEntry(transaction: Transaction): JournalEntry | null {
  const effects = transaction.effects.flatMap((effect) => {
    const name = [...effectTypes].find(([, type]) => effect.is(type))?.[0];
    return name ? [[name, effect.value] as [string, unknown]] : [];
  });
  if (!transaction.docChanged && !effects.length) return null;
  return {
    changes: transaction.docChanged ? transaction.changes.toJSON() : undefined,
    effects,
    edit: transaction.annotation(agentEdit),
    cursor: transaction.newSelection.main.head,
  };
}

export function replay(state: EditorState, entry: JournalEntry): EditorState {
  return state.update({
    changes: entry.changes ? ChangeSet.fromJSON(entry.changes) : undefined,
    effects: entry.effects?.flatMap(([name, value]) => effectTypes.get(name)?.of(value) ?? []),
    annotations: entry.edit && agentEdit.of(entry.edit),
    selection: { anchor: entry.cursor },
    filter: false,
  }).state;
}
