import { randomId } from "../../base/random-id";
import type { AskRelay } from "../../protocol/calls";
import { ToolError } from "../../protocol/errors";
import { checkDraft } from "../checks";
import type { Args, Result, ToolContext } from "../context";
import { tryCommit } from "./committing";
import { Draft } from "./draft";
import { UnreadChanges } from "./hashes";
import type { EditName, Planner } from "./plan";
import { withPresentText } from "./present-text";

/**
 * Planning again asks the relay something new only if the writer has typed in the very passage that is being matched.
 */
const MAX_ROUNDS_OF_QUESTIONS = 8;

/**
 * Caches the relay's answers. A cached one arrives within the same task, so nobody can type during a second planning.
 */
function remembering(ask: AskRelay, answers: Map<string, Promise<unknown>>): AskRelay {
  return (name, question) => {
    const key = name + JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, ask(name, question));
    return answers.get(key) as never;
  };
}

interface Editing {
  note: string | null;
  dry_run?: boolean;
}

/**
 * Has `fill` make its edits on a draft of each document, and commits them together. Starts over if the writer types
 * meanwhile.
 */
export async function runEdits<Answer>(
  contexts: [ToolContext, ...ToolContext[]],
  { note, dry_run }: Editing,
  fill: (drafts: Draft[]) => Promise<Answer>,
): Promise<Answer> {
  const answers = new Map<string, Promise<unknown>>();
  const ask = remembering(contexts[0].ask, answers);
  const callId = randomId("call");
  // Only attempts that asked the relay something new count towards the limit, so `rounds` holds each size of the
  // cache.
  for (const rounds = new Set(); rounds.add(answers.size).size <= MAX_ROUNDS_OF_QUESTIONS; ) {
    contexts[0].checkAlive();
    const drafts = contexts.map((context) => new Draft(context, note, ask, callId));
    try {
      const answer = await fill(drafts);
      const due = drafts.length > 1 ? drafts.filter(({ state, start }) => state !== start) : drafts;
      if (dry_run || (await tryCommit(due))) return answer;
    } catch (error) {
      if (!(error instanceof UnreadChanges)) throw error;
      const named = drafts.find(({ context }) => context.document === error.details.document);
      const { context, start } = named ?? (drafts[0] as Draft);
      if (context.session.state === start) throw withPresentText(error, start, context);
    }
  }
  throw new ToolError(
    "CONTENT_CHANGED",
    "The writer is typing in that passage, and nothing was edited. Retry in a moment.",
  );
}

export function runEdit<Answer>(
  context: ToolContext,
  editing: Editing,
  fill: (draft: Draft) => Promise<Answer>,
): Promise<Answer> {
  return runEdits([context], editing, ([draft]) => fill(draft as Draft));
}

export function editHandler<Name extends EditName>(planner: Planner<Name>) {
  return (args: Args<Name>, context: ToolContext): Promise<Result<Name>> =>
    runEdit(context, args, async (draft) => ({
      ...(await draft.add(planner, args)),
      ...(await checkDraft(draft, [args])),
    }));
}
