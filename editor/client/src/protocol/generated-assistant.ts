// Generated from assistant/protocol.py by `make generate`.

export type Provider = "anthropic" | "openai" | "gemini" | "openrouter" | "compatible";

export type ToAssistant = AssistantHello | Warm | ListModels | Start | Stop | Permit;

export type RunEvent = Started | Streamed | Step | Permission | Done | Failed;

export type FromAssistant = Offers | Models | Started | Streamed | Step | Permission | Done | Failed;

export interface AssistantHello {
  type: "hello";
  /** Standalone's. Elsewhere the cookie signs in */
  key?: string | null;
  account_id?: string | null;
}

export interface Warm {
  type: "warm";
  provider?: "anthropic" | "openai" | "gemini" | "openrouter" | "compatible" | null;
}

export interface ListModels {
  type: "list_models";
  id: string;
  answerer: OwnModel;
}

export interface OwnModel {
  kind: "own";
  provider: "anthropic" | "openai" | "gemini" | "openrouter" | "compatible";
  model: string;
  key: string;
  /** For a compatible provider: the address that speaks OpenAI's chat completions */
  url?: string | null;
}

export interface Start {
  type: "start";
  id: string;
  answerer: OwnModel | Offered;
  task: Rewrite | Conversation;
  /** Every call of the run goes to this tab */
  editor_session: string;
  /** The one that was in view. A call that names none goes to it, whatever is in view by then */
  document: string;
  style_notes?: string | null;
}

export interface Offered {
  kind: "offered";
  id: string;
}

export interface Rewrite {
  kind: "rewrite";
  instruction: string;
  passage: Passage;
  /** The new text follows the passage, and does not replace it */
  continues?: boolean;
}

export interface Passage {
  text: string;
  before: string;
  /** Some of the text on either side */
  after: string;
}

export interface Conversation {
  kind: "conversation";
  id: string;
  /** The last is the one to answer */
  turns: Array<Turn>;
  passage?: Passage | null;
  about?: "document" | "project";
}

export interface Turn {
  from_writer: boolean;
  text: string;
}

export interface Stop {
  type: "stop";
  id: string;
}

export interface Permit {
  type: "permit";
  id: string;
  question: string;
  option: string;
}

export interface Started {
  type: "started";
  id: string;
  agent_id: string;
  /** That of its calls, which tells them from those of the agent's other runs */
  agent_session: string;
  /** Who takes it, as its changes and its reply are signed */
  name: string;
}

export interface Streamed {
  type: "streamed";
  id: string;
  text: string;
}

export interface Step {
  type: "step";
  id: string;
  step: string;
  title: string;
  status: "running" | "done" | "failed";
  /** It changes the text */
  edits?: boolean;
}

export interface Permission {
  type: "permission";
  id: string;
  question: string;
  title: string;
  detail?: string | null;
  options: Array<PermissionOption>;
}

export interface PermissionOption {
  id: string;
  label: string;
  allows: boolean;
}

export interface Done {
  type: "done";
  id: string;
  text: string;
}

export interface Failed {
  type: "failed";
  id: string;
  /** For the writer: the cause, and what to do */
  message: string;
  /** Trying again will not help until the key, the model or the address is changed */
  needs_setup?: boolean;
}

export interface Offers {
  type: "offers";
  offers: Array<Offer>;
  /** Those that an `OwnModel` may name on this server */
  providers: Array<"anthropic" | "openai" | "gemini" | "openrouter" | "compatible">;
  /** The hosts that a compatible provider may be at. Null for any */
  hosts: Array<string> | null;
}

export interface Offer {
  /** The same whenever this one is offered, so that a browser can remember it */
  id: string;
  kind: "model" | "agent";
  name: string;
  /** Who gets the text, in words for the writer */
  recipient: string;
  /** Of today's allowance */
  requests_left?: number | null;
}

export interface Models {
  type: "models";
  id: string;
  models: Array<string>;
}
