import { signal } from "@preact/signals-core";
import { Listeners } from "../../base/listeners";
import { oncePerTick } from "../../base/turns";
import type { Counts, DocumentRecord } from "../../storage/database";
import type { DocumentStore } from "../../storage/documents";
import type { Home, HomeEntry } from "../../storage/home";
import { isDocumentPath, isHidden } from "../../storage/paths";

/** The counts of a document's notes in `NOTES_FOLDER`. */
export interface NoteCounts extends Omit<Counts, "changes"> {
  /** Changes whenever one of their files does. */
  version: string;
}

/** What is in a folder, kept up to date. Its maps change in place, and `revision` says when. */
export class Listing {
  /** Every file that is not hidden, by path. */
  readonly files = new Map<string, HomeEntry>();
  /** By path. On a disk, only the documents that this browser has opened have one. */
  readonly records = new Map<string, DocumentRecord>();
  /** Goes up after files came or went, or a record or a count changed. */
  readonly revision = signal(0);
  /** Why the folder can't be read, until it can. */
  readonly failure = signal<string | null>(null);
  /** Fires with each path that changed, hidden ones too. Without a path, anything may have changed. */
  readonly changed = new Listeners<[path?: string]>();
  /** Resolves after the first attempt to read the folder. */
  readonly ready: Promise<void>;
  /** The latest files to appear, among which one that vanished may be found under another name. */
  readonly arrivals = new Set<string>();

  private readonly stops: Array<() => void>;
  /** Changes that were reported while the list was being read. They may be newer than the list. */
  private heard: Map<string, HomeEntry | null> | null = null;
  private latestRead?: Promise<void>;
  /** A thousand files that come at once are one revision. */
  private readonly revise = oncePerTick(() => this.revision.value++);
  private readonly noteCounts = new Map<string, NoteCounts>();

  constructor(
    private readonly id: string,
    private readonly home: Home,
    private readonly documents: DocumentStore,
  ) {
    this.stops = [
      home.watch((path, entry) => (path ? this.note(path, entry ?? null) : void this.readAll())),
      documents.changed.add(
        (id, { project }, latest) => project === this.id && this.readRecord(id, latest).catch(() => {}),
      ),
    ];
    this.ready = this.readAll();
  }

  /** In no order. */
  get documentPaths(): string[] {
    return [...this.files.keys()].filter(isDocumentPath);
  }

  /** The only documents that can have counts or trouble with their file. */
  get markedPaths(): string[] {
    const paths = new Set(this.noteCounts.keys());
    for (const { path, counts, fileTrouble } of this.records.values())
      if (counts || fileTrouble) paths.add(path);
    return [...paths];
  }

  /** A document's undecided changes and open threads, whether or not this browser has ever opened it. */
  countsAt(path: string): Counts {
    const [record, notes] = [this.records.get(path), this.noteCounts.get(path)];
    const own = record?.counts ?? { changes: 0, suggestions: 0, comments: 0 };
    if (!notes || notes.version === (record?.notesVersion ?? "")) return own;
    const { suggestions, comments } = notes;
    return { changes: own.changes - own.suggestions + suggestions, suggestions, comments };
  }

  /** Whether its notes have suggestions that its working copy can take in, and has not yet. */
  hasNewSuggestions(path: string): boolean {
    const [record, notes] = [this.records.get(path), this.noteCounts.get(path)];
    return Boolean(notes?.suggestions) && notes?.version !== record?.notesVersion && !record?.fileTrouble;
  }

  setNoteCounts(path: string, counts: NoteCounts): void {
    if (this.noteCounts.get(path)?.version === counts.version) return;
    this.noteCounts.set(path, counts);
    this.revise();
  }

  /** Records that a file changed. This tab calls it for its own changes, so that they show before the home reports them. */
  note(path: string, entry: HomeEntry | null): void {
    this.heard?.set(path, entry);
    if (!isHidden(path)) this.set(path, entry);
    this.changed.notify(path);
  }

  async readRecord(id: string, latest?: DocumentRecord): Promise<void> {
    const record = latest ?? (await this.documents.get(id));
    if (this.records.get(record?.path ?? "")?.id !== id)
      for (const [path, each] of this.records) if (each.id === id) this.records.delete(path);
    if (record && !isHidden(record.path)) this.records.set(record.path, record);
    this.revise();
  }

  close(): void {
    for (const stop of this.stops) stop();
  }

  private set(path: string, entry: HomeEntry | null): void {
    const isNew = entry && !this.files.has(path);
    if (isNew) this.arrivals.add(path);
    if (entry) this.files.set(path, entry);
    else this.arrivals.delete(path);
    if (isNew || (!entry && this.files.delete(path))) this.revise();
  }

  private readAll(): Promise<void> {
    this.latestRead = this.read();
    return this.latestRead;
  }

  private async read(): Promise<void> {
    const heard = new Map<string, HomeEntry | null>();
    this.heard = heard;
    const entries = await this.readRecords()
      .then(() => this.home.list())
      .catch((error: Error) => error);
    // A later read has begun, and only its result counts.
    if (this.heard !== heard) return this.latestRead;
    this.heard = null;
    if (Array.isArray(entries)) this.setAll(entries, heard);
    this.failure.value = Array.isArray(entries) ? null : entries.message;
    this.revise();
    this.changed.notify();
  }

  private async readRecords(): Promise<void> {
    for (const record of await this.documents.list(this.id))
      if (!isHidden(record.path)) this.records.set(record.path, record);
  }

  private setAll(entries: HomeEntry[], newer: Map<string, unknown>): void {
    const listed = new Map<string, HomeEntry | null>(entries.map((entry) => [entry.path, entry]));
    const isFirst = !this.files.size;
    for (const path of this.files.keys()) if (!listed.has(path)) listed.set(path, null);
    for (const [path, entry] of listed) if (!newer.has(path)) this.set(path, entry);
    if (isFirst) this.arrivals.clear();
  }
}
