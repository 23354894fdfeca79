import { signal } from "@preact/signals-core";
import { BrowserHome } from "../../storage/browser-home";
import { type FolderRecord, keysOf } from "../../storage/database";
import type { Home } from "../../storage/home";
import type { Unlock } from "../../storage/locks";
import { DELETED_FOLDER, LOOSE } from "../../storage/paths";
import { InAnotherTab, lockDocument, ProjectError } from "../loading";
import type { DocumentSession } from "../session";
import type { Folder } from "./folder";
import type { Host } from "./host";

const DELETED_ARE_KEPT_MS = 30 * 24 * 3600_000;

/** The folders that this browser knows, of which a tab has at most one open. Loose documents stay within reach beside it. */
export class Folders {
  readonly current = signal<Folder | null>(null);
  /** By the `kind` of a folder's record. The feature that registers one owns the rest of that record. */
  readonly kinds = new Map<string, (record: FolderRecord) => Home | Promise<Home>>();
  /** Each runs on a folder's session before anything else gets it, once its text agrees with its file. */
  readonly preparations: Array<(session: DocumentSession, folder: Folder) => Promise<void>> = [
    async (session, folder) => (await folder.notes).prepare(session, folder.syncOf(session)),
  ];

  constructor(private readonly host: Host) {
    this.kinds.set("browser", ({ id }) => new BrowserHome(host.documents, id));
  }

  /** The latest first. */
  async list(): Promise<FolderRecord[]> {
    return (await this.database.getAll("folders")).sort((a, b) => b.openedAt - a.openedAt);
  }

  /** Makes it this tab's folder, and remembers it. The view stays where it is. */
  async attach(given: Omit<FolderRecord, "openedAt">): Promise<Folder> {
    const record = { ...given, openedAt: Date.now(), isClosed: false };
    const connect = this.kinds.get(record.kind);
    if (!connect) throw new ProjectError(`“${record.name}” can't be opened from this page.`);
    const previous = this.current.peek();
    if (previous?.id === record.id) return previous;
    const { Folder } = await import("./folder");
    await this.leaveDocument();
    const folder = new Folder(record, await connect(record), this.host);
    await this.database.put("folders", record);
    previous?.listing.close();
    this.current.value = folder;
    // Neither holds up the first document.
    void this.eraseDeleted(record.id, Date.now() - DELETED_ARE_KEPT_MS).catch(() => {});
    folder.listing.failure.subscribe((failure) => failure || void folder.saveLeftovers());
    return folder;
  }

  /** Attaches it and shows `path`, or else the document last open there, or else its front page. */
  async open(record: Omit<FolderRecord, "openedAt">, path?: string): Promise<Folder> {
    const folder = await this.attach(record);
    if (path) await folder.open(path);
    else if (!this.host.shown.peek() || folder.pathOf(this.host.shown.peek()) === null)
      await folder.showFirst();
    return folder;
  }

  /** Attaches the latest folder, unless the writer closed it. It is shown if it was used after this loose document. */
  async reopenLatest(looseId?: string): Promise<void> {
    const [latest] = await this.list();
    if (!latest || latest.isClosed) return;
    const { documents } = this.host;
    const [loose, [inFolder]] = await Promise.all([
      looseId && documents.get(looseId),
      documents.list(latest.id),
    ]);
    const isLast = !loose || loose.openedAt < Math.max(latest.openedAt, inFolder?.openedAt ?? 0);
    await (isLast ? this.open(latest) : this.attach(latest));
  }

  async close(): Promise<void> {
    const folder = this.current.peek();
    if (!folder) return;
    await this.leaveDocument();
    folder.listing.close();
    this.current.value = null;
    await this.database.put("folders", { ...folder.record, isClosed: true });
  }

  /** Erases what the browser holds of a folder, unless another tab has one of its documents. Files on a disk stay. */
  async forget(id: string): Promise<void> {
    const unlocks = new Map<string, Unlock>();
    const lockAll = async (except: DocumentSession[]) => {
      const records = await this.host.documents.list(id);
      for (const each of records.map((record) => record.id))
        if (!unlocks.has(each) && !except.some((session) => session.id === each))
          unlocks.set(each, await lockDocument(this.host, each));
      return records;
    };
    try {
      // The others first, so that a refusal leaves the folder open.
      await this.host.settled();
      await lockAll(this.host.sessions);
      if (this.current.peek()?.id === id) await this.close();
      const busy = this.host.sessions
        .map(({ record }) => record.peek())
        .find(({ project }) => project === id);
      if (busy)
        throw new ProjectError(`“${busy.path}” is being worked on. Forget its folder when that is over.`);
      const records = await lockAll([]);
      for (const record of records) await this.host.documents.remove(record.id);
      for (const store of ["files", "deleted", "chats"] as const)
        await this.database.delete(store, keysOf(id));
      await this.database.delete("folders", id);
    } catch (error) {
      throw error instanceof InAnotherTab ? new ProjectError("That folder is in use in another tab.") : error;
    } finally {
      await Promise.all([...unlocks.values()].map((unlock) => unlock()));
    }
  }

  /** The folder of a document that is about to open, which becomes this tab's. Null for a loose one. */
  async of(project: string): Promise<Folder | null> {
    if (project === LOOSE) return null;
    const record = this.current.peek()?.id === project ? null : await this.database.get("folders", project);
    if (record) await this.attach(record);
    if (this.current.peek()?.id !== project)
      throw new ProjectError("That document's folder is no longer open.");
    return this.current.peek();
  }

  async prepare(session: DocumentSession, folder: Folder): Promise<void> {
    await folder.prepare(session);
    for (const preparation of this.preparations) await preparation(session, folder);
  }

  private get database() {
    return this.host.documents.database;
  }

  /** A document can't stay in view once its folder is no longer watched. */
  private async leaveDocument(): Promise<void> {
    const [folder, shown] = [this.current.peek(), this.host.shown.peek()];
    if (shown && folder?.pathOf(shown)) await this.host.create();
    await this.host.settled();
  }

  /** Erases the browser's copies of the files that were deleted until then, with their history. */
  async eraseDeleted(project: string, until: number): Promise<void> {
    await this.database.delete("deleted", IDBKeyRange.bound([project], [project, until, []]));
    for (const { id, path } of await this.host.documents.list(project)) {
      const [top, time] = path.split("/");
      if (top === DELETED_FOLDER && Number(time) <= until) await this.host.documents.remove(id);
    }
  }
}
