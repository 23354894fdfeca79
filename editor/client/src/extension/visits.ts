import type { Signal } from "@preact/signals-core";
import type { IDBPDatabase } from "idb";
import { Listeners } from "../base/listeners";
import { openStore } from "../library/database";
import type { Entry, Source } from "../library/entry";
import { pageUrl } from "../library/public-address";
import { cleanTags } from "../library/tags";
import { siteOf } from "../library/urls";
import { hashString } from "../text/hash";
import { isExcluded, type Settings } from "./settings";
import { merged, publicVisit, type VisitedPage, withoutStoredSecrets } from "./visit";

type Tab = Pick<chrome.tabs.Tab, "url" | "title" | "incognito">;

const STORE = "visits";
export const MOST_PAGES = 20_000;
const LONGEST_ADDRESS = 2000;

function entryOf(visit: VisitedPage): Entry {
  const autoTags = cleanTags([siteOf(visit.id) ?? ""]);
  return { ...visit, url: visit.id, visible: "closed", autoTags, text: null, version: visit.title };
}

/** The web pages that the writer has visited. */
export class VisitedPages implements Source {
  readonly entries = new Map<string, Entry>();
  readonly changed = new Listeners();

  static async open(settings: Signal<Settings>, openTabs: () => Promise<Tab[]>): Promise<VisitedPages> {
    const visits = new VisitedPages(
      await openStore("visits", STORE, [withoutStoredSecrets]),
      settings,
      openTabs,
    );
    for (const visit of await visits.database.getAll(STORE)) visits.entries.set(visit.id, entryOf(visit));
    return visits;
  }

  private constructor(
    private readonly database: IDBPDatabase,
    private readonly settings: Signal<Settings>,
    private readonly openTabs: () => Promise<Tab[]>,
  ) {}

  find(address: string): Entry | undefined {
    return this.entries.get(pageUrl(address) ?? "");
  }

  /** Asks the browser which pages are open, since a stored answer would be wrong after a crash. */
  async refresh(): Promise<void> {
    const open = new Set((await this.openTabs()).map((tab) => this.visitOf(tab)?.id));
    for (const entry of this.entries.values()) entry.visible = open.has(entry.id) ? "open" : "closed";
  }

  async record(tab: Tab): Promise<void> {
    const visit = this.visitOf(tab);
    if (!visit) return;
    await this.put(merged(this.entries.get(visit.id), visit));
    if (this.entries.size > MOST_PAGES) await this.dropOldest();
  }

  /** A page that changes its title, as an inbox does, has not been visited again. */
  async retitle(tab: Tab): Promise<void> {
    const visit = this.visitOf(tab);
    const known = visit && this.entries.get(visit.id);
    if (known) await this.put({ ...known, title: merged(known, visit).title });
  }

  async tag(id: string, tags: string[]): Promise<void> {
    const known = this.entries.get(id);
    if (known) await this.put({ ...known, humanTags: cleanTags(tags) });
  }

  /** Keeps these pages from being recorded for as long as a tab shows them. */
  async ignoreWhileOpen(unwanted: (page: { id: string }) => boolean): Promise<void> {
    const hashes = (await this.openPages()).filter((id) => unwanted({ id })).map(hashString);
    this.setForgotten([...new Set([...this.settings.peek().forgotten, ...hashes])]);
  }

  /** Call when a tab may have left its page. To open a forgotten page after that is a new visit. */
  async stopIgnoringClosed(): Promise<void> {
    if (!this.settings.peek().forgotten.length) return;
    const open = new Set((await this.openPages()).map(hashString));
    this.setForgotten(this.settings.peek().forgotten.filter((hash) => open.has(hash)));
  }

  async forget(unwanted: (entry: Entry) => boolean): Promise<void> {
    const ids = [...this.entries.values()].filter(unwanted).map(({ id }) => id);
    for (const id of ids) this.entries.delete(id);
    const { store, done } = this.database.transaction(STORE, "readwrite");
    await Promise.all([...ids.map((id) => store.delete(id)), done]);
    this.changed.notify();
  }

  private async openPages(): Promise<string[]> {
    return (await this.openTabs()).flatMap(({ url = "" }) => pageUrl(url) ?? []);
  }

  private setForgotten(forgotten: string[]): void {
    const settings = this.settings.peek();
    if (forgotten.length !== settings.forgotten.length) this.settings.value = { ...settings, forgotten };
  }

  /** Null for a tab that must not be recorded. */
  private visitOf({ url = "", title = "", incognito }: Tab): VisitedPage | null {
    const settings = this.settings.peek();
    if (!siteOf(url) || incognito || settings.paused || isExcluded(url, settings)) return null;
    const visit = publicVisit({ originalUrl: url, title, humanTags: [], lastActiveAt: Date.now() });
    if (visit.id.length > LONGEST_ADDRESS || settings.forgotten.includes(hashString(visit.id))) return null;
    return visit.originalUrl.length > LONGEST_ADDRESS ? { ...visit, originalUrl: visit.id } : visit;
  }

  private async put({ id, originalUrl, title, humanTags, lastActiveAt }: VisitedPage): Promise<void> {
    const visit = { id, originalUrl, title, humanTags, lastActiveAt };
    this.entries.set(id, entryOf(visit));
    await this.database.put(STORE, visit);
    this.changed.notify();
  }

  /** Drops the oldest 1% at once, so that this seldom runs. Tagged pages are kept. */
  private dropOldest(): Promise<void> {
    const untagged = [...this.entries.values()].filter(({ humanTags }) => !humanTags.length);
    const oldest = new Set(
      untagged.sort((a, b) => a.lastActiveAt - b.lastActiveAt).slice(0, MOST_PAGES / 100),
    );
    return this.forget((entry) => oldest.has(entry));
  }
}
