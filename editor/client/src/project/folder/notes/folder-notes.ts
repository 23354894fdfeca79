import { Listeners } from "../../../base/listeners";
import { aFewAtOnce, takingTurns } from "../../../base/turns";
import { type Home, HomeConflict } from "../../../storage/home";
import { fromJsonFile, toJsonFile } from "../../../storage/json-file";
import { documentOfNote, isDocumentPath, nameIn, notePath } from "../../../storage/paths";
import { decode } from "../../../text/encoding";
import { withPlainBreaks } from "../../../text/lines";
import type { Listing } from "../listing";
import { gathered, hashOf, NOTE, type Note } from "./format";
import { Searchable } from "./passages";

export interface NoteFile {
  version: string;
  note?: Note;
  /** Why there is no `note`, as a sentence. Such a file is never written or removed. */
  problem?: string;
}

/** By name. */
export type NoteFiles = ReadonlyMap<string, NoteFile>;

/** Git and sync programs change several files, one after another. */
const SETTLING_MS = 300;

const RENAME_CANDIDATES = 200;

export const readableIn = (files: NoteFiles) =>
  new Map([...files].flatMap(([name, { note }]): Array<[string, Note]> => (note ? [[name, note]] : [])));

export const versionOf = (files: NoteFiles) =>
  files.size ? hashOf([...files.values()].map(({ version }) => version).sort()) : "";

/** The files in a folder's `NOTES_FOLDER`, by the path of their document. */
export class FolderNotes {
  /** Told a document's path once its notes may have changed. */
  readonly changed = new Listeners<[document: string]>();
  /** `read`, `write`, `remove` and `move` are called only in here, so that no move falls between two of them. */
  readonly inTurn = takingTurns();

  private readonly files = new Map<string, Map<string, NoteFile>>();
  /** By document, the names of the files to read again. */
  private readonly stale = new Map<string, Set<string>>();
  private listed: Promise<void> | null = null;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly arrived = new Set<string>();
  private readonly due = new Set<string>();

  constructor(
    private readonly home: Home,
    private readonly listing: Listing,
  ) {
    listing.changed.add((path) => {
      if (!path) this.listed = null;
      else if (documentOfNote(path)) this.markStale(path);
      else if (listing.arrivals.has(path) && isDocumentPath(path)) this.arrived.add(path);
      else if (!this.files.has(path)) return;
      this.settle();
    });
    this.settle();
  }

  async read(document: string): Promise<NoteFiles> {
    await this.list();
    const names = [...(this.stale.get(document) ?? [])];
    this.stale.delete(document);
    try {
      await aFewAtOnce(names, (name) => this.readFile(document, name));
    } catch (error) {
      for (const name of names) this.markStale(notePath(document, name));
      throw error;
    }
    const files = new Map(this.files.get(document));
    if (names.length) this.count(document, files);
    return files;
  }

  /** Gives the listing every document's counts. Notes that can't be read are left out. */
  async countAll(): Promise<void> {
    await this.list().catch(() => {});
    for (const document of [...this.stale.keys()])
      await this.inTurn(() => this.read(document)).catch(() => {});
  }

  async isIgnored(document: string): Promise<boolean> {
    await this.listing.ready;
    return Boolean(this.listing.files.get(document)?.ignored);
  }

  async write(document: string, name: string, note: Note): Promise<void> {
    const path = notePath(document, name);
    this.markStale(path);
    await this.home.write(path, toJsonFile(note), this.files.get(document)?.get(name)?.version ?? null);
  }

  async remove(document: string, name: string): Promise<void> {
    const path = notePath(document, name);
    this.markStale(path);
    const file = await this.home.read(path);
    if (file && file.version !== this.files.get(document)?.get(name)?.version)
      throw new HomeConflict(`“${path}” has changed meanwhile.`);
    if (file) await this.home.remove(path);
  }

