import type { ChangeDesc, Text } from "@codemirror/state";
import type { Project } from "../project/project";
import type { Readings } from "../project/readings";
import type { DocumentSession } from "../project/session";
import type { IncomingCall } from "../protocol/calls";
import type { Caller, EditorTools } from "../protocol/generated";
import type { Preferences } from "../storage/preferences";
import type { RequestDeliveries } from "./comments/deliveries";
import type { OtherTabs } from "./comments/other-tabs";
import type { EventQueues } from "./events/queues";
import type { CallerRef, Windows } from "./windows";

export interface Confirmation {
  caller: Caller;
  documentName: string;
  title: string;
  /** Plain text. */
  detail: string | null;
  /** Shown as a diff. */
  change?: { before: Text; after: Text; changes: ChangeDesc };
  /** Closes the dialog, or withdraws it while it waits its turn. The promise then rejects with the reason. */
  signal: AbortSignal;
}

/** The person at the keyboard, as tools see them. */
export interface Writer {
  /** True for Accept. */
  confirm(question: Confirmation): Promise<boolean>;
  /** Shows the writer a notice, for example of what an agent did in another document. */
  tell(text: string, tone: "info" | "error", action?: { label: string; run(): unknown }): void;
  /** While an input method is composing text at the cursor: resolves when it ends. Otherwise null. */
  composition(): Promise<void> | null;
}

/** The objects that all tool calls in a tab share. */
export interface Services {
  project: Project;
  preferences: Preferences;
  windows: Windows;
  requests: RequestDeliveries;
  events: EventQueues;
  otherTabs: OtherTabs;
  writer: Writer;
}

/**
 * Tells a handler when to stop. That is when its call ends or, if the call timed out on a question to the writer,
 * when the question is withdrawn.
 */
export interface Lifetime extends Pick<IncomingCall, "signal" | "checkAlive" | "didRead"> {
  /** Asks the writer. Throws unless they accept. */
  confirm(question: Pick<Confirmation, "title" | "detail" | "change">): Promise<void>;
}

export interface ToolContext extends Services, Omit<IncomingCall, "tool" | "args">, Lifetime {
  /** The document that the call names, or else the one in view when it arrived. The call stays with it. */
  session: DocumentSession;
  /** What results call it. */
  readonly document: string;
  /** What this agent has read of it. */
  readings: Readings;
  /** The IDs of the sections whose text is in the result. */
  sent: string[] | "all";
  /** Whether `other` is the calling agent, and isn't known to be a different chat window of it. */
  isSelf(other: CallerRef): boolean;
  /** What committing adds to the result. `unsaved` says why the file lacks the edit. */
  remarks: { suggested?: true; unsaved?: string };
}

export type ToolName = keyof EditorTools;
/** The tools that work on the project as a whole, and so are given no document session. */
export const PROJECT_TOOLS = [
  "list_documents",
  "create_document",
  "move_document",
  "delete_document",
] as const;
export type DocumentToolName = Exclude<ToolName, (typeof PROJECT_TOOLS)[number]>;
export type Args<Name extends ToolName> = EditorTools[Name]["args"];
export type Result<Name extends ToolName> = EditorTools[Name]["result"];

/** Text in `args` has "\n" for every line break. */
export type Handlers<Names extends DocumentToolName = DocumentToolName> = {
  [Name in Names]: (args: Args<Name>, context: ToolContext) => Result<Name> | Promise<Result<Name>>;
};
