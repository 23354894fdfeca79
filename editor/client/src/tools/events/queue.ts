import { type Events, MAX_QUEUED_EVENTS } from "../../protocol/generated";
import { listPage } from "../size/fitting";

export type TabEvent = { [Name in keyof Events]: { event: Name; data: Events[Name] } }[keyof Events];
export type StampedEvent = TabEvent & { event_id: string; timestamp: string };

/** The writer is waiting for an answer to these, so they are never dropped. */
export function isRequest({ event, data }: TabEvent): boolean {
  return (event === "user_selection" || event === "comment_added") && !data.answered_by;
}

/** The tab in which a request was made, if that is another. */
export const otherTabOf = ({ data }: TabEvent) => ("editor_session" in data ? data.editor_session : null);

const isAboutView = ({ event, data }: TabEvent) =>
  event === "cursor_moved" || (event === "document_changed" && data.change_type === "document_opened");

/**
 * Whether an event stays queued when the writer switches documents. Those about the view, or a loose document, don't.
 */
export const outlastsSwitch = (each: TabEvent): boolean =>
  each.event === "question_answered" ||
  Boolean(otherTabOf(each) || (each.data.document && !isAboutView(each)));

/** `next` with `earlier` folded in, if the two are part of one run. */
function coalesced(earlier: StampedEvent, next: StampedEvent): StampedEvent | null {
  if (earlier.event === "cursor_moved" && next.event === "cursor_moved") return next;
  if (earlier.event === "section_renamed" && next.event === "section_renamed") {
    if (earlier.data.section_id !== next.data.section_id) return null;
    return { ...next, data: { ...next.data, old_heading: earlier.data.old_heading } };
  }
  if (earlier.event === "document_changed" && next.event === "document_changed") {
    if (earlier.data.document !== next.data.document) return null;
    if (earlier.data.change_type !== next.data.change_type) return null;
    const affected = new Set([...earlier.data.sections_affected, ...next.data.sections_affected]);
    return { ...next, data: { ...next.data, sections_affected: [...affected] } };
  }
  return null;
}

/** What one agent has yet to hear. */
export class EventQueue {
  events: StampedEvent[] = [];
  /**
   * The latest poll's result. If the next poll repeats its `last_poll_id` (`after`), it was lost, and its events are
   * resent.
   */
  lastPoll: { id: number; after: number | null; events: StampedEvent[] } | null = null;
  private dropped = 0;

  push(event: StampedEvent): void {
    let latest = event;
    // A request is emitted again when its document comes back into view.
    if (isRequest(event)) this.events = this.events.filter(({ event_id }) => event_id !== event.event_id);
    this.events = this.events.filter((earlier) => {
      const both = coalesced(earlier, latest);
      latest = both ?? latest;
      return !both;
    });
    const renamedBack =
      latest.event === "section_renamed" && latest.data.old_heading === latest.data.new_heading;
    if (!renamedBack) this.events.push(latest);
    this.trim();
  }

  /** As many as fit in one result. */
  take(): { events: StampedEvent[]; dropped: number } {
    const events = this.events.splice(0, listPage(this.events, 0)[0].length);
    const taken = { events, dropped: this.dropped };
    this.dropped = 0;
    return taken;
  }

  putBack(events: StampedEvent[]): void {
    const queued = new Set(this.events.map(({ event_id }) => event_id));
    this.events = [...events.filter(({ event_id }) => !queued.has(event_id)), ...this.events];
    this.trim();
  }

  private trim(): void {
    while (this.events.length > MAX_QUEUED_EVENTS) {
      // An edit of many documents must not push out what the writer has said.
      const routine = this.events.findIndex(
        ({ event, data }) => event === "document_changed" && data.document,
      );
      const oldest = routine < 0 ? this.events.findIndex((event) => !isRequest(event)) : routine;
      if (oldest < 0) return;
      this.events.splice(oldest, 1);
      this.dropped++;
    }
  }
}
