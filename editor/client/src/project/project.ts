import type { Extension, Transaction } from "@codemirror/state";
import { batch, computed, type Signal, signal } from "@preact/signals-core";
import { Listeners } from "../base/listeners";
import { takingTurns } from "../base/turns";
import { BrowserHome } from "../storage/browser-home";
import type { Database, DocumentRecord } from "../storage/database";
import { DocumentStore, type RecordChange } from "../storage/documents";
import type { Home } from "../storage/home";
import { RELOAD_WAIT_MS } from "../storage/locks";
import { LOOSE } from "../storage/paths";
import type { Preferences } from "../storage/preferences";
import { SnapshotStore } from "../storage/snapshots";
import { WriterActivity } from "./activity";
import { Folders } from "./folder/folders";
import type { OpenOptions } from "./folder/host";
import {
  addDocument,
  isUntouched,
  loadDocument,
  lockDocument,
  type NewDocument,
  ProjectError,
  UnreadableDocument,
} from "./loading";
import { OpenSessions } from "./open-sessions";
import { DocumentSession, type Loaded } from "./session";
import { UndoHistories } from "./undo-histories";

/**
 * A set of documents and the sessions of those that are open. One is in view. Any other stays open only
 * while something holds it, so that other tabs can have it.
 */
export class Project {
  readonly documents: DocumentStore;
  readonly snapshots: SnapshotStore;
  /** Of the loose documents. */
  readonly home: Home;
  readonly folders: Folders;

  private readonly inView = signal<DocumentSession | null>(null);
  /** The document in view, from `start` on. What goes on for a while takes it once, with `withShown`. */
  readonly shown = computed(() => this.inView.value as DocumentSession);
  /** After another document came into view. */
  readonly switched = new Listeners<[DocumentSession]>();
  /** Just before `switched`, while the panes still show this document. */
  readonly leaving = new Listeners<[DocumentSession]>();
  /** These two pass on those of whichever session is in view. */
  readonly applied = new Listeners<[Transaction]>();
  readonly changed = new Listeners<[Transaction]>();
  /** What `applied` is for the session in view, this is for every one. */
  readonly appliedAnywhere = new Listeners<[Transaction, DocumentSession]>();
  readonly activity = new WriterActivity(this.applied);
  /** The document that last failed to open, until the writer has dealt with that. */
  readonly setAside = signal<DocumentRecord | null>(null);
  /** Set before `start` to show something else than usual, such as the folder that a link names. */
  startWith: (() => Promise<unknown>) | null = null;
  /** Set when the database itself is gone. */
  readonly closedBecause = signal<string | null>(null);
  /** Why the document in view is not being stored. */
  readonly storageFailure = computed(
    () => this.closedBecause.value ?? this.inView.value?.storageFailure.value ?? null,
  );

  private readonly extensions: Extension[] = [];
  private readonly opened = new OpenSessions((session) => this.close(session));
  private readonly histories = new UndoHistories();
  private leaveView = () => {};
  private readonly inTurn = takingTurns();

  /** The IDs of the document and the folder that this tab had before a reload. */
  private readonly remembered: Signal<string | null>;
  private readonly rememberedFolder: Signal<string | null>;

  constructor(
    database: Database,
    readonly preferences: Preferences,
  ) {
    this.remembered = preferences.ofTab("document-id", null);
    this.rememberedFolder = preferences.ofTab("folder-id", null);
    this.documents = new DocumentStore(database, (id) => this.opened.get(id)?.stored());
    this.snapshots = new SnapshotStore(database);
    this.home = new BrowserHome(this.documents, LOOSE);
    this.folders = new Folders(this);
    this.home.watch((path) => {
      const changed = this.sessions.find(
        ({ record }) => record.peek().project === LOOSE && record.peek().path === path,
      );
      // A failure of storage has a banner of its own.
      changed?.refresh().catch(() => {});
    });
    // The last keys wait for a timer, which a page that the writer has left may never run.
    for (const type of ["beforeunload", "visibilitychange"])
      addEventListener(type, () => void this.stored().catch(() => {}));
    addEventListener("pagehide", () => {
      for (const session of this.sessions) session.hurry();
    });
  }

