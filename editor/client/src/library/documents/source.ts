import { heldLocks } from "../../base/held-locks";
import { takingTurns } from "../../base/turns";
import { keysOf } from "../../storage/database";
import { type DocumentStore, storedText } from "../../storage/documents";
import { LOOSE } from "../../storage/paths";
import type { Entry, Source } from "../entry";
import { pageUrl } from "../public-address";
import { DOCUMENT_URL_PREFIX, normalizeUrl } from "../urls";
import { entryOf } from "./entry";

const LOADED_AT_ONCE = 50;

/** The loose documents as pages. A document is read again only when it has changed. */
export class DocumentSource implements Source {
  readonly entries = new Map<string, Entry>();
  /** Each document's next journal entry when it was last read. */
  private readonly sequences = new Map<string, number>();
  /** The documents that came from the web. */
  private readonly copies = new Map<string, { id: string; url: string; createdAt: number }>();
  /** The ID of the newest copy of each address. */
  private readonly newest = new Map<string, string>();
  private readonly stale = new Set<string>();
  private open: string[] = [];
  private listed = false;
  private readonly inTurn = takingTurns();

  constructor(private readonly documents: DocumentStore) {}

  markChanged(id: string): void {
    this.stale.add(id);
  }

  find(address: string): Entry | undefined {
    const url = normalizeUrl(address);
    const id = url.startsWith(DOCUMENT_URL_PREFIX)
      ? url.slice(DOCUMENT_URL_PREFIX.length)
      : this.newest.get(url);
    return this.entries.get(id ?? "");
  }

  refresh(): Promise<void> {
    return this.inTurn(() => this.catchUp());
  }

  private async catchUp(): Promise<void> {
    if (!this.listed) for (const { id } of await this.documents.list()) this.stale.add(id);
    this.listed = true;
    const open = await this.openDocuments();
    const watched = [...new Set([...this.open, ...open])];
    const edited = await Promise.all(watched.map((id) => this.hasNewEdits(id)));
    for (const id of watched.filter((_, index) => edited[index])) this.stale.add(id);
    await this.readStale();
    for (const id of watched) {
      const entry = this.entries.get(id);
      if (entry) entry.visible = open.includes(id) ? "open" : "closed";
    }
    this.open = open;
  }

  /** A tab holds a lock on the document that it shows. */
  private async openDocuments(): Promise<string[]> {
    const ids = await heldLocks(`${this.documents.database.name}-`);
    return ids.filter((id) => this.entries.has(id) || this.stale.has(id));
  }

  /** A tab announces an edit only when typing pauses, but journals it at once. */
  private async hasNewEdits(id: string): Promise<boolean> {
    const last = await this.documents.database.transaction("journal").store.openKeyCursor(keysOf(id), "prev");
    return (last ? last.key[1] + 1 : 0) !== this.sequences.get(id);
  }

  private async readStale(): Promise<void> {
    const ids = [...this.stale];
    for (let start = 0; start < ids.length; start += LOADED_AT_ONCE) {
      await Promise.all(ids.slice(start, start + LOADED_AT_ONCE).map((id) => this.read(id)));
    }
    if (ids.length) this.assignUrls();
  }

  private async read(id: string): Promise<void> {
    this.stale.delete(id);
    const stored = await this.documents.load(id).catch((error) => {
      this.stale.add(id);
      throw error;
    });
    // A folder's working copies, deleted and ignored ones among them, are no pages of their own.
    if (stored?.record.project !== LOOSE) {
      for (const map of [this.entries, this.sequences, this.copies]) map.delete(id);
      return;
    }
    const { createdAt, sourceUrl } = stored.record;
    this.keep(entryOf(stored.record, storedText(stored)));
    this.sequences.set(id, stored.nextSequence);
    if (sourceUrl) this.copies.set(id, { id, url: normalizeUrl(sourceUrl), createdAt });
  }

  /** An entry that reads the same stays, and so is not indexed again. */
  private keep(entry: Entry): void {
    const known = this.entries.get(entry.id);
    const words = ({ version, humanTags, originalUrl }: Entry) =>
      JSON.stringify([version, humanTags, originalUrl]);
    if (known && words(known) === words(entry)) known.lastActiveAt = entry.lastActiveAt;
    else this.entries.set(entry.id, entry);
  }

  /**
   * Gives the newest copy of each web page that page's URL. A URL from which secrets had to be removed isn't used,
   * because what remains may be the address of another page.
   */
  private assignUrls(): void {
    this.newest.clear();
    for (const { id, url } of [...this.copies.values()].sort((a, b) => b.createdAt - a.createdAt)) {
      if (!this.newest.has(url)) this.newest.set(url, id);
      const hasAddress = this.newest.get(url) === id && pageUrl(url) === url;
      (this.entries.get(id) as Entry).url = hasAddress ? url : DOCUMENT_URL_PREFIX + id;
    }
  }
}
