import { computed, type Signal, signal } from "@preact/signals-core";
import { Listeners } from "../base/listeners";
import { takingTurns } from "../base/turns";
import { Connection } from "../connection/connection";
import { type Browsing, browse } from "../library/browse";
import { Catalog } from "../library/catalog";
import { Embedder, type Progress } from "../library/similarity/embedder";
import { loadModel } from "../library/similarity/model";
import { Vectors } from "../library/similarity/vectors";
import { answerTool } from "../library/tools";
import { isEditor, isOnSite, loadSettings, type Settings, serverOrigin } from "./settings";
import { VisitedPages } from "./visits";

/** What the popup may ask of the service worker. */
export type Controls = Pick<
  Companion,
  "overview" | "connect" | "change" | "tag" | "forget" | "forgetSite" | "erase"
>;

/** The library of visited pages, and its connection to the relay. It lasts as long as the service worker. */
export class Companion {
  /** When the popup may be out of date. */
  readonly changed = new Listeners();
  private readonly connection = signal<Connection | null>(null);
  private readonly progress = signal<Progress | null>(null);
  private embedder: Embedder | null = null;
  private readonly inTurn = takingTurns();

  static async start(): Promise<Companion> {
    const settings = await loadSettings();
    const visits = await VisitedPages.open(settings, () => chrome.tabs.query({}));
    const vectors = await Vectors.open("vectors");
    // An embedding holds its page's address and title, which a migration may have cleaned.
    await vectors.remove(({ id, version }) => visits.entries.get(id)?.version !== version);
    return new Companion(settings, visits, new Catalog(visits, vectors));
  }

  private constructor(
    readonly settings: Signal<Settings>,
    readonly visits: VisitedPages,
    private readonly catalog: Catalog,
  ) {
    visits.changed.add(() => this.embedder?.wake());
    visits.changed.add(() => this.changed.notify());
    computed(() => this.status()).subscribe((status) => {
      // Not before the server has answered: a mistyped address would erase the pages of some other site.
      if (status === "online") void this.forgetEditorPages();
      this.changed.notify();
    });
    this.progress.subscribe(() => this.changed.notify());
    this.reconnect();
  }

  async overview(browsing: Browsing, limit: number) {
    const listing = await browse(browsing, limit, this.catalog);
    const { key, sessionId, forgotten, ...settings } = this.settings.value;
    return { ...settings, ...listing, status: this.status(), progress: this.progress.value };
  }

  connect(address: string, key: string): void {
    this.change({ connected: true, address: serverOrigin(address.trim()), key: key.trim() || null });
  }

  change(fields: Partial<Settings>): void {
    this.settings.value = { ...this.settings.value, ...fields };
    if ("connected" in fields) this.reconnect();
    if ("similarity" in fields) this.restartEmbedding();
    this.changed.notify();
  }

  tag(id: string, tags: string[]): Promise<void> {
    return this.visits.tag(id, tags);
  }

  forget(id: string): Promise<void> {
    return this.forgetEvenIfOpen((page) => page.id === id);
  }

  /** Without `evenTagged`, a site that has tagged pages is left as it is, and their number is the answer. */
  async forgetSite(site: string, evenTagged: boolean): Promise<number> {
    const unwanted = ({ id }: { id: string }) => isOnSite(id, site);
    const tagged = this.catalog.entries().filter((page) => unwanted(page) && page.humanTags.length);
    if (tagged.length && !evenTagged) return tagged.length;
    this.change({ excludedSites: [...new Set([...this.settings.value.excludedSites, site])] });
    await this.forgetAll(unwanted);
    return 0;
  }

  erase(): Promise<void> {
    return this.forgetEvenIfOpen(() => true);
  }

  private async forgetEvenIfOpen(unwanted: (page: { id: string }) => boolean): Promise<void> {
    await this.visits.ignoreWhileOpen(unwanted);
    await this.forgetAll(unwanted);
  }

  private forgetEditorPages(): Promise<void> {
    return this.forgetAll(({ id }) => isEditor(id, this.settings.peek()));
  }

  private status() {
    return this.connection.value?.status.value ?? null;
  }

  /** An embedding is filed under its page's address, so it goes with the page. */
  private async forgetAll(unwanted: (page: { id: string }) => boolean): Promise<void> {
    await this.visits.forget(unwanted);
    await this.catalog.vectors.remove(unwanted);
  }

  private reconnect(): void {
    const { connected, address, key, sessionId } = this.settings.value;
    this.connection.value?.close();
    this.connection.value = !connected
      ? null
      : new Connection({
          address,
          hello: { kind: "extension", session_id: sessionId, key },
          answer: ({ tool, args }) => answerTool(tool, args, this.catalog),
          describe: () => ({ document_name: "", focused: false }),
        });
    this.connection.value?.connect();
    this.restartEmbedding();
  }

  /** Titles are short, so the model can share this thread with the calls. */
  private restartEmbedding(): void {
    const { connected, similarity, address, key } = this.settings.value;
    const { catalog, progress } = this;
    const report = (latest: Progress) => (progress.value = latest);
    const restart = async () => {
      await this.embedder?.stop();
      progress.value = null;
      const options = { server: { address, key }, load: loadModel, report };
      this.embedder = similarity && connected ? new Embedder(this.visits, catalog.vectors, options) : null;
      if (!similarity) await catalog.vectors.remove(() => true);
    };
    catalog.similarityOn = similarity;
    void this.inTurn(restart);
  }
}
