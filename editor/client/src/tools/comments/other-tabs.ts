// An agent waits in one tab, and the writer may ask in another. So a browser's tabs tell each other of their requests.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import { randomId } from "../../base/random-id";
import { Recent } from "../../base/recent";
import type { Project } from "../../project/project";
import type { Caller } from "../../protocol/generated";
import { changesConversations } from "../../state/comments";
import { storagePrefix } from "../../storage/database";
import type { Preferences } from "../../storage/preferences";
import { isRequest, otherTabOf, type StampedEvent } from "../events/queue";
import type { EventQueues } from "../events/queues";
import { agentsPaused } from "../gate";
import type { RequestDeliveries } from "./deliveries";
import { unansweredRequests, unseenRequests } from "./requests";
import { markSeenWhereMade } from "./waiting";

const REMEMBERED_DELIVERIES = 100;

/** A tab's requests, and the agents that are waiting in it. It is empty while the tab is offline or paused. */
interface Report {
  unseen: StampedEvent[];
  unanswered: StampedEvent[];
  waiting: Caller[];
  /** The one tab that gets `unseen`, so that agents which wait in several do not all take them. */
  offeredTo?: string;
}

const EMPTY: Report = { unseen: [], unanswered: [], waiting: [] };

type Message =
  | { type: "hello" }
  | { type: "report"; tab: string; report: Report }
  | { type: "delivered"; id: string; requests: StampedEvent[]; caller: Caller }
  | { type: "undelivered"; id: string };

interface Parts {
  project: Project;
  preferences: Preferences;
  events: EventQueues;
  requests: RequestDeliveries;
}

const idsOf = ({ unseen, unanswered }: Report) =>
  new Set([...unseen, ...unanswered].map(({ event_id }) => event_id));

export class OtherTabs {
  private readonly reports = signal(new Map<string, Report>());
  /** The agents that are waiting in other tabs, and so would get a request from this tab at once. */
  readonly waiting = computed(() => [...this.reports.value.values()].flatMap(({ waiting }) => waiting));
  private readonly firstWaiting = computed(
    () => [...this.reports.value].find(([, { waiting }]) => waiting.length)?.[0],
  );
  /** For each delivery by another tab, the function that marks its requests as unseen again. */
  private readonly deliveries = new Recent<string, () => void>(REMEMBERED_DELIVERIES);
  private channel?: BroadcastChannel;
  private tab = "";

  constructor(private readonly parts: Parts) {}

  get unseen(): StampedEvent[] {
    return [...this.reports.peek().values()].flatMap(({ unseen }) => unseen);
  }

  get unanswered(): StampedEvent[] {
    return [...this.reports.peek().values()].flatMap(({ unanswered }) => unanswered);
  }

  /** `tab` is this one's session ID, whose lock it holds. */
  join(tab: string, isOnline: ReadonlySignal<boolean>): void {
    const { project, preferences } = this.parts;
    const sendReport = () =>
      this.send({ type: "report", tab, report: isOnline.value ? this.ownReport() : EMPTY });
    this.tab = tab;
    this.channel = new BroadcastChannel(`${storagePrefix(preferences.accountId)}-requests`);
    this.channel.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.type === "hello") sendReport();
      else if (data.type === "report") this.receiveReport(data.tab, data.report);
      else if (data.type === "delivered") this.receiveDelivery(data.id, data.requests, data.caller);
      else this.deliveries.get(data.id)?.();
    };
    this.send({ type: "hello" });
    effect(sendReport);
    project.applied.add((transaction) => changesConversations(transaction) && sendReport());
  }

  /** Adds this tab and its document to a request, for an agent that receives it through another tab. */
  withOrigin(event: StampedEvent): StampedEvent {
    if (!isRequest(event)) return event;
    const origin = {
      editor_session: this.tab,
      document_name: this.parts.project.shown.value.record.value.name,
    };
    return { ...event, data: { ...event.data, ...origin } } as StampedEvent;
  }

  /**
   * Tells the other tabs that requests were delivered. Returns a function that retracts this, in case the result is
   * lost.
   */
  announceDelivery(events: StampedEvent[], caller: Caller): () => void {
    const [id, requests] = [randomId("poll"), events.filter(isRequest)];
    if (!requests.length) return () => {};
    this.send({ type: "delivered", id, requests, caller });
    return () => this.send({ type: "undelivered", id });
  }

  private ownReport(): Report {
    const { project, preferences, events } = this.parts;
    if (agentsPaused(preferences).value) return EMPTY;
    const [session, waiting] = [project.shown.value, events.waiting.value];
    return {
      // An agent that waits here is about to take them, and one in another tab must not do so too.
      unseen: waiting.length ? [] : unseenRequests(session).map((request) => this.withOrigin(request)),
      unanswered: unansweredRequests(session).map((request) => this.withOrigin(request)),
      waiting,
      offeredTo: this.firstWaiting.value,
    };
  }

  private send(message: Message): void {
    this.channel?.postMessage(message);
  }

  /** `report` is null when that tab has closed. */
  private receiveReport(tab: string, report: Report | null): void {
    const { events } = this.parts;
    if (report?.offeredTo && report.offeredTo !== this.tab) report.unseen = [];
    const reports = new Map(this.reports.peek());
    const [before, now] = [idsOf(reports.get(tab) ?? EMPTY), idsOf(report ?? EMPTY)];
    // Each tab holds a lock named after it, so getting that lock means that it has closed or crashed.
    if (!reports.has(tab)) void navigator.locks.request(tab, () => this.receiveReport(tab, null));
    if (report) reports.set(tab, report);
    else reports.delete(tab);
    this.reports.value = reports;
    events.revise((each) => (otherTabOf(each) === tab && !now.has(each.event_id) ? null : each));
    for (const request of report?.unseen ?? []) if (!before.has(request.event_id)) events.enqueue(request);
  }

  private receiveDelivery(id: string, delivered: StampedEvent[], caller: Caller): void {
    const { project, events, requests } = this.parts;
    requests.note(delivered, caller);
    events.withdraw(delivered);
    const markUnseen = markSeenWhereMade(project, delivered, caller.name);
    this.deliveries.set(id, () => {
      markUnseen();
      events.requeueUnseen();
    });
  }
}
