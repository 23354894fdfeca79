import { holdingAll, type Lender } from "../../base/holding";
import type { DeletedRecord, DocumentRecord, FolderRecord } from "../../storage/database";
import { storedText } from "../../storage/documents";
import { type Home, HomeConflict } from "../../storage/home";
import { isDocumentPath, isWithin, nameIn, problemWithPath } from "../../storage/paths";
import type { DecodedText } from "../../text/charsets";
import { decode, decodeAgain, encode } from "../../text/encoding";
import { withPlainBreaks } from "../../text/lines";
import { ProjectError } from "../loading";
import type { DocumentSession } from "../session";
import { watchCounts } from "./counts";
import { DeletedFiles } from "./deleted-files";
import { DiskSync } from "./disk-sync";
import { showAny, showWithoutListing } from "./first-document";
import type { Host, OpenOptions } from "./host";
import { Listing } from "./listing";
import type { TravellingNotes } from "./notes";
import { WorkingCopies } from "./working-copies";

export type Move = [from: string, to: string];

type Action<Given, Result> = (given: Given) => Result | Promise<Result>;

/**
 * A project with paths. On a disk its files are the truth, and a document that is opened gets a working copy in the
 * browser, which holds its section IDs, marks and history, and any typing that the file has not had yet.
 */
export class Folder {
  readonly id: string;
  readonly name: string;
  /** False for one that was imported, whose documents are only in the browser. */
  readonly isOnDisk: boolean;
  readonly listing: Listing;
  readonly deleted: DeletedFiles;
  readonly notes: Promise<TravellingNotes>;
  private readonly syncs = new WeakMap<DocumentSession, DiskSync>();
  private readonly copies: WorkingCopies;

  constructor(
    readonly record: FolderRecord,
    readonly home: Home,
    private readonly host: Host,
  ) {
    ({ id: this.id, name: this.name } = record);
    this.isOnDisk = record.kind !== "browser";
    this.copies = new WorkingCopies(this, host);
    this.deleted = new DeletedFiles(record.id, host.documents);
    this.listing = new Listing(record.id, home, host.documents);
    // A file that could not be written may just have been mended, as by making it writable.
    this.listing.changed.add((path = "") => {
      const record = this.listing.records.get(path);
      if (record?.isAheadOfFile && record.fileTrouble)
        this.host.withDocument(record.id, () => {}).catch(() => {});
    });
    this.notes = import("./notes").then(
      ({ TravellingNotes }) =>
        new TravellingNotes(home, this.listing, host.documents.database, host.preferences),
    );
  }

  /** Brings a document into view. */
  async open(path: string, options: OpenOptions = {}): Promise<DocumentSession> {
    return this.host.open((await this.copies.recordAt(path, options)).id, options);
  }

  /** Runs `action` on a document without showing it. What it changes is stored, and reaches the file. */
  async withDocument<Result>(path: string, action: Action<DocumentSession, Result>): Promise<Result> {
    return this.host.withDocument((await this.copies.recordAt(path)).id, action);
  }

  /** The same, for several at once. If one can't be opened, `action` does not run. */
  async withDocuments<Result>(paths: string[], action: Action<DocumentSession[], Result>): Promise<Result> {
    return holdingAll<DocumentSession, Result>(
      paths.map((path) => (use) => this.withDocument(path, use)),
      action,
    );
  }

  sessionAt(path: string): DocumentSession | undefined {
    return this.host.sessions.find((session) => this.pathOf(session) === path);
  }

  /** Null for a document of another project. */
  pathOf({ record }: DocumentSession): string | null {
    return record.peek().project === this.id ? record.peek().path : null;
  }

  /** Agents reach a document that git ignores only once the writer has opened it. */
  isOpenToAgents(path: string): boolean {
    const entry = this.listing.files.get(path);
    if (entry && !entry.ignored) return isDocumentPath(path);
    const shown = this.host.shown.peek();
    return Boolean(entry && this.listing.records.get(path)?.openedAt) || this.pathOf(shown) === path;
  }

  /** Null unless the folder is on a disk. */
  syncOf(session: DocumentSession): DiskSync | null {
    return this.syncs.get(session) ?? null;
  }

  /** A document's text as the tab would show it, without opening it. Null if it is gone, or is not plain text. */
  async textAt(path: string): Promise<string | null> {
    // One that is closing may not have stored its last edit yet.
    if (!this.sessionAt(path)) await this.host.settled();
    const session = this.sessionAt(path);
    if (session) return session.state.doc.toString();
    // Suggestions from the notes enter the text only when it is opened, which fails while another tab has it.
    const suggested =
      this.listing.hasNewSuggestions(path) &&
      (await this.withDocument(path, ({ state }) => state.doc.toString()).catch(() => null));
    if (suggested) return suggested;
    const record = this.listing.records.get(path);
    const stored = record && this.differsFromFile(record) && (await this.host.documents.load(record.id));
    if (stored) return storedText(stored);
    const file = await this.home.read(path);
    const decoded = file && (record ? await decodeAgain(file.bytes, record.encoding) : decode(file.bytes));
    return decoded && withPlainBreaks(decoded.text);
  }

