import type { ChangeSpec, EditorState, Transaction } from "@codemirror/state";
import type { Readings } from "../../project/readings";
import type { AskRelay } from "../../protocol/calls";
import type { Section } from "../../state/sections";
import type { Args, Result, ToolContext, ToolName } from "../context";
import type { Proof } from "./hashes";

export type EditName = {
  [Name in ToolName]: "expected_hash" extends keyof Args<Name> ? Name : never;
}[ToolName];

export interface PlanContext extends Pick<ToolContext, "caller" | "isSelf"> {
  /** Asks the relay. Answers are cached for the rest of the call. */
  ask: AskRelay;
  readings: Readings;
  /** The texts that the call's later edits will put in. */
  upcoming: string[];
  /** What the hashes that came with the edit show about this section. */
  proofFor(section: Section): Proof;
}

/** Text that is deleted and put in elsewhere. */
export interface Move {
  from: number;
  to: number;
  /** Where an offset into it is in the new text. */
  place(offset: number): number;
}

/** An edit, worked out but not made. Its positions are those of the state that it was planned on. */
export interface Plan<Outcome = unknown> {
  changes: ChangeSpec;
  /** May throw to refuse the edit. */
  result(transaction: Transaction): Outcome;
  /** Sections that must be free of other agents' locks even if their text stays. */
  targets?: string[];
  /** Where sections start in the new text. Null stands for a new one. */
  pins?: Array<[at: number, id: string | null]>;
  moves?: Move[];
  /**
   * By section ID, the text that the agent believes it has written, where a merge made the real text differ.
   * Otherwise null.
   */
  assumedTexts?: Map<string, string | null>;
}

export type Outcome<Name extends EditName> = Omit<Result<Name>, "content_hash">;

/** Reads only the state it is given, and changes nothing: it is called again if the text changes while it waits. */
export type Planner<Name extends EditName> = (
  state: EditorState,
  args: Args<Name>,
  context: PlanContext,
) => Plan<Outcome<Name>> | Promise<Plan<Outcome<Name>>>;
