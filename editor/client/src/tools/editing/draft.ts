import type { ChangeSet, EditorState, Transaction, TransactionSpec } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import type { Readings } from "../../project/readings";
import type { AskRelay } from "../../protocol/calls";
import { type AgentEdit, agentEdit } from "../../state/authorship";
import { endingsFor } from "../../state/line-endings";
import { reviewField, setMarks } from "../../state/review";
import {
  isDirty,
  markSeen,
  outlineChange,
  pinSections,
  pinsFor,
  type Section,
  sectionById,
} from "../../state/sections";
import { hashText } from "../../text/hash";
import type { Args, Result, ToolContext } from "../context";
import { agentsSuggest } from "../gate";
import { checkLocks, checkSize } from "./guards";
import { checkHash, type Proof } from "./hashes";
import type { EditName, Planner } from "./plan";
import { specOf } from "./spec";

/** One call's edits, made on a copy of the state. Nothing is real until `spec` is committed. */
export class Draft {
  readonly start: EditorState;
  state: EditorState;
  changes: ChangeSet;
  readonly readings: Readings;
  readonly call: AgentEdit;
  private readonly wasSuggesting: boolean;
  /** The IDs of the sections that any of the edits touched. */
  private readonly involved = new Set<string>();
  private readonly hashes: Array<(section: Section) => Proof> = [];

  constructor(
    readonly context: ToolContext,
    note: string | null,
    private readonly ask: AskRelay = context.ask,
    callId = randomId("call"),
  ) {
    this.start = this.state = context.session.state;
    this.changes = this.start.changes();
    this.readings = context.readings.draft();
    this.wasSuggesting = agentsSuggest(context.preferences).peek();
    this.call = { id: callId, caller: context.caller, note, suggests: this.wasSuggesting };
  }

  /** Makes it a direct edit even in Suggest mode, for one that the writer has already accepted. */
  asAccepted(): this {
    this.call.suggests = false;
    return this;
  }

  /** Whether the text and the agents' mode are still those that it was made for. */
  get isCurrent(): boolean {
    const { session, preferences } = this.context;
    return session.state === this.start && agentsSuggest(preferences).peek() === this.wasSuggesting;
  }

  /** A hash is of what the agent read, so it is checked against the text from before the call. */
  expect(hash: string | null): void {
    this.hashes.push(checkHash(this.start, hash, this.readings));
  }

  proofFor = (section: Section): Proof => {
    const proofs = this.hashes.map((proof) => proof(section));
    return proofs.includes("seen") ? "seen" : (proofs.find(Boolean) ?? null);
  };

  /** Plans one edit and applies it to the draft. `upcoming` holds the new texts of the batch's later edits. */
  async add<Name extends EditName>(
    planner: Planner<Name>,
    args: Args<Name>,
    upcoming: string[] = [],
  ): Promise<Result<Name>> {
    const { ask, readings, state, proofFor } = this;
    const { caller, isSelf } = this.context;
    this.expect(args.expected_hash);
    const plan = await planner(state, args, { caller, ask, readings, upcoming, proofFor, isSelf });
    const written = [...(plan.assumedTexts ?? [])]
      .filter(([, assumed]) => assumed === null)
      .map(([id]) => id);
    const transaction = state.update(specOf(state, plan), {
      effects: markSeen.of({ agent: caller.id, ids: written, seen: true }),
      annotations: agentEdit.of(this.editWith(args.note)),
      filter: false,
    });
    checkSize(transaction.newDoc);
    const result = plan.result(transaction);
    checkLocks(transaction, isSelf, plan.targets);
    readings.learn(transaction, caller, plan.assumedTexts);
    this.advance(transaction, written);
    return { ...result, content_hash: hashText(this.state.doc) } as Result<Name>;
  }

  /** All the edits as one transaction, which leaves the same IDs, marks and selection as they did in turn. */
  get spec(): TransactionSpec {
    const { start, state, changes } = this;
    const { caller } = this.context;
    const sections = [...this.involved].flatMap((id) => sectionById(state, id) ?? []);
    const marks = [true, false].map((seen) => {
      const ids = sections.map(({ id }) => id).filter((id) => isDirty(state, id, caller) !== seen);
      return markSeen.of({ agent: caller.id, ids, seen });
    });
    // A selection that is set, even to where it would be anyway, can end a composition.
    const selection = state.selection.eq(start.selection.map(changes)) ? undefined : state.selection;
    const endings = endingsFor(state, changes.invertedDesc);
    const effects = [pinSections.of(pinsFor(state, sections)), ...marks, ...endings];
    return {
      changes,
      selection,
      effects: changes.empty ? effects : [...effects, setMarks.of(state.field(reviewField))],
    };
  }

  private editWith(note: string | null): AgentEdit {
    const { call } = this;
    return note && note !== call.note ? { ...call, note, ...(call.note && { batchNote: call.note }) } : call;
  }

  private advance(transaction: Transaction, written: string[]): void {
    for (const id of written) this.involved.add(id);
    for (const { id } of outlineChange(transaction).after) this.involved.add(id);
    this.changes = this.changes.compose(transaction.changes);
    this.state = transaction.state;
  }
}