  /** The documents that may hold all of these words, sorted. It names too many rather than too few. */
  async documentsWith(words: string[]): Promise<string[]> {
    await Promise.all([this.listing.ready, this.host.settled(), (await this.notes).countAll()]);
    const { files, records, documentPaths, markedPaths } = this.listing;
    if (!this.home.filesWith || !words.length) return documentPaths.sort();
    const newer = [...records.values()].filter(
      (each) => this.differsFromFile(each) || this.sessionAt(each.path),
    );
    const suggested = markedPaths.filter((path) => this.listing.hasNewSuggestions(path));
    const paths = new Set([
      ...(await this.home.filesWith(words)),
      ...newer.map(({ path }) => path),
      ...suggested,
    ]);
    return [...paths].filter((path) => files.has(path)).sort();
  }

  /** Adds a document, without showing it. Never overwrites. */
  async create(path: string, content: DecodedText = { text: "", encoding: "utf-8" }): Promise<void> {
    await this.checkFree(path);
    if (!isDocumentPath(path)) throw new ProjectError(`“${path}” needs a name that ends in .md.`);
    const left = this.listing.records.get(path);
    if (left) await this.copies.setAside(left);
    if (this.isOnDisk) await this.home.write(path, (await encode(content)).bytes, null);
    else await this.copies.store(path, content);
    this.listing.note(path, { path, updatedAt: Date.now() });
  }

  /** Moves one file, with its history. It updates no links, and never overwrites. */
  async move(from: string, to: string): Promise<void> {
    await this.checkFree(to, from);
    if (isDocumentPath(from) !== isDocumentPath(to))
      throw new ProjectError(`“${nameIn(to)}” would be another kind of file. Keep its ending.`);
    await this.relocate([[from, to]], () => this.home.move(from, to));
  }

  /** The same for a subfolder, whose listed files make these `moves`. */
  async moveSubfolder([from, to]: Move, moves: Move[]): Promise<void> {
    await this.checkFree(to, from);
    await this.relocate(moves, () => this.home.moveFolder(from, to));
  }

  /** Shows the document that was last in view, or else the front page or one near it. */
  async showFirst(): Promise<void> {
    if (!(await showWithoutListing(this, this.host.documents).catch(() => false))) await showAny(this);
  }

  /** If one of these is in view, shows another document: a blank one only if the folder has none. */
  async leave(paths: string[]): Promise<void> {
    const leaving = new Set<string | null>(paths);
    if (!leaving.has(this.pathOf(this.host.shown.peek()))) return;
    if (!(await showAny(this, (path) => !leaving.has(path)))) await this.host.create();
  }

  /** Deletes one file, once the browser has a copy of it. Gives the function that restores it. */
  async remove(
    path: string,
    along?: Pick<DeletedRecord, "deletedAt" | "subfolder">,
  ): Promise<() => Promise<void>> {
    await this.leave([path]);
    if (this.sessionAt(path))
      throw new ProjectError(`“${path}” is being worked on. Delete it when that is over.`);
    await this.host.settled();
    const record = this.listing.records.get(path);
    const file = this.isOnDisk || !record ? await this.home.read(path) : null;
    if (!file && !record) throw new ProjectError(`“${path}” is no longer in ${this.name}.`);
    const notes = await (await this.notes).of(path);
    const fields = { path, deletedAt: Date.now(), ...along, documentId: record?.id, notes };
    const kept = await this.deleted.keep(fields, file?.bytes);
    const removeFile = async () => {
      if (!file) return;
      // Making the copy took time, and it may be all that is kept.
      if (((await this.home.read(path)) ?? file).version !== file.version)
        throw new HomeConflict(`“${path}” has changed meanwhile, so it was not deleted.`);
      await this.home.remove(path);
    };
    try {
      await (record ? this.copies.setAside(record, removeFile) : removeFile());
    } catch (error) {
      // The file may be gone though no answer came, and then its copy must stay.
      if (await this.home.read(path).catch(() => null)) await this.deleted.drop(kept);
      throw error;
    }
    await (await this.notes).remove(path, [...notes.keys()]);
    this.listing.note(path, null);
    return () => this.restore(kept);
  }

