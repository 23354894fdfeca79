// What the writer does to threads, and who hears of it.
import type { DocumentSession } from "../../project/session";
import {
  addThread,
  type Conversation,
  findThread,
  message,
  newThread,
  type Thread,
  updateThread,
} from "../../state/comments";
import type { Anchor } from "../../state/comments/anchor";
import type { EventQueues } from "../events/queues";
import { requestsOf, settleRequests } from "./requests";

/** The built-in assistant, which hears of a request only from the functions here. */
export interface ThreadAssistant {
  /** The name of the model or agent that would answer in this thread. Undefined if it is left to MCP clients. */
  nameFor(thread: Conversation): string | undefined;
  /** Called for each request by the writer. The assistant answers it only if `isWithAssistant` is set. */
  takeRequest(session: DocumentSession, thread: Conversation): void;
}

export interface ThreadContext {
  session: DocumentSession;
  events: EventQueues;
  assistant?: ThreadAssistant;
}

function queueRequests({ session, events }: ThreadContext, id: string, start: number): void {
  const thread = findThread(session.state, id);
  for (const request of thread ? requestsOf(session, thread, start) : []) events.emit(request);
}

/**
 * Stores the thread, and sends its messages from index `start` on to the assistant or to MCP clients. Which of the
 * two is stored in the same transaction, since other tabs are told of that transaction at once.
 */
function send(context: ThreadContext, thread: Thread, start: number): void {
  const { session, events, assistant } = context;
  const { id, messages, answered, isNote, isWithAssistant } = thread.conversation;
  const takenBy = isNote ? undefined : assistant?.nameFor(thread.conversation);
  const seen = takenBy ? messages.length : answered;
  const isHandedOver = takenBy || isWithAssistant;
  const conversation = {
    ...thread.conversation,
    ...(isHandedOver && { takenBy, isWithAssistant: Boolean(takenBy), seen, failure: undefined }),
  };
  const isNew = !findThread(session.state, id);
  session.dispatch({
    effects: isNew ? addThread.of({ ...thread, conversation }) : updateThread.of(conversation),
  });
  if (takenBy) settleRequests(events, id);
  else queueRequests(context, id, isHandedOver ? seen : start);
  if (!isNote) assistant?.takeRequest(session, conversation);
}

/** Sends a thread again, as `changed` leaves it. */
function resend(
  context: ThreadContext,
  id: string,
  changed: (before: Conversation) => [Partial<Conversation>, start: number],
) {
  const thread = findThread(context.session.state, id);
  if (!thread) return;
  const [fields, start] = changed(thread.conversation);
  send(context, { ...thread, conversation: { ...thread.conversation, ...fields } }, start);
}

/** A request or, with `isNote`, a plain comment. Gives the new thread's ID. */
export function startThread(
  context: ThreadContext,
  passage: Anchor,
  text: string,
  kind: Pick<Conversation, "isNote" | "change"> = {},
): string {
  const thread = newThread(context.session.state, passage, message(text), kind);
  send(context, thread, 0);
  return thread.conversation.id;
}

/** Adds the writer's reply, and reopens the thread if it was resolved. */
export function sendReply(context: ThreadContext, id: string, text: string): void {
  resend(context, id, ({ messages, seen, resolved }) => [
    { messages: [...messages, message(text)], ...(resolved && { resolved: false, hasLateReply: false }) },
    resolved ? seen : messages.length,
  ]);
}

/**
 * Turns a note into a request. It sends what the writer has said since an agent last replied, or else the whole
 * thread.
 */
export function sendNote(context: ThreadContext, id: string): void {
  resend(context, id, ({ messages }) => {
    const afterAgent = messages.findLastIndex(({ from_writer }) => !from_writer) + 1;
    const start = afterAgent < messages.length ? afterAgent : 0;
    return [{ isNote: false, seen: start, answered: start }, start];
  });
}

/** Sends the unanswered messages again: to the assistant if one is set up, and otherwise to MCP clients. */
export function retryRequest(context: ThreadContext, id: string): void {
  resend(context, id, ({ seen }) => [{ isWithAssistant: true }, seen]);
}

export function resolveThread({ session, events }: ThreadContext, id: string): void {
  session.dispatch({ effects: updateThread.of({ id, resolved: true }) });
  settleRequests(events, id);
}

export function reopenThread(context: ThreadContext, id: string): void {
  const conversation = findThread(context.session.state, id)?.conversation;
  if (!conversation?.resolved) return;
  context.session.dispatch({ effects: updateThread.of({ id, resolved: false, hasLateReply: false }) });
  queueRequests(context, id, conversation.seen);
}
