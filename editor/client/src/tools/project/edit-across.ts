// One call that edits several documents, all or none.

import { ToolError } from "../../protocol/errors";
import { hashText } from "../../text/hash";
import { checkDraft } from "../checks";
import { newTextOf } from "../checks/sent-text";
import type { Args, ToolContext } from "../context";
import type { Draft } from "../editing/draft";
import { runEdits } from "../editing/run";
import { withErrorDetails } from "../error-details";
import { argumentsFor, contextFor } from "../running";
import { addStep, type Step } from "../sections/batch";
import type { ProjectContext } from "./context";
import { globMatcher } from "./finder";
import { type DocumentHandle, unreadWarnings, withSessions } from "./handle";
import { checkCount, inDocument, replaceInEach, type Survey, survey } from "./replace-everywhere";

const MAX_WARNINGS = 20;

/** An edit, with its document or its glob. */
export interface RoutedStep {
  step: Step;
  target: DocumentHandle | string;
}

async function surveyGlobs(steps: RoutedStep[], context: ProjectContext): Promise<Map<Step, Survey>> {
  const surveys = new Map<Step, Survey>();
  for (const [index, { step, target }] of steps.entries()) {
    if (typeof target !== "string") continue;
    const found = await withErrorDetails({ index }, async () => {
      if (step.op === "replace_text") return survey(target, step, context);
      throw new ToolError(
        "INVALID_REQUEST",
        `Only replace_text takes a glob. Give this ${step.op} a document.`,
      );
    });
    surveys.set(step, found);
  }
  return surveys;
}

/** Makes the edits in order, and checks each draft as a whole. */
async function fill(
  drafts: Draft[],
  handles: DocumentHandle[],
  steps: RoutedStep[],
  surveys: Map<Step, Survey>,
) {
  const draftAt = new Map(handles.map(({ document }, index) => [document, drafts[index] as Draft]));
  const stepsOf = new Map(drafts.map((draft): [Draft, Step[]] => [draft, []]));
  const results: object[] = [];
  for (const [index, { step, target }] of steps.entries()) {
    // A glob also takes in what the earlier edits have written.
    const fits =
      typeof target === "string" ? globMatcher(target) : (path: string) => path === target.document;
    const own = handles.filter(
      (handle) => (typeof target !== "string" || handle.matchesGlobs) && fits(handle.document),
    );
    const targets = own.map(({ document }) => draftAt.get(document) as Draft);
    for (const draft of targets) stepsOf.get(draft)?.push(step);
    const found = surveys.get(step);
    if (found && step.op === "replace_text") {
      results.push({
        op: step.op,
        ...(await withErrorDetails({ index }, () => replaceInEach(targets, step, found))),
      });
      continue;
    }
    const draft = targets[0] as Draft;
    const { document, session } = draft.context;
    const later = steps
      .slice(index + 1)
      .filter((each) => (each.target as DocumentHandle).document === document);
    const upcoming = later.map((each) => newTextOf(each.step));
    const args = argumentsFor(step.op, step, session);
    results.push({ document, ...(await inDocument(draft, () => addStep(draft, args, index, upcoming))) });
  }
  const warnings: string[] = [];
  for (const [draft, own] of stepsOf) {
    const checked = draft.state === draft.start ? {} : await inDocument(draft, () => checkDraft(draft, own));
    warnings.push(...(checked.warnings ?? []).map((warning) => `In "${draft.context.document}": ${warning}`));
  }
  return { results, warnings };
}

/** `defaultTarget` is the document that the batch itself names, which is the one that its `expected_hash` is for. */
export async function applyAcross(
  batch: Pick<Args<"apply_edits">, "note" | "dry_run" | "expected_hash">,
  steps: RoutedStep[],
  defaultTarget: RoutedStep["target"] | undefined,
  context: ProjectContext,
) {
  const { call, services, finder } = context;
  const guarded = batch.expected_hash && typeof defaultTarget === "object" ? [defaultTarget] : [];
  if (batch.expected_hash && !guarded.length)
    throw new ToolError(
      "INVALID_REQUEST",
      "A hash is of one document. Give expected_hash in that document's edit.",
    );
  const surveys = await surveyGlobs(steps, context);
  const named = steps.flatMap(({ step, target }) => surveys.get(step)?.likely ?? (target as DocumentHandle));
  const handles = [...new Map([...guarded, ...named].map((handle) => [handle.document, handle])).values()];
  checkCount(handles.length);
  // No document matched. Running the edits on none throws the first edit's own error.
  if (!handles.length) await fill([], [], steps, surveys);

  return withSessions(handles, async (sessions) => {
    const contexts = sessions.map((session) => contextFor(call, services, session));
    const answer = await runEdits(contexts as [ToolContext], batch, async (drafts) => {
      const [first] = drafts as [Draft];
      if (guarded.length) await inDocument(first, async () => first.expect(batch.expected_hash));
      const filled = await fill(drafts, handles, steps, surveys);
      const documents = drafts
        .filter(({ state, start }) => state !== start)
        .map(({ context: { document }, start, state }) => ({
          document,
          content_hash: hashText((batch.dry_run ? start : state).doc),
        }));
      return { ...filled, documents };
    });
    const warnings = [
      ...contexts.flatMap(({ remarks }) => remarks.unsaved ?? []),
      ...unreadWarnings([...new Set([...surveys.values()].flatMap(({ unread }) => unread))]),
      ...(surveys.size && finder.limitation ? [finder.limitation] : []),
      ...answer.warnings.slice(0, MAX_WARNINGS),
    ];
    return {
      ...answer.documents[0],
      results: answer.results,
      applied: !batch.dry_run,
      documents: answer.documents,
      ...(warnings.length && { warnings }),
      ...(contexts.some(({ remarks }) => remarks.suggested) && { suggested: true }),
    };
  });
}

/**
 * `replace_text` with a glob. It runs as a batch of one edit, and the result is reshaped to that of `replace_text`.
 */
export async function replaceAcross(args: Args<"replace_text">, context: ProjectContext): Promise<object> {
  const steps: RoutedStep[] = [{ step: { ...args, op: "replace_text" }, target: args.document as string }];
  const batch = { note: args.note, dry_run: false, expected_hash: null };
  const {
    results,
    applied: _,
    ...whole
  } = await applyAcross(batch, steps, undefined, context).catch((error) => {
    if (error instanceof ToolError) delete error.details.index;
    throw error;
  });
  const { op: __, ...result } = results[0] as { op: string };
  return { ...result, ...whole };
}
