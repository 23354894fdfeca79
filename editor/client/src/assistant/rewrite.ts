// Applies a quick action's answer, by the same path as an agent's edit.
import type { EditorState } from "@codemirror/state";
import type { DocumentSession } from "../project/session";
import type { IncomingCall } from "../protocol/calls";
import { ToolError } from "../protocol/errors";
import type { Caller } from "../protocol/generated";
import { difference, type Replacement } from "../text/difference";
import { withImages } from "../text/images";
import { merge } from "../text/merge";
import { checkDraft } from "../tools/checks";
import type { Services } from "../tools/context";
import { runEdit } from "../tools/editing/run";
import { checkNotPaused } from "../tools/gate";
import { inHouseStyle } from "../tools/quotes/house-style";
import { keptInItsBlock } from "../tools/quotes/house-style/nesting";
import { contextFor } from "../tools/running";
import type { Action } from "./actions";
import { continuation, inItsBlock, withPictures } from "./fit-answer";
import type { FollowedPassage } from "./followed";

/** The passage as the model was given it. */
export interface Asked {
  text: string;
  /** The rest of its last line. */
  rest: string;
}

export interface Rewrite {
  session: DocumentSession;
  action: Action;
  passage: FollowedPassage;
  asked: Asked;
  answer: string;
  caller: Caller;
  signal: AbortSignal;
}

const CHANGED = "The passage was changed meanwhile, so it was left as it is.";

export function askedOf({ doc }: EditorState, passage: FollowedPassage): Asked {
  const { from, to } = passage.in(doc);
  return { text: doc.sliceString(from, to), rest: doc.sliceString(to, doc.lineAt(to).to) };
}

function replacementIn(state: EditorState, { action, passage, asked, answer }: Rewrite): Replacement {
  const { from, to } = passage.in(state.doc);
  const now = askedOf(state, passage);
  if (action.continues) {
    if (now.text !== asked.text || now.rest !== asked.rest) throw new Error(CHANGED);
    // A small model starts by saying the passage again.
    const added = answer.startsWith(asked.text) ? answer.slice(asked.text.length).trim() : answer;
    return { from: to, to, insert: added && continuation(state.doc, to, withImages(added, state.doc)) };
  }
  const fitted = withPictures(asked.text, inItsBlock(state.doc, { from, to }, answer), state.doc);
  const insert = now.text ? merge(asked.text, now.text, fitted) : null;
  if (insert === null) throw new Error(CHANGED);
  return { from, to, insert };
}

/** The tools' errors are worded for agents. */
function forWriter(error: unknown): unknown {
  if (!(error instanceof ToolError) || error.code === "AGENTS_PAUSED") return error;
  if (error.code === "SECTION_LOCKED")
    return new Error(`${error.details.locked_by} has locked that section, so nothing changed.`);
  if (error.code === "STORAGE_FAILED")
    return new Error("The browser could not store the edit, so nothing changed.");
  if (error.code === "PAYLOAD_TOO_LARGE") return error;
  return new Error("The answer would have lost or garbled part of the text, so nothing changed.");
}

/** Gives whether it changed anything. */
export async function applyRewrite(services: Services, rewrite: Rewrite): Promise<boolean> {
  const { session, action, caller, signal } = rewrite;
  const call: IncomingCall = {
    tool: "replace_text",
    args: {},
    caller,
    signal,
    lastRead: session.id,
    checkAlive() {
      signal.throwIfAborted();
      checkNotPaused(services.preferences);
    },
    ask: () => Promise.reject(new TypeError("A passage that is known needs no finding")),
    didRead() {},
    ifUndelivered() {},
  };
  const editing = { note: action.title, expected_hash: null };
  return runEdit(contextFor(call, services, session), editing, async (draft) => {
    const { state } = draft;
    const replacement = replacementIn(state, rewrite);
    const { from, to } = replacement;
    const wording = { search: state.sliceDoc(from, to), replace: replacement.insert };
    const words = difference(wording.search, keptInItsBlock(state, wording, replacement).insert, from);
    const changes: Replacement[] = [];
    // Models straighten quotes and join lines unasked. Where the house style undoes that, nothing is left to change.
    inHouseStyle(state, wording, words, { mayBeStyleEdit: false }).iterChanges(
      (start, end, _from, _to, inserted) => {
        changes.push(...difference(state.sliceDoc(start, end), inserted.toString(), start));
      },
    );
    await draft.add<"replace_text">(() => ({ changes, result: () => ({}) as never }), editing as never);
    await checkDraft(draft, [{ ...wording, ...editing }]);
    return !draft.changes.empty;
  }).catch((error) => Promise.reject(forWriter(error)));
}