  /** Brings a deleted file back, with its history and comments. Never overwrites. */
  async restore(kept: DeletedRecord): Promise<void> {
    const { path, documentId, notes } = kept;
    if (!(await this.deleted.has(kept))) {
      if (this.listing.files.has(path)) return;
      throw new ProjectError(`“${path}” is no longer among the recently deleted files.`);
    }
    await this.checkFree(path);
    // The listing can lag behind, and its comments must not go to another file.
    if (await this.home.read(path)) throw new HomeConflict(`There is already a “${path}”.`);
    const [left, bytes] = [this.listing.records.get(path), await this.deleted.bytesOf(kept)];
    if (left && left.id !== documentId) await this.copies.setAside(left);
    await (await this.notes).putBack(path, notes);
    if (bytes) await this.home.write(path, bytes, null);
    if (documentId) await this.copies.place(documentId, path);
    this.listing.note(path, { path, updatedAt: Date.now() });
    await this.deleted.drop(kept);
  }

  /** Readies a session of this folder before anything else gets it. */
  async prepare(session: DocumentSession): Promise<void> {
    // A call that comes just after the session has closed must not find its record as it was before.
    const { records } = this.listing;
    session.record.subscribe(
      (record) => records.get(record.path)?.id === record.id && records.set(record.path, record),
    );
    watchCounts(session);
    if (!this.isOnDisk) return;
    const sync = new DiskSync(session, this.home, this.listing, this.host.documents);
    this.syncs.set(session, sync);
    await sync.catchUp();
  }

  /** Writes all files and notes now, rather than at the next pause. What fails to be written stays in the browser. */
  async saveNow(): Promise<void> {
    const notes = await this.notes;
    const save = async (session: DocumentSession) => {
      await this.syncOf(session)?.save();
      await notes.syncOf(session)?.catchUp();
    };
    await Promise.allSettled([...this.host.sessions.map(save), this.host.settled()]);
  }

  /** Writes what a tab that was closed too soon, or a disk that was full, has left only in the browser. */
  async saveLeftovers(): Promise<void> {
    await this.listing.ready;
    if (this.listing.failure.peek()) return;
    for (const { id, isAheadOfFile, isAheadOfNotes } of [...this.listing.records.values()])
      if (isAheadOfFile || isAheadOfNotes) await this.host.withDocument(id, () => {}).catch(() => {});
  }

  private differsFromFile(record: DocumentRecord): boolean {
    return !this.isOnDisk || Boolean(record.isAheadOfFile || record.counts?.suggestions);
  }

  /** Throws unless a file can be put at `path`. Letter case does not tell two files apart, as on many disks. */
  async checkFree(path: string, leaving?: string): Promise<void> {
    const problem = problemWithPath(path);
    if (problem) throw new ProjectError(problem);
    await this.listing.ready;
    const wanted = path.toLowerCase();
    const { files, records } = this.listing;
    // Their files may be gone, and then that text is nowhere else.
    const unwritten = [...records.values()].filter((each) => each.isAheadOfFile).map((each) => each.path);
    for (const other of [...files.keys(), ...unwritten]) {
      const name = other.toLowerCase();
      const isInTheWay = isWithin(wanted, name) || isWithin(name, wanted);
      const isLeaving = leaving && isWithin(other, leaving);
      if (isInTheWay && (!isLeaving || other === path))
        throw new HomeConflict(`There is already a “${other}”.`);
    }
  }

  /** Has the working copies, the listing and the notes follow the files that `moveFiles` moves. */
  private async relocate(moves: Move[], moveFiles: () => Promise<void>): Promise<void> {
    const { files, records } = this.listing;
    const entries = moves.map(([from]) => files.get(from));
    for (const left of moves.flatMap(([, to]) => records.get(to) ?? [])) await this.copies.setAside(left);
    const recorded = moves.filter(([from]) => records.has(from));
    const lenders = recorded.map(
      ([from]): Lender<DocumentSession> =>
        (use) =>
          this.withDocument(
            from,
            (session) => this.syncOf(session)?.paused(() => use(session)) ?? use(session),
          ),
    );
    await holdingAll(lenders, async (sessions) => {
      await moveFiles();
      await Promise.all(sessions.map((session, index) => this.follow(session, (recorded[index] as Move)[1])));
    });
    for (const [index, [from, to]] of moves.entries()) {
      const entry = entries[index];
      this.listing.note(from, null);
      // Only the home can tell whether git ignores it there, and it may have done so already.
      if (entry) this.listing.note(to, files.get(to) ?? { ...entry, path: to });
    }
    // The files have moved, whatever becomes of this. Notes that stay behind follow when a file is next opened.
    for (const move of moves) await (await this.notes).move(...move).catch(() => {});
  }

  private async follow(session: DocumentSession, path: string): Promise<void> {
    await (this.syncOf(session)?.follow(path) ?? session.update({ name: nameIn(path) }));
    await session.refresh();
    await this.listing.readRecord(session.id);
  }
}