  get sessions(): DocumentSession[] {
    return this.opened.all;
  }

  /** Adds to the state of every document that is opened from now on. */
  addExtension(extension: Extension): void {
    this.extensions.push(extension);
  }

  /** Shows this tab's own document, or else the latest if no other tab has it, or else a blank one. */
  async start(): Promise<void> {
    const own = this.remembered.peek();
    const id = own ?? (await this.latest());
    try {
      await this.startWith?.();
      // A reloaded tab has the folder that it had, and a new one has the latest.
      if (!this.folders.current.peek())
        await (own === null
          ? this.folders.reopenLatest(id)
          : this.folders.of(this.rememberedFolder.peek() ?? LOOSE));
      if (this.inView.peek()) return;
      await (id ? this.open(id, { lockWaitMs: own ? RELOAD_WAIT_MS : 0 }) : this.create());
    } catch (error) {
      if (!(error instanceof ProjectError)) throw error;
      await this.create();
    } finally {
      this.folders.current.subscribe((folder) => {
        this.rememberedFolder.value = folder?.id ?? null;
      });
    }
  }

  /** Runs `action` on the document that is in view now, which stays open for it even if the view moves on. */
  withShown<Result>(action: (session: DocumentSession) => Result | Promise<Result>): Promise<Result> {
    return this.holding(this.shown.peek(), action);
  }

  /** Runs `action` on a stored document, which is opened for it if need be. The view stays where it is. */
  async withDocument<Result>(
    id: string,
    action: (session: DocumentSession) => Result | Promise<Result>,
  ): Promise<Result> {
    const [session, release] = await this.acquire(id);
    try {
      return await action(session);
    } finally {
      release();
    }
  }

  /** Resolves when the sessions that are closing have closed. */
  settled(): Promise<unknown> {
    return this.opened.closing;
  }

  /** Where a document's pictures and neighbours are. */
  homeOf({ record }: DocumentSession): Home {
    const folder = this.folders.current.peek();
    return folder?.id === record.peek().project ? folder.home : this.home;
  }

  /** Keeps an open session from closing until `action` is over. */
  async holding<Result>(
    session: DocumentSession,
    action: (session: DocumentSession) => Result | Promise<Result>,
  ): Promise<Result> {
    const release = this.opened.hold(session);
    try {
      return await action(session);
    } finally {
      release();
    }
  }

  /** Shows a new document. `allowed` may throw at the last moment, and then nothing has changed. */
  create(document: NewDocument = {}, allowed = () => {}): Promise<DocumentSession> {
    return this.inTurn(async () => {
      const session = this.sessionOf(await addDocument(this, document, this.extensions));
      try {
        return await this.show(session, allowed);
      } catch (error) {
        await this.opened.closing;
        await this.documents.remove(session.id);
        throw error;
      }
    });
  }

  /** Shows a stored document. */
  async open(id: string, { lockWaitMs = 0, allowed = () => {} }: OpenOptions = {}): Promise<DocumentSession> {
    // Before its turn, since going to another folder takes a turn of its own.
    if (this.inView.peek()?.id !== id)
      await this.folders.of((await this.documents.get(id))?.project ?? LOOSE);
    return this.inTurn(async () => {
      if (id === this.inView.peek()?.id) return this.shown.peek();
      const [session, release] = await this.acquire(id, lockWaitMs);
      await this.show(session, allowed).finally(release);
      await session.update({ openedAt: Date.now(), unreadable: false }).catch(() => {});
      return session;
    });
  }

  /** Resolves when every transaction so far is stored. */
  async stored(): Promise<void> {
    await Promise.all(this.sessions.map((session) => session.stored()));
  }

  /** Changes a document's record, whether or not it is open. */
  update(id: string, fields: RecordChange): Promise<void> {
    return this.opened.get(id)?.update(fields) ?? this.documents.update(id, fields);
  }

  /** Of a loose document. One in a folder is moved. */
  async rename(id: string, name: string): Promise<void> {
    await this.update(id, { name });
    const record = await this.documents.get(id);
    const path = record && (await this.documents.freePath(record));
    if (path && path !== record.path) await this.home.move(record.path, path);
  }

