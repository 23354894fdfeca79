// Calls that go beyond the document in view. None of this is loaded until one arrives.
import type { DocumentSession } from "../../project/session";
import type { IncomingCall } from "../../protocol/calls";
import { ToolError } from "../../protocol/errors";
import type { Args } from "../context";
import { checkNamed, mayBeAstray } from "../gate";
import { type Naming, numberNamedBy } from "../naming";
import { type Desk, fitted, runOn } from "../running";
import { applyAcross, type Routed, replaceAcross } from "./edit-across";
import { createDocument, deleteDocument, moveDocument } from "./files";
import { listDocuments } from "./list";
import { type Place, withSessions } from "./place";
import { Reach } from "./reach";
import { searchAcross } from "./search";

const PROJECT_HANDLERS = {
  list_documents: listDocuments,
  create_document: createDocument,
  move_document: moveDocument,
  delete_document: deleteDocument,
};

export async function answerOfProject(call: IncomingCall, desk: Desk): Promise<object> {
  const handler = PROJECT_HANDLERS[call.tool as keyof typeof PROJECT_HANDLERS];
  const reach = new Reach(desk.services, call.lastRead, call.caller);
  return fitted(call, await handler(call.args as never, { call, reach, ...desk }));
}

/** Undefined where the arguments name no document within reach. */
async function placeNamedBy(args: Naming, reach: Reach): Promise<Place | undefined> {
  if (args.document) return reach.find(args.document);
  if (args.reply_to) return reach.withThread(args.reply_to);
  const number = numberNamedBy(args);
  return number ? reach.withNumber(number) : undefined;
}

/** Where each edit of a batch goes: where it says itself, or else where the batch does, or else to `inView`. */
async function routed(batch: Args<"apply_edits">, reach: Reach, inView: () => Promise<Place>) {
  const targetOf = async (args: Naming) =>
    args.document && (await reach.isGlob(args.document)) ? args.document : placeNamedBy(args, reach);
  const own: Array<Routed["target"] | undefined> = [];
  for (const [index, step] of batch.edits.entries())
    own.push(
      await targetOf(step).catch((error: unknown) => {
        if (error instanceof ToolError) error.details.index = index;
        throw error;
      }),
    );
  let usual = await targetOf({ ...batch, edits: [] });
  if (!usual && own.includes(undefined)) {
    // The IDs in a batch that names no document speak for all of it, if they agree.
    const byId = new Map(
      own.flatMap((place) => (typeof place === "object" ? [[place.document, place]] : [])),
    );
    const [only] = byId.size === 1 && !batch.edits.some(({ document }) => document) ? byId.values() : [];
    usual = only ?? (await inView());
  }
  const steps = batch.edits.map((step, index) => ({ step, target: own[index] ?? usual }) as Routed);
  return { steps, usual };
}

/** `shown` was in view when the call arrived, and is held open. */
export async function answerWhereNamed(
  call: IncomingCall,
  shown: DocumentSession,
  desk: Desk,
): Promise<object> {
  const { project } = desk.services;
  const reach = new Reach(desk.services, call.lastRead, call.caller);
  const context = { call, reach, ...desk };
  const args: Naming = call.args;

  async function inView(): Promise<Place> {
    // A name or an ID in one edit of a batch does not show where another is meant to go.
    const unnamed = { ...call, args: { ...args, edits: [] } };
    if (mayBeAstray(unnamed, shown)) await checkNamed(unnamed, shown, project);
    return reach.placeOf(shown.record.peek());
  }

  let place: Place;
  if (call.tool === "apply_edits") {
    const batch = args as Args<"apply_edits">;
    const { steps, usual } = await routed(batch, reach, inView);
    const targets = [...steps.map(({ target }) => target), ...(batch.expected_hash && usual ? [usual] : [])];
    const [first] = targets;
    if (
      typeof first !== "object" ||
      targets.some((each) => typeof each === "string" || each.document !== first.document)
    )
      return fitted(call, await applyAcross(batch, steps, usual, context));
    place = first;
  } else if (args.document && (await reach.isGlob(args.document))) {
    if (call.tool === "search_document") return fitted(call, await searchAcross(args as never, reach, call));
    if (call.tool === "replace_text") return fitted(call, await replaceAcross(args as never, context));
    place = await reach.find(args.document);
  } else place = (await placeNamedBy(args, reach)) ?? (await inView());

  return withSessions([place], ([session]) => runOn(call, session as DocumentSession, desk));
}
