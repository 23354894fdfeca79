import { sleep } from "../../base/sleep";
import type { Entry, Source } from "../entry";
import { fetchModelId, type ModelServer } from "./model-files";
import { passagesOf } from "./passages";
import type { Vectors } from "./vectors";

export interface Model {
  /** Returns a single unit vector for all the passages together. */
  embed(passages: string[]): Promise<Float32Array>;
  close(): unknown;
}

export interface Progress {
  done: number;
  total: number;
  /** Why the work has stopped. It is tried again by itself. */
  failure: string | null;
}

export interface EmbedderOptions {
  server: ModelServer;
  load(server: ModelServer, id: string): Promise<Model>;
  report(progress: Progress): void;
}

/** How long to wait after a failure, and before a page that is being edited is embedded again. */
const RETRY_MS = 30_000;
/** After this many pages, those that were added meanwhile get their turn. */
const PAGES_PER_ROUND = 20;

const sizeOf = (entry: Entry) => (entry.text ?? "").length;

/** Gives every page an embedding in the background, most recently active first. */
export class Embedder {
  private readonly recentlyEmbedded = new Map<string, { until: number; size: number }>();
  private modelId?: string;
  private model?: Model;
  private timer?: ReturnType<typeof setTimeout>;
  private working: Promise<void> | null = null;
  private again = false;
  private stopped = false;

  constructor(
    private readonly source: Source,
    private readonly vectors: Vectors,
    private readonly options: EmbedderOptions,
  ) {
    this.wake();
  }

  /** Call when a page may have changed. */
  wake(): void {
    this.again = true;
    this.working ??= this.work().finally(() => {
      this.working = null;
    });
  }

  /** Resolves when nothing more will be written. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.working;
    clearTimeout(this.timer);
    await this.closeModel();
  }

  private async work(): Promise<void> {
    try {
      while (this.again && !this.stopped) {
        this.again = false;
        await this.round();
      }
    } catch (error) {
      this.report(error instanceof Error ? error.message : String(error));
      // The operator may have changed the model.
      this.modelId = undefined;
      await this.closeModel();
      this.wakeLater();
    }
  }

  private async round(): Promise<void> {
    const { source, vectors } = this;
    await source.refresh();
    await vectors.remove(({ id }) => !source.entries.has(id));
    this.report();
    this.modelId ??= await fetchModelId(this.options.server);
    await vectors.remove(({ model }) => model !== this.modelId);
    const outdated = [...source.entries.values()].filter(
      ({ id, version }) => vectors.all.get(id)?.version !== version,
    );
    const due = outdated
      .filter((entry) => !this.isTooSoon(entry))
      .sort((a, b) => b.lastActiveAt - a.lastActiveAt);
    for (const entry of due.slice(0, PAGES_PER_ROUND)) await this.embed(entry, this.modelId);
    if (due.length) this.again = true;
    else if (outdated.length) this.wakeLater();
  }

  private async embed(entry: Entry, modelId: string): Promise<void> {
    if (this.stopped) return;
    this.model ??= await this.options.load(this.options.server, modelId);
    const vector = await this.model.embed(passagesOf(entry));
    await this.vectors.add({ id: entry.id, version: entry.version, model: modelId, vector });
    this.recentlyEmbedded.set(entry.id, { until: Date.now() + RETRY_MS, size: sizeOf(entry) });
    this.report();
    // Where the model shares this thread, calls that are waiting go first.
    await sleep(0);
  }

  /**
   * Typing barely changes a page's meaning, so it isn't embedded again at once, unless its length has doubled or
   * halved.
   */
  private isTooSoon(entry: Entry): boolean {
    const last = this.vectors.all.has(entry.id) && this.recentlyEmbedded.get(entry.id);
    const size = sizeOf(entry);
    return !!last && Date.now() < last.until && size < last.size * 2 && size > last.size / 2;
  }

  private report(failure: string | null = null): void {
    const [done, total] = [this.vectors.all.size, this.source.entries.size];
    if (!this.stopped) this.options.report({ done, total, failure });
  }

  private wakeLater(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.wake(), RETRY_MS);
  }

  private async closeModel(): Promise<void> {
    const { model } = this;
    this.model = undefined;
    await model?.close();
  }
}
