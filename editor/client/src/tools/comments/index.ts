import type { EditorState, StateEffect } from "@codemirror/state";
import { Recent } from "../../base/recent";
import { ToolError } from "../../protocol/errors";
import type { CommentThread } from "../../protocol/generated";
import {
  addThread,
  findThread,
  message,
  newThread,
  removeThread,
  statusOf,
  type Thread,
  threadsInOrder,
  updateThread,
} from "../../state/comments";
import type { Anchor } from "../../state/comments/anchor";
import { placeOf } from "../../state/sections";
import { storageFailed } from "../commit";
import type { Args, Handlers, Result, ToolContext } from "../context";
import { excerpt } from "../events/excerpts";
import { locateQuote } from "../quotes";
import { resolveSection } from "../sections/resolve";
import { listPage } from "../size/fitting";
import { settleRequests } from "./requests";

const LISTED_QUOTE = 1000;
const REMEMBERED_LISTINGS = 2000;

/**
 * For each agent and thread, how many messages `list_comments` has shown. Listing doesn't claim a request, since the
 * agent may only be looking. But if it then replies, that answers all the messages it has seen.
 */
const listed = new Recent<string, number>(REMEMBERED_LISTINGS);

async function locate(
  state: EditorState,
  { quote, section, occurrence }: Args<"add_comment">,
  context: ToolContext,
): Promise<Anchor> {
  if (quote !== null) return locateQuote(state, quote, context, { section, occurrence });
  const { from } = await resolveSection(state, section as string, context);
  return { from, to: state.doc.lineAt(from).to };
}

/** Finding a loose quote takes a moment, in which the writer may type. */
async function locateNow(args: Args<"add_comment">, context: ToolContext): Promise<Anchor> {
  for (;;) {
    const { state } = context.session;
    const anchor = await locate(state, args, context);
    context.checkAlive();
    if (context.session.state.doc === state.doc) return anchor;
  }
}

async function store(
  { session }: ToolContext,
  effect: StateEffect<unknown>,
  undo: StateEffect<unknown>,
): Promise<void> {
  session.dispatch({ effects: effect });
  await session.stored().catch(() => {
    session.dispatch({ effects: undo });
    throw storageFailed();
  });
}

async function startThread(args: Args<"add_comment">, context: ToolContext): Promise<Result<"add_comment">> {
  const place = await locateNow(args, context);
  const thread = newThread(context.session.state, place, message(args.text, context.caller.name), {
    resolved: args.resolve,
  });
  const { id } = thread.conversation;
  await store(context, addThread.of(thread), removeThread.of(id));
  return { comment_id: id };
}

async function reply(
  id: string,
  { text, resolve }: Args<"add_comment">,
  context: ToolContext,
): Promise<Result<"add_comment">> {
  const before = findThread(context.session.state, id)?.conversation;
  if (!before) {
    throw new ToolError(
      "COMMENT_NOT_FOUND",
      `This document has no thread ${id}. list_comments gives those it has.`,
    );
  }
  const messages = [...before.messages, message(text, context.caller.name)];
  // What the writer added while the agent worked is still waiting for it.
  const seen = Math.max(before.seen, listed.get(`${context.caller.id} ${id}`) ?? 0);
  const hasNewerRequest = seen > 0 && statusOf({ ...before, seen }) === "queued";
  const after = hasNewerRequest
    ? { id, messages, seen, answered: seen }
    : {
        id,
        messages,
        seen: messages.length,
        answered: messages.length,
        resolved: resolve || before.resolved,
        hasLateReply: before.resolved,
      };
  await store(context, updateThread.of(after), updateThread.of({ hasLateReply: false, ...before }));
  if (!hasNewerRequest) settleRequests(context.events, id, context.caller.name);
  return { comment_id: id, ...(before.resolved && { already_resolved: true }) };
}

function describeThread(state: EditorState, { anchor: { from, to }, conversation }: Thread): CommentThread {
  return {
    comment_id: conversation.id,
    quote: excerpt(state, from, to, LISTED_QUOTE) || conversation.quote,
    ...placeOf(state, from),
    status: statusOf(conversation),
    ...(conversation.change && { change: conversation.change }),
    messages: conversation.messages,
  };
}

export const commentHandlers: Handlers<"add_comment" | "list_comments"> = {
  add_comment: (args, context) =>
    args.reply_to ? reply(args.reply_to, args, context) : startThread(args, context),

  list_comments({ include_resolved, offset }, { session, caller }) {
    const { state } = session;
    const threads = threadsInOrder(state).filter(
      ({ conversation }) => include_resolved || !conversation.resolved,
    );
    const [page, rest] = listPage(
      threads.map((thread) => describeThread(state, thread)),
      offset,
    );
    for (const { comment_id, messages } of page) listed.set(`${caller.id} ${comment_id}`, messages.length);
    return { threads: page, ...rest };
  },
};
