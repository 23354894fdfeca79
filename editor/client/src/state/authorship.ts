import { Annotation, type Transaction } from "@codemirror/state";
import type { Caller } from "../protocol/generated";

export interface AgentEdit {
  /** Of the call. The edits of a batch share it. */
  id: string;
  caller: Caller;
  note: string | null;
  /** The batch's own note, if this edit has another. */
  batchNote?: string;
  /** It was made in Suggest mode. */
  suggests?: boolean;
}

/** The author of what another program has changed in a file. */
export const ON_DISK: Caller = { id: "disk", session: "disk", name: "Changed on disk" };

/** Marks a transaction that adds the comments of a Word file. */
export const fromFile = Annotation.define<true>();

/** Marks a transaction as part of the same undo step as the one before it, which has the same time. */
export const continuesStep = Annotation.define<true>();

/** Marks a transaction as one agent call. A change without it is the writer's. */
export const agentEdit = Annotation.define<AgentEdit>();

const KEY_EVENTS = ["input.type", "delete.backward", "delete.forward"];

/** Whether the writer typed or rubbed out a character, and so is likely to do another in a moment. */
export function isKeystroke(transaction: Transaction): boolean {
  return KEY_EVENTS.some((event) => transaction.isUserEvent(event));
}
