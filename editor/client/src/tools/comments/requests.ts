import type { DocumentSession } from "../../project/session";
import { commentsField, findThread, type Thread, updateThread } from "../../state/comments";
import { placeOf } from "../../state/sections";
import { LOOSE } from "../../storage/paths";
import { excerpt, nearbyText } from "../events/excerpts";
import type { StampedEvent } from "../events/queue";
import type { EventQueues } from "../events/queues";

const eventId = (threadId: string, index: number) => `evt_${threadId.slice(4)}_${index}`;

/**
 * The writer's messages from index `start` on, as events. A message always gets the same event ID. There are none for
 * a note, a resolved thread, or a thread that the built-in assistant is answering.
 */
export function requestsOf(
  { state, record }: Pick<DocumentSession, "state" | "record">,
  { anchor, conversation }: Thread,
  start: number,
  end?: number,
): StampedEvent[] {
  const { id: comment_id, messages, change, resolved, isNote, isWithAssistant } = conversation;
  if (resolved || isNote || isWithAssistant) return [];
  const { project, path } = record.peek();
  const origin = project === LOOSE ? {} : { document: path };
  return messages.slice(0, end).flatMap(({ from_writer, text, timestamp }, index): StampedEvent[] => {
    if (!from_writer || index < start) return [];
    const stamp = { event_id: eventId(comment_id, index), timestamp };
    if (index > 0) return [{ event: "comment_added", data: { ...origin, comment_id, text }, ...stamp }];
    const { from, to } = anchor;
    const passage = { selected_text: excerpt(state, from, to), nearby_text: nearbyText(state, from, to) };
    return [
      {
        event: "user_selection",
        data: {
          ...origin,
          ...placeOf(state, from),
          ...passage,
          instruction: text,
          comment_id,
          ...(change && { change }),
        },
        ...stamp,
      },
    ];
  });
}

export function unseenRequests(session: DocumentSession): StampedEvent[] {
  return session.state
    .field(commentsField)
    .flatMap((thread) => requestsOf(session, thread, thread.conversation.seen));
}

/** The requests that an agent has received, and that nobody has replied to. */
export function unansweredRequests(session: DocumentSession): StampedEvent[] {
  return session.state
    .field(commentsField)
    .filter(({ conversation }) => conversation.answered < conversation.seen)
    .flatMap((thread) => requestsOf(session, thread, thread.conversation.answered, thread.conversation.seen))
    .map((request) => ({ ...request, data: { ...request.data, repeated: true } }) as StampedEvent);
}

/**
 * Updates a thread's queued requests. They are marked as answered by `agent` or, if the writer closed the thread,
 * dropped.
 */
export function settleRequests(events: EventQueues, threadId: string, agent?: string): void {
  events.revise((event) => {
    if (!("comment_id" in event.data) || event.data.comment_id !== threadId) return event;
    return agent ? ({ ...event, data: { ...event.data, answered_by: agent } } as StampedEvent) : null;
  });
}

/**
 * Marks these requests as seen by an agent. Returns a function that undoes this, which takes a session because the
 * document may have been closed and reopened.
 */
export function markRequestsSeen(
  session: DocumentSession,
  delivered: StampedEvent[],
  takenBy: string,
): (later: DocumentSession) => void {
  const ids = new Set(delivered.map(({ event_id }) => event_id));
  const progress = session.state.field(commentsField).flatMap(({ conversation: { id, messages, seen } }) => {
    const reached = messages.findLastIndex((_, index) => ids.has(eventId(id, index))) + 1;
    return reached ? [{ id, seen, reached: Math.max(seen, reached) }] : [];
  });
  for (const { id, reached } of progress)
    session.dispatch({ effects: updateThread.of({ id, seen: reached, takenBy }) });
  return (later) => {
    for (const { id, seen, reached } of progress) {
      const now = findThread(later.state, id)?.conversation;
      if (now?.seen === reached && now.answered < reached)
        later.dispatch({ effects: updateThread.of({ id, seen }) });
    }
  };
}
