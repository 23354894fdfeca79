import { Recent } from "../../base/recent";
import type { Caller } from "../../protocol/generated";
import { type EventQueue, isRequest, type StampedEvent } from "../events/queue";

/** How long the agent that took a request may be silent before it goes to any other. */
const REPEAT_AFTER_MS = 120_000;
/** An agent that never replies would otherwise be woken for ever, at the writer's cost. */
const MOST_DELIVERIES = 3;
const REMEMBERED_REQUESTS = 500;

interface Delivery {
  /** The agent that received it last, and the time of that agent's latest call. */
  agent: string;
  time: number;
  /** By agent, the session of each poll that carried it. */
  sessions: Map<string, string[]>;
}

/**
 * Decides when to deliver an unanswered request again. The tab can't tell whether a client disconnected just before a
 * poll's result arrived, or restarted afterwards, so only a reply in the thread ends a request.
 */
export class RequestDeliveries {
  private readonly deliveries = new Recent<string, Delivery>(REMEMBERED_REQUESTS);

  constructor(private readonly unanswered: () => StampedEvent[]) {}

  /** `gotLastPoll` is true if the agent has shown that it received its last poll's result. */
  dueFor({ id, session }: Caller, gotLastPoll: boolean): StampedEvent[] {
    return this.unanswered().filter((request) => {
      const delivery = this.deliveries.get(request.event_id);
      const sessions = (delivery?.agent === id && delivery.sessions.get(id)) || [];
      const mayHaveMissedIt = sessions.length === 1 || (sessions.length > 1 && !sessions.includes(session));
      return this.isOverdue(request, id) || (mayHaveMissedIt && !gotLastPoll);
    });
  }

  note(events: StampedEvent[], { id, session }: Caller): void {
    for (const { event_id } of events.filter(isRequest)) {
      const sessions = this.deliveries.get(event_id)?.sessions ?? new Map<string, string[]>();
      sessions.set(id, [...(sessions.get(id) ?? []).slice(-10), session]);
      this.deliveries.set(event_id, { agent: id, time: Date.now(), sessions });
    }
  }

  /** An agent keeps the requests that it took for as long as it goes on working. */
  noteWork({ id }: Caller): void {
    for (const delivery of this.deliveries.values()) if (delivery.agent === id) delivery.time = Date.now();
  }

  /** How many requests a poll would bring, leaving out those that the agent is probably working on. */
  countWaiting({ id }: Caller, { events }: EventQueue): number {
    const overdue = this.unanswered().filter((request) => this.isOverdue(request, id));
    return new Set([...events.filter(isRequest), ...overdue].map(({ event_id }) => event_id)).size;
  }

  private isOverdue({ event_id }: StampedEvent, agent: string): boolean {
    const { time = 0, sessions } = this.deliveries.get(event_id) ?? {};
    return Date.now() - time >= REPEAT_AFTER_MS && (sessions?.get(agent)?.length ?? 0) < MOST_DELIVERIES;
  }
}
