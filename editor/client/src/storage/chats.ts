// What is stored of a chat with the assistant.
import type { Passage, Step } from "../protocol/generated-assistant";

export interface Reply {
  /** Of whoever answers. */
  name: string;
  /** "held" is while agents are paused. */
  status: "held" | "running" | "done" | "stopped" | "failed";
  text: string;
  steps: Array<Pick<Step, "step" | "title" | "status">>;
  /** The calls with which it changed documents. */
  edits: Array<{ documentId: string; name: string; call: string }>;
  failure?: string;
  needsSetUp?: boolean;
}

/** One message of the writer's, and its reply. Each is a record of its own, so that two tabs can add to one chat. */
export interface Exchange {
  /** It sorts by time. */
  id: string;
  question: string;
  /** What was selected. */
  passage?: Passage;
  reply: Reply;
}

export const CUT_SHORT = "The page was closed or reloaded before this was answered.";

export function isUnderWay({ status }: Reply): boolean {
  return status === "running" || status === "held";
}
