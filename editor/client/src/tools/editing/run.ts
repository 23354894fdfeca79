import type { AskRelay } from "../../protocol/calls";
import { ToolError } from "../../protocol/errors";
import { MAX_PAYLOAD_BYTES } from "../../protocol/generated";
import { sectionById } from "../../state/sections";
import { exceedsBytes } from "../../text/encoding";
import type { Args, Result, ToolContext } from "../context";
import { Draft } from "./draft";
import { UnreadChanges } from "./guards";
import type { EditName, Planner } from "./plan";
import { markRead, readingsOf } from "./readings";

/** Only typing in the very passages that the relay is asked about makes an edit ask again. */
const MAX_ROUNDS_OF_QUESTIONS = 8;

/** A remembered answer comes within the same task, so nobody can type while the edit is planned again. */
function remembering(ask: AskRelay, answers: Map<string, Promise<unknown>>): AskRelay {
  return (name, question) => {
    const key = name + JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, ask(name, question));
    return answers.get(key) as never;
  };
}

/** Resolves when the writer's input method is done, if the draft would disturb the line that it is composing. */
function compositionInTheWay(
  { start, changes }: Draft,
  { writer, signal }: ToolContext,
): Promise<void> | null {
  const { from, to } = start.doc.lineAt(start.selection.main.head);
  const ended = changes.touchesRange(from, to) && writer.composition();
  if (!ended) return null;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    ended.then(resolve, reject);
  });
}

function handOver(refusal: UnreadChanges, draft: Draft, context: ToolContext): ToolError {
  if (exceedsBytes(JSON.stringify(refusal), MAX_PAYLOAD_BYTES)) {
    const { current_content: _, also_changed: __, section_hash: ___, ...details } = refusal.details;
    const advice =
      "The section changed, and nothing was edited. Read it in pages with read_document, then retry.";
    return new ToolError(refusal.code, advice, details);
  }
  // Earlier edits of a batch were never made, so the text to hand over is that from before them.
  const sections = refusal.sections.flatMap(({ id }) => sectionById(draft.start, id) ?? []);
  markRead(context, draft.start, sections);
  return refusal;
}

export function newDraft(context: ToolContext, ask = context.ask): Draft {
  return new Draft(context.workspace.state, context.caller, ask, readingsOf(context));
}

/** Has `fill` make its edits on a draft of the latest text, and commits them as one. */
export async function runEdit<Answer>(
  context: ToolContext,
  { note, dry_run }: { note: string | null; dry_run?: boolean },
  fill: (draft: Draft) => Promise<Answer>,
): Promise<Answer> {
  const answers = new Map<string, Promise<unknown>>();
  const ask = remembering(context.ask, answers);
  // How many answers each attempt began with.
  for (const rounds = new Set(); rounds.add(answers.size).size <= MAX_ROUNDS_OF_QUESTIONS; ) {
    context.checkAlive();
    const draft = newDraft(context, ask);
    const isStale = () => context.workspace.state !== draft.start;
    let answer: Answer;
    try {
      answer = await fill(draft);
    } catch (error) {
      if (!(error instanceof UnreadChanges)) throw error;
      if (isStale()) continue;
      throw handOver(error, draft, context);
    }
    if (dry_run) return answer;
    if (isStale()) continue;
    const composition = compositionInTheWay(draft, context);
    if (composition) {
      await composition;
      continue;
    }
    await context.commit(draft.spec, note);
    draft.readings.keep();
    return answer;
  }
  throw new ToolError(
    "CONTENT_CHANGED",
    "The writer is typing in that passage, and nothing was edited. Retry in a moment.",
  );
}

export function editHandler<Name extends EditName>(planner: Planner<Name>) {
  return (args: Args<Name>, context: ToolContext): Promise<Result<Name>> =>
    runEdit(context, args, (draft) => draft.add(planner, args));
}
