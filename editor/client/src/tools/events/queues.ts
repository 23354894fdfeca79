import { type Signal, signal } from "@preact/signals-core";
import { Listeners } from "../../base/listeners";
import { randomId } from "../../base/random-id";
import { Recent } from "../../base/recent";
import type { Caller } from "../../protocol/generated";
import { EventQueue, isRequest, type StampedEvent, type TabEvent } from "./queue";

const MAX_QUEUES = 50;

/** Every agent's queue of events. An agent has one from its first call on, and so has each of its windows. */
export class EventQueues {
  readonly emitted = new Listeners<[StampedEvent]>();
  /** A queue has grown. */
  readonly grown = new Listeners();
  /** The agents that are inside a waiting `poll_context` now. */
  readonly waiting = signal<Caller[]>([]);
  /** The writer's requests that no agent has seen, which a newcomer's queue starts with. */
  unseenRequests: () => StampedEvent[] = () => [];
  /** What has yet to be pushed to the clients that subscribe to events. */
  readonly unannounced = new EventQueue();
  private readonly queues = new Recent<string, EventQueue>(MAX_QUEUES);

  /** `agents` is the stored list of those that have called this tab, so that after a reload they miss no event. */
  constructor(private readonly agents: Signal<string[]>) {
    for (const agent of agents.peek()) this.queues.set(agent, new EventQueue());
  }

  /** A window's queue starts with what its agent has yet to hear. */
  join(window: string, agent: string): EventQueue {
    let queue = this.queues.get(window);
    if (!queue) {
      queue = new EventQueue();
      queue.putBack(this.queues.get(agent)?.events ?? []);
      queue.putBack(this.unseenRequests());
      this.agents.value = [...new Set([...this.agents.peek(), agent])].slice(-MAX_QUEUES);
    }
    this.queues.set(window, queue);
    return queue;
  }

  emit(event: TabEvent | StampedEvent): void {
    const stamped = { event_id: randomId("evt"), timestamp: new Date().toISOString(), ...event };
    this.unannounced.push(stamped);
    this.emitted.notify(stamped);
    this.enqueue(stamped);
  }

  /** Queues an event for polls without pushing it to subscribers. Another tab pushes its own events. */
  enqueue(event: StampedEvent): void {
    for (const queue of this.queues.values()) queue.push(event);
    this.grown.notify();
  }

  /** Removes delivered requests from every queue, since only one agent should work on each. */
  withdraw(delivered: StampedEvent[]): void {
    const ids = new Set(delivered.filter(isRequest).map(({ event_id }) => event_id));
    for (const queue of this.queues.values())
      queue.events = queue.events.filter(({ event_id }) => !ids.has(event_id));
  }

  /**
   * Puts back events that may not have arrived. Their agent may have restarted, so the requests go into every queue.
   */
  redeliver(queue: EventQueue, events: StampedEvent[]): void {
    queue.putBack(events);
    this.requeueUnseen();
  }

  requeueUnseen(): void {
    const unseen = this.unseenRequests();
    for (const each of this.queues.values()) each.putBack(unseen);
    this.grown.notify();
  }

  /** Corrects queued events that are no longer true. Null withdraws one. */
  revise(revised: (event: StampedEvent) => StampedEvent | null): void {
    for (const queue of [...this.queues.values(), this.unannounced]) {
      queue.events = queue.events.flatMap((event) => revised(event) ?? []);
      if (queue.lastPoll)
        queue.lastPoll.events = queue.lastPoll.events.filter((event) => revised(event) === event);
    }
  }
}
