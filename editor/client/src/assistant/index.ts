// The part of the assistant that is in the first load: enough to take a request at once.
import { signal } from "@preact/signals-core";
import type { Connection } from "../connection/connection";
import type { DocumentSession } from "../project/session";
import type { Offer } from "../protocol/generated-assistant";
import { type Conversation, updateThread } from "../state/comments";
import type { ThreadAssistant } from "../tools/comments/writer-actions";
import type { Services } from "../tools/context";
import type { Action } from "./actions";
import { Answerers } from "./answerers";
import type { Place } from "./notices";
import type { Engine } from "./on-demand";

export class Assistant implements ThreadAssistant {
  readonly answerers: Answerers;
  readonly engine = signal<Engine | null>(null);
  /** By thread ID, the answers that this tab is working on. */
  readonly answering = signal<Record<string, Promise<void> | undefined>>({});
  /** By thread, the requests that were made in this tab with nobody set up. */
  readonly waiting = new Map<string, { documentId: string; action?: Action }>();
  /** The thread under which the set-up shows. */
  readonly setUpAt = signal<string | null>(null);
  /** Takes the writer to a thread or a chat. The page sets it. */
  show: (place: Place) => unknown = () => {};

  constructor(
    private readonly services: Services,
    private readonly connection: Pick<Connection, "sessionId" | "status" | "agents">,
    usual: Offer | null,
  ) {
    this.answerers = new Answerers(services, connection.agents, usual);
  }

  async load(): Promise<Engine> {
    // `import()` resolves in a later task even for a loaded module, and a request shouldn't wait for the page to be
    // drawn.
    const loaded = this.engine.peek();
    if (loaded) return loaded;
    const { Engine } = await import("./on-demand");
    const engine =
      this.engine.peek() ??
      new Engine(this.services, this.connection, this.answerers, (place) => this.show(place));
    this.engine.value = engine;
    return engine;
  }

  /**
   * Loads and connects ahead of a likely request. Failures are ignored, since the request itself will report them.
   */
  warm(): void {
    if (!this.answerers.chosen.peek()) return;
    this.load().then(
      ({ runner }) => runner.warm(),
      () => {},
    );
  }

  nameFor(thread: Conversation): string | undefined {
    return this.answerers.forRequest(thread)?.name;
  }

  takeRequest(session: DocumentSession, thread: Conversation): void {
    const { id } = thread;
    const answerer = thread.isWithAssistant && this.answerers.forRequest(thread);
    if (!answerer) {
      if (!this.answerers.needsSetUp) return;
      this.waiting.set(id, { documentId: session.id });
      this.setUpAt.value = id;
      return;
    }
    const earlier = this.answering.peek()[id];
    const answered = this.services.project.holding(session, async () => {
      try {
        await earlier;
        await (await this.load()).threads.answer(session, id, answerer);
      } catch (error) {
        session.dispatch({ effects: updateThread.of({ id, failure: (error as Error).message }) });
      }
      const all = this.answering.peek();
      if (all[id] === answered) this.answering.value = { ...all, [id]: undefined };
    });
    this.answering.value = { ...this.answering.peek(), [id]: answered };
  }
}