  /** Deletes a stored document with its history. */
  async remove(id: string): Promise<void> {
    // If something else holds it too, the view has no reason to leave it.
    if (id === this.shown.peek().id && this.opened.holdsOn(id) === 1) await this.create();
    if (this.opened.get(id))
      throw new ProjectError(
        "That document has a question or a save under way. Delete it when that is over.",
      );
    await this.removeClosed(id);
    await this.stored().then(
      async () => (await import("./orphan-pictures")).dropOrphanPictures(this.documents, this.home),
      // Text that is not stored may link to one of them. They go with the next deletion.
      () => {},
    );
  }

  private async removeClosed(id: string): Promise<void> {
    await this.opened.closing;
    const unlock = await lockDocument(this, id);
    try {
      const record = await this.documents.get(id);
      if (record) await this.home.remove(record.path);
    } finally {
      await unlock();
    }
  }

  /** The ID of the latest document worth showing. Blank ones that closed tabs left behind go on the way. */
  private async latest(): Promise<string | undefined> {
    let latest: string | undefined;
    for (const record of await this.documents.list()) {
      if (record.unreadable) continue;
      // One that a tab still shows is locked, and stays.
      if (await isUntouched(this, record)) await this.removeClosed(record.id).catch(() => {});
      else latest ??= record.id;
    }
    return latest;
  }

  private acquire(id: string, lockWaitMs = 0) {
    return this.opened.acquire(id, () => this.load(id, lockWaitMs));
  }

  private async load(id: string, lockWaitMs: number): Promise<DocumentSession> {
    await this.opened.closing;
    const session = await this.read(id, lockWaitMs);
    const folder = this.folders.current.peek();
    const { project } = session.record.peek();
    try {
      if (folder?.id === project) await this.folders.prepare(session, folder);
      else if (project !== LOOSE) throw new ProjectError("That document's folder is not open.");
      return session;
    } catch (error) {
      this.opened.close(session);
      throw error;
    }
  }

  private async read(id: string, lockWaitMs: number): Promise<DocumentSession> {
    const extensions = [this.histories.of(id), this.extensions];
    try {
      const session = this.sessionOf(await loadDocument(this, id, extensions, lockWaitMs));
      const selection = this.histories.selectionIn(id, session.state);
      if (selection) session.dispatch({ selection });
      return session;
    } catch (error) {
      if (!(error instanceof UnreadableDocument)) throw error;
      console.error(error.cause);
      this.setAside.value = error.record;
      await this.update(id, { unreadable: true }).catch(() => {});
      throw error;
    }
  }

  private sessionOf(loaded: Loaded): DocumentSession {
    const session = new DocumentSession(this, loaded);
    for (const stage of ["applied", "changed"] as const)
      session[stage].add((transaction) => session === this.inView.peek() && this[stage].notify(transaction));
    session.applied.add((transaction) => this.appliedAnywhere.notify(transaction, session));
    this.opened.add(session);
    return session;
  }

  private async show(session: DocumentSession, allowed: () => void): Promise<DocumentSession> {
    const release = this.opened.hold(session);
    const previous = this.inView.peek();
    try {
      await previous?.stored().catch(() => {
        if (previous.unsaved.peek())
          throw new ProjectError("The open document could not be stored. Save it first.");
      });
      allowed();
    } catch (error) {
      release();
      throw error;
    }
    previous?.show();
    session.show();
    if (previous) this.leaving.notify(previous);
    const leave = this.leaveView;
    this.leaveView = release;
    batch(() => {
      this.inView.value = session;
      this.remembered.value = session.id;
      this.switched.notify(session);
    });
    leave();
    return session;
  }

  private close(session: DocumentSession): Promise<void> {
    const { id, state } = session;

    this.histories.keep(id, state);
    const dropIfUntouched = async () => {
      const record = await this.documents.get(id);
      if (record && (await isUntouched(this, record))) await this.home.remove(record.path);
    };
    return session.close(dropIfUntouched);
  }
}
