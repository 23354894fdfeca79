// Calls that go beyond the document in view. None of this is loaded until one arrives.

import type { DocumentSession } from "../../project/session";
import type { IncomingCall } from "../../protocol/calls";
import type { Args } from "../context";
import { withErrorDetails } from "../error-details";
import { type DocumentHints, documentNumberIn } from "../naming";
import { type Runtime, runOn, withinSizeLimit } from "../running";
import { checkMeantDocument, mayHitWrongDocument } from "../wrong-document";
import { applyAcross, type RoutedStep, replaceAcross } from "./edit-across";
import { createDocument, deleteDocument, moveDocument } from "./files";
import { DocumentFinder } from "./finder";
import { type DocumentHandle, withSessions } from "./handle";
import { listDocuments } from "./list";
import { searchAcross } from "./search";

const PROJECT_HANDLERS = {
  list_documents: listDocuments,
  create_document: createDocument,
  move_document: moveDocument,
  delete_document: deleteDocument,
};

export async function answerProjectTool(call: IncomingCall, runtime: Runtime): Promise<object> {
  const handler = PROJECT_HANDLERS[call.tool as keyof typeof PROJECT_HANDLERS];
  const finder = new DocumentFinder(runtime.services, call.lastRead, call.caller);
  return withinSizeLimit(call, await handler(call.args as never, { call, finder, ...runtime }));
}

/** Undefined where the arguments name no document within reach. */
async function documentNamedBy(
  args: DocumentHints,
  finder: DocumentFinder,
): Promise<DocumentHandle | undefined> {
  if (args.document) return finder.find(args.document);
  if (args.reply_to) return finder.withThread(args.reply_to);
  const number = documentNumberIn(args);
  return number ? finder.withNumber(number) : undefined;
}

/**
 * Finds each edit's document: the one that it names, or else the one that the batch names, or else the one in view.
 */
async function routeSteps(
  batch: Args<"apply_edits">,
  finder: DocumentFinder,
  inView: () => Promise<DocumentHandle>,
) {
  const targetOf = async (args: DocumentHints) =>
    args.document && (await finder.isGlob(args.document)) ? args.document : documentNamedBy(args, finder);
  const own: Array<RoutedStep["target"] | undefined> = [];
  for (const [index, step] of batch.edits.entries())
    own.push(await withErrorDetails({ index }, () => targetOf(step)));
  let defaultTarget = await targetOf({ ...batch, edits: [] });
  if (!defaultTarget && own.includes(undefined)) {
    // If a batch names no document, and all its section IDs belong to one, its other edits go there too.
    const byId = new Map(
      own.flatMap((handle) => (typeof handle === "object" ? [[handle.document, handle]] : [])),
    );
    const [only] = byId.size === 1 && !batch.edits.some(({ document }) => document) ? byId.values() : [];
    defaultTarget = only ?? (await inView());
  }
  const steps = batch.edits.map(
    (step, index) => ({ step, target: own[index] ?? defaultTarget }) as RoutedStep,
  );
  return { steps, defaultTarget };
}

/** `shown` was in view when the call arrived, and is held open. */
export async function answerInNamedDocument(
  call: IncomingCall,
  shown: DocumentSession,
  runtime: Runtime,
): Promise<object> {
  const { project } = runtime.services;
  const finder = new DocumentFinder(runtime.services, call.lastRead, call.caller);
  const context = { call, finder, ...runtime };
  const args: DocumentHints = call.args;

  async function inView(): Promise<DocumentHandle> {
    // A name or an ID in one edit of a batch does not show where another is meant to go.
    const unnamed = { ...call, args: { ...args, edits: [] } };
    if (mayHitWrongDocument(unnamed, shown)) await checkMeantDocument(unnamed, shown, project);
    return finder.handleOf(shown.record.peek());
  }

  let handle: DocumentHandle;
  if (call.tool === "apply_edits") {
    const batch = args as Args<"apply_edits">;
    const { steps, defaultTarget } = await routeSteps(batch, finder, inView);
    const targets = [
      ...steps.map(({ target }) => target),
      ...(batch.expected_hash && defaultTarget ? [defaultTarget] : []),
    ];
    const [first] = targets;
    if (
      typeof first !== "object" ||
      targets.some((each) => typeof each === "string" || each.document !== first.document)
    )
      return withinSizeLimit(call, await applyAcross(batch, steps, defaultTarget, context));
    handle = first;
  } else if (args.document && (await finder.isGlob(args.document))) {
    if (call.tool === "search_document")
      return withinSizeLimit(call, await searchAcross(args as never, finder, call));
    if (call.tool === "replace_text")
      return withinSizeLimit(call, await replaceAcross(args as never, context));
    handle = await finder.find(args.document);
  } else handle = (await documentNamedBy(args, finder)) ?? (await inView());

  return withSessions([handle], ([session]) => runOn(call, session as DocumentSession, runtime));
}
