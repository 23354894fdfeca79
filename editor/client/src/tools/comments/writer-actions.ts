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
export interface Taker {
  /** Who would answer in this thread. Undefined leaves it to MCP clients. */
  nameFor(thread: Conversation): string | undefined;
  /** The writer has made a request, which is the assistant's if the thread says so. */
  hear(session: DocumentSession, thread: Conversation): void;
}

export interface Desk {
  session: DocumentSession;
  events: EventQueues;
  assistant?: Taker;
}

function queueRequests({ session, events }: Desk, id: string, start: number): void {
  const thread = findThread(session.state, id);
  for (const request of thread ? requestsOf(session, thread, start) : []) events.emit(request);
}

/**
 * Stores the thread, and sends its messages from number `start` on. Who has it is stored in the same transaction,
 * since other tabs hear of that at once.
 */
function send(desk: Desk, thread: Thread, start: number): void {
  const { session, events, assistant } = desk;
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
  else queueRequests(desk, id, isHandedOver ? seen : start);
  if (!isNote) assistant?.hear(session, conversation);
}

/** Sends a thread again, as `changed` leaves it. */
function resend(
  desk: Desk,
  id: string,
  changed: (before: Conversation) => [Partial<Conversation>, start: number],
) {
  const thread = findThread(desk.session.state, id);
  if (!thread) return;
  const [fields, start] = changed(thread.conversation);
  send(desk, { ...thread, conversation: { ...thread.conversation, ...fields } }, start);
}

/** A request or, with `isNote`, a plain comment. Gives the new thread's ID. */
export function startThread(
  desk: Desk,
  passage: Anchor,
  text: string,
  kind: Pick<Conversation, "isNote" | "change"> = {},
): string {
  const thread = newThread(desk.session.state, passage, message(text), kind);
  send(desk, thread, 0);
  return thread.conversation.id;
}

/** It reopens a thread that was resolved. */
export function sendReply(desk: Desk, id: string, text: string): void {
  resend(desk, id, ({ messages, seen, resolved }) => [
    { messages: [...messages, message(text)], ...(resolved && { resolved: false, hasLateReply: false }) },
    resolved ? seen : messages.length,
  ]);
}

/** Makes a request of a note: of what the writer has said since an agent last spoke there, or else of all of it. */
export function sendNote(desk: Desk, id: string): void {
  resend(desk, id, ({ messages }) => {
    const afterAgent = messages.findLastIndex(({ from_writer }) => !from_writer) + 1;
    const start = afterAgent < messages.length ? afterAgent : 0;
    return [{ isNote: false, seen: start, answered: start }, start];
  });
}

/** Puts what is unanswered to the assistant or, if that has nobody behind it, to MCP clients. */
export function retryRequest(desk: Desk, id: string): void {
  resend(desk, id, ({ seen }) => [{ isWithAssistant: true }, seen]);
}

export function resolveThread({ session, events }: Desk, id: string): void {
  session.dispatch({ effects: updateThread.of({ id, resolved: true }) });
  settleRequests(events, id);
}

export function reopenThread(desk: Desk, id: string): void {
  const conversation = findThread(desk.session.state, id)?.conversation;
  if (!conversation?.resolved) return;
  desk.session.dispatch({ effects: updateThread.of({ id, resolved: false, hasLateReply: false }) });
  queueRequests(desk, id, conversation.seen);
}
