import { computed, signal } from "@preact/signals-core";
import { randomId } from "../base/random-id";
import type { DocumentSession } from "../project/session";
import type { Passage, Turn } from "../protocol/generated-assistant";
import { CUT_SHORT, type Exchange, isUnderWay, type Reply } from "../storage/chats";
import { keysOf } from "../storage/database";
import { takeLock, type Unlock } from "../storage/locks";
import type { Answerer } from "./answerers";
import { recentTurns } from "./context";
import type { Run } from "./run";
import type { Runner } from "./runner";

const QUOTED_EARLIER = 500;

function turnsOf({ question, passage, reply }: Exchange): Turn[] {
  const about = passage ? `About ${JSON.stringify(passage.text.slice(0, QUOTED_EARLIER))}:\n\n` : "";
  const cut = reply.status === "done" ? "" : "\n\n(This reply was cut short.)";
  return [
    { from_writer: true, text: about + question },
    { from_writer: false, text: (reply.text + cut).trim() || "(No words.)" },
  ];
}

/** The chat of one document or project, which any tab may show. The tab that runs a reply holds a lock for it. */
export class Chat {
  /** Null until it has been read. */
  private readonly stored = signal<Exchange[] | null>(null);
  /** What this tab is running. */
  readonly current = signal<{ exchange: Exchange; run: Run } | null>(null);
  readonly exchanges = computed(() => {
    const [stored, own] = [this.stored.value, this.current.value];
    if (!stored || !own) return stored;
    const others = stored.filter(({ id }) => id !== own.exchange.id);
    return [...others, { ...own.exchange, reply: own.run.reply.value }].sort((a, b) =>
      a.id < b.id ? -1 : 1,
    );
  });
  private readonly otherTabs: BroadcastChannel;
  private readonly watched = new Set<string>();

  /** `owner` is the ID of the document or project. */
  constructor(
    private readonly runner: Runner,
    readonly owner: string,
    readonly about: "document" | "project",
  ) {
    this.otherTabs = new BroadcastChannel(`${this.database.name}-chat-${owner}`);
    this.otherTabs.onmessage = () => this.reporting(this.read());
  }

  async read(): Promise<void> {
    const exchanges = await this.database.getAll("chats", keysOf(this.owner));
    this.stored.value = exchanges;
    for (const { id, reply } of exchanges)
      if (isUnderWay(reply) && id !== this.current.peek()?.exchange.id)
        this.reporting(this.failIfAbandoned(id));
  }

  ask(session: DocumentSession, answerer: Answerer, question: string, passage?: Passage): Promise<void> {
    const id = randomId(String(Date.now()));
    return this.run(session, answerer, { id, question, passage }, takeLock(this.lockOf(id)));
  }

  async retry(session: DocumentSession, answerer: Answerer, exchange: Exchange): Promise<void> {
    // Another tab may be retrying it already.
    const unlock = await takeLock(this.lockOf(exchange.id));
    if (unlock) await this.run(session, answerer, exchange, Promise.resolve(unlock), exchange.reply.edits);
  }

  /** Erases the chat. Returns a function that undoes this. */
  async clear(): Promise<() => Promise<void>> {
    this.current.peek()?.run.stop();
    const exchanges = this.exchanges.peek() ?? [];
    await this.database.delete("chats", keysOf(this.owner));
    await this.announce();
    return async () => {
      if (this.about === "document" && !(await this.database.getKey("documents", this.owner)))
        throw new Error("That chat's document has been deleted.");
      await Promise.all(exchanges.map((each) => this.database.put("chats", each, [this.owner, each.id])));
      await this.announce();
    };
  }

  private get database() {
    return this.runner.services.project.documents.database;
  }

  private lockOf(id: string): string {
    return `${this.database.name}-reply-${id}`;
  }

  /** `edits` are those of an earlier attempt, which are still in the text. */
  private async run(
    session: DocumentSession,
    answerer: Answerer,
    asked: Omit<Exchange, "reply">,
    locked: Promise<Unlock | null>,
    edits: Reply["edits"] = [],
  ): Promise<void> {
    const earlier = (this.exchanges.peek() ?? []).filter(({ id }) => id < asked.id);
    const turns = recentTurns([...earlier.flatMap(turnsOf), { from_writer: true, text: asked.question }]);
    const task = {
      kind: "conversation",
      id: (earlier[0] ?? asked).id,
      turns,
      passage: asked.passage,
    } as const;
    const { owner, about } = this;
    const run = this.runner.start({
      session,
      answerer,
      place: { id: owner, about },
      task: () => ({ ...task, about }),
    });
    run.update({ edits });
    const exchange = { ...asked, reply: run.reply.peek() };
    this.current.value = { exchange, run };
    const unlock = await locked;
    try {
      await this.database.put("chats", exchange, [this.owner, exchange.id]);
      this.otherTabs.postMessage(null);
      await this.storeProgress(exchange, run);
    } catch (error) {
      run.stop();
      throw new Error(`The chat could not be stored: ${(error as Error).message}`);
    } finally {
      await unlock?.();
      if (this.current.peek()?.run === run) this.current.value = null;
    }
  }

  /** Stores the reply after each step, so that one that is cut short by a reload still shows what it did. */
  private async storeProgress({ id, reply: first }: Exchange, run: Run): Promise<void> {
    let last = first;
    const stop = run.reply.subscribe((reply) => {
      if (reply.steps === last.steps && reply.edits === last.edits) return;
      last = reply;
      this.reporting(this.change(id, () => reply).then((isThere) => isThere || run.stop()));
    });
    const reply = await run.ended;
    stop();
    await this.change(id, () => reply);
  }

  /**
   * Waits for the reply's lock. If the reply is still unfinished then, its tab has gone, and it is marked as failed.
   */
  private async failIfAbandoned(id: string): Promise<void> {
    if (this.watched.has(id)) return;
    this.watched.add(id);
    const cut = (reply: Reply): Reply =>
      isUnderWay(reply) ? { ...reply, status: "failed", failure: CUT_SHORT } : reply;
    await navigator.locks.request(this.lockOf(id), {}, () => this.change(id, cut));
    this.watched.delete(id);
  }

  /** False if the exchange has been erased, which this must not undo. */
  private async change(id: string, changed: (reply: Reply) => Reply): Promise<boolean> {
    const { store, done } = this.database.transaction("chats", "readwrite");
    const write = async () => {
      const exchange = await store.get([this.owner, id]);
      if (exchange) await store.put({ ...exchange, reply: changed(exchange.reply) }, [this.owner, id]);
      return Boolean(exchange);
    };
    const [isThere] = await Promise.all([write(), done]);
    await this.announce();
    return isThere;
  }

  private announce(): Promise<void> {
    this.otherTabs.postMessage(null);
    return this.read();
  }

  private reporting(work: Promise<unknown>): void {
    work.catch(({ message }: Error) =>
      this.runner.services.writer.tell(`The chat's storage failed: ${message}`, "error"),
    );
  }
}
