import { dirtyCount, placeOf } from "../../state/sections";
import { markSeenWhereMade } from "../comments/waiting";
import type { Args, Result, ToolContext } from "../context";
import { agentsPaused } from "../gate";
import { addressOf } from "../naming";
import { type EventQueue, isRequest, outlastsSwitch, type StampedEvent } from "./queue";

/**
 * A request becomes due again when the agent that took it goes silent. No event marks that, so a waiting poll
 * rechecks.
 */
const RECHECK_MS = 15_000;

const isFromWriter = (event: StampedEvent) =>
  isRequest(event) || event.event === "change_reverted" || event.event === "question_answered";

/** Differs from poll to poll, also across a reload, so that clients do not take a run of polls for a loop. */
let lastPollId = Math.floor(Date.now() / 1000) % 1_000_000;

/** Resolves when there may be news, or the wait is over. */
function nextWakeUp(over: AbortSignal, { events, preferences }: ToolContext): Promise<void> {
  const stops: Array<() => void> = [];
  return new Promise<void>((wake) => {
    const paused = agentsPaused(preferences);
    const wasPaused = paused.peek();
    const timer = setTimeout(wake, RECHECK_MS);
    const onAbort = () => wake();
    over.addEventListener("abort", onAbort);
    stops.push(
      events.grown.add(wake),
      paused.subscribe((isPaused) => isPaused !== wasPaused && wake()),
      () => clearTimeout(timer),
      () => over.removeEventListener("abort", onAbort),
    );
  }).finally(() => {
    for (const stop of stops) stop();
  });
}

export async function pollContext(
  { wait_seconds, last_poll_id }: Args<"poll_context">,
  context: ToolContext,
): Promise<Result<"poll_context">> {
  const { caller, requests, events, preferences, signal } = context;
  const queue = events.join(context.windows.of(caller), caller.id);
  const gotLastPoll = last_poll_id === queue.lastPoll?.id;
  if (last_poll_id !== null && last_poll_id === queue.lastPoll?.after)
    queue.putBack(queue.lastPoll.events.filter((each) => !isRequest(each)));
  // While agents are paused nothing ends the wait early, so that resuming finds the agent still there.
  const hasNews = () =>
    !agentsPaused(preferences).peek() &&
    (queue.events.some(isFromWriter) || requests.dueFor(caller, gotLastPoll).length > 0);
  const take = () => {
    context.checkAlive();
    queue.putBack(requests.dueFor(caller, gotLastPoll));
    return deliver(queue, last_poll_id, context);
  };
  if (!wait_seconds || hasNews()) return take();

  const over = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(wait_seconds * 1000))]);
  const waiter = { ...caller };
  events.waiting.value = [...events.waiting.peek(), waiter];
  try {
    // Seeing a request and taking it are one step, so that an agent which wakes second goes on waiting.
    while (!over.aborted && !hasNews()) await nextWakeUp(over, context);
    return take();
  } finally {
    events.waiting.value = events.waiting.peek().filter((other) => other !== waiter);
  }
}

function deliver(queue: EventQueue, after: number | null, context: ToolContext) {
  const { project, caller, requests } = context;
  // The writer may have gone to another document during the wait, and the events are then of that one.
  const session = project.shown.peek();
  const { events, dropped } = queue.take();
  queue.lastPoll = { id: ++lastPollId, after, events };
  requests.note(events, caller);
  context.events.withdraw(events);
  const markUnseen = markSeenWhereMade(project, events, caller.name);
  const takeBack = context.otherTabs.announceDelivery(events, caller);
  context.ifUndelivered(() => {
    takeBack();
    const isSwitched = project.shown.peek() !== session;
    markUnseen();
    context.events.redeliver(queue, isSwitched ? events.filter(outlastsSwitch) : events);
  });
  const [{ state }, { activity }] = [session, project];
  return {
    document: addressOf(project, session.record.peek()),
    events: events.map((event) => ({ ...event, data: { ...event.data } })),
    events_dropped: dropped,
    cursor: { ...placeOf(state, state.selection.main.head), idle_seconds: activity.idleSeconds },
    dirty_count: dirtyCount(state, caller),
    poll_id: queue.lastPoll.id,
  };
}