  /** A note that is there already came with the same move from another computer. */
  async move(from: string, to: string): Promise<void> {
    const [files, present] = [await this.read(from), await this.read(to)];
    await aFewAtOnce([...files], async ([name, { note }]) => {
      if (present.has(name)) return note && present.get(name)?.note && this.remove(from, name);
      for (const document of [from, to]) this.markStale(notePath(document, name));
      await this.home.move(notePath(from, name), notePath(to, name));
    });
    if (files.size) this.settle();
  }

  /** For a document that has been deleted. Notes that stay behind do no harm. */
  async removeAll(document: string, names: string[]): Promise<void> {
    await aFewAtOnce(names, (name) => this.remove(document, name)).catch(() => {});
  }

  async putBack(document: string, notes: Map<string, Note>): Promise<void> {
    const present = await this.read(document);
    await aFewAtOnce(
      [...notes],
      async ([name, note]) => present.has(name) || this.write(document, name, note),
    );
  }

  /** Gives the notes of a file that is gone to the one of these that has most of their passages, and no notes itself. */
  async followRenames(candidates: string[]): Promise<void> {
    await Promise.all([this.listing.ready, this.list()]);
    const read = (path: string) => this.inTurn(() => this.read(path));
    const noted = new Set([...this.files.keys(), ...this.stale.keys()]);
    const orphans = [...noted].filter((path) => !this.listing.files.has(path));
    for (const path of orphans.length ? candidates : []) {
      if ((await read(path)).size) continue;
      const file = await this.home.read(path);
      const text = new Searchable(withPlainBreaks((file && decode(file.bytes)?.text) ?? ""));
      for (const orphan of orphans) {
        const passages = [...(await read(orphan)).values()].flatMap(({ note }) =>
          note?.kind === "message" ? note.passage : note?.kind === "suggestion" ? note.edits : [],
        );
        const found = passages.filter((passage) => text.exactly(passage));
        if (!found.length || found.length < passages.length / 2 || (await this.home.read(orphan))) continue;
        await this.inTurn(() => this.move(orphan, path));
      }
    }
  }

  private list(): Promise<void> {
    this.listed ??= this.home.list({ notes: true }).then(
      (entries) => {
        for (const { path } of entries) this.markStale(path);
        for (const [document, files] of this.files)
          for (const name of files.keys()) this.markStale(notePath(document, name));
      },
      (error: unknown) => {
        this.listed = null;
        throw error;
      },
    );
    return this.listed;
  }

  private markStale(path: string): void {
    const document = documentOfNote(path);
    if (!document) return;
    this.stale.set(document, (this.stale.get(document) ?? new Set<string>()).add(nameIn(path)));
    this.due.add(document);
  }

  private async readFile(document: string, name: string): Promise<void> {
    const path = notePath(document, name);
    const file = await this.home.read(path);
    const files = this.files.get(document) ?? new Map<string, NoteFile>();
    try {
      if (file) files.set(name, { version: file.version, note: fromJsonFile(file.bytes, NOTE) });
      else files.delete(name);
    } catch (error) {
      files.set(name, { version: file?.version ?? "", problem: `“${path}” ${(error as Error).message}.` });
    }
    if (files.size) this.files.set(document, files);
    else this.files.delete(document);
  }

  private count(document: string, files: NoteFiles): void {
    const { threads, suggestions } = gathered(readableIn(files));
    const comments = [...threads.values()].filter(({ resolved }) => !resolved).length;
    this.listing.setNoteCounts(document, {
      comments,
      suggestions: suggestions.size,
      version: versionOf(files),
    });
  }

  private settle(): void {
    clearTimeout(this.timer);
    // An open document meets the same failure when it reads, and shows it.
    this.timer = setTimeout(() => this.catchUp().catch(() => {}), SETTLING_MS);
  }

  private async catchUp(): Promise<void> {
    await this.list();
    for (const document of [...this.due]) {
      this.due.delete(document);
      await this.inTurn(() => this.read(document)).catch(() => {});
      this.changed.notify(document);
    }
    const arrived = [...this.arrived].slice(-RENAME_CANDIDATES);
    this.arrived.clear();
    await this.followRenames(arrived);
  }
}
