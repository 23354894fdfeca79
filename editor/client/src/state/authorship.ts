import { Annotation } from "@codemirror/state";
import type { Caller } from "../protocol/generated";

export interface AgentEdit {
  id: string;
  caller: Caller;
  note: string | null;
}

/** Marks a transaction as one agent call. A change without it is the writer's. */
export const agentEdit = Annotation.define<AgentEdit>();
