import type { Services } from "../context";
import { agentsPaused } from "../gate";
import { isRequest, type StampedEvent } from "./queue";

const BATCH_MS = 250;

/**
 * Sends events to subscribed clients in batches, and the writer's requests at once. While agents are paused, all are
 * held.
 */
export function forwardInBatches(
  { events, preferences }: Pick<Services, "events" | "preferences">,
  send: (event: StampedEvent) => void,
): void {
  const paused = agentsPaused(preferences);
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!paused.peek()) for (const event of events.unannounced.events.splice(0)) send(event);
  }

  paused.subscribe(flush);
  events.emitted.add((event) => {
    if (isRequest(event)) flush();
    else timer ??= setTimeout(flush, BATCH_MS);
  });
}
