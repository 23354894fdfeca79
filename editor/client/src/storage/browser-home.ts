import { randomId } from "../base/random-id";
import { DURABLE, type FileRecord, keysOf, type Place } from "./database";
import { type DocumentStore, storedBytes } from "./documents";
import { checkReach, type Home, HomeConflict, type HomeEntry, type HomeFile } from "./home";
import { isHidden, isWithinReach, NOTES_FOLDER } from "./paths";
import { inSharedTransaction } from "./shared-transactions";

const SMALL_FILE_BYTES = 16 * 1024;

/** Small files are stored as bytes, since thousands of blobs are slow. Large ones are blobs, which a listing does not load. */
export function toContent(bytes: Uint8Array<ArrayBuffer>): FileRecord["content"] {
  return bytes.length > SMALL_FILE_BYTES ? new Blob([bytes]) : bytes.slice();
}

export async function bytesOf({ content }: Pick<FileRecord, "content">): Promise<Uint8Array<ArrayBuffer>> {
  return content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
}

const entryOf = ({ path, updatedAt, ignored }: HomeEntry): HomeEntry => ({
  path,
  updatedAt,
  ...(ignored && { ignored }),
});

/** A project in IndexedDB. A document's text is its journal, which only its session writes. Other files are bytes. */
export class BrowserHome implements Home {
  constructor(
    private readonly documents: DocumentStore,
    private readonly project: string,
  ) {}

  async list({ notes } = { notes: false }): Promise<HomeEntry[]> {
    const { database } = this.documents;
    const records = await database.getAllFromIndex("documents", "path", keysOf(this.project));
    const files = await database.getAll("files", keysOf(this.project));
    const isWanted = ({ path }: HomeEntry) => (notes ? path.startsWith(`${NOTES_FOLDER}/`) : !isHidden(path));
    return [...records, ...files].filter(isWanted).map(entryOf);
  }

  async read(path: string): Promise<HomeFile | null> {
    if (!isWithinReach(path)) return null;
    const id = await this.documentAt(path);
    const stored = id && (await this.documents.load(id));
    if (stored) return { ...(await storedBytes(stored)), version: `${id}:${stored.record.updatedAt}` };
    const file = await this.documents.database.get("files", [this.project, path]);
    return file ? { bytes: await bytesOf(file), version: file.version } : null;
  }

  async write(path: string, bytes: Uint8Array<ArrayBuffer>, seen: string | null): Promise<string> {
    checkReach(path);
    const { documents, files, done } = this.change();
    const { project } = this;
    if (await documents.index("path").count([project, path]))
      throw new HomeConflict(`“${path}” is a document, which is changed by editing it.`);
    if (((await files.get([project, path]))?.version ?? null) !== seen)
      throw new HomeConflict(`“${path}” has changed meanwhile.`);
    const version = randomId("file");
    await Promise.all([
      files.put({ project, path, content: toContent(bytes), version, updatedAt: Date.now() }),
      done,
    ]);
    this.announce(path);
    return version;
  }

  async move(from: string, to: string): Promise<void> {
    [from, to].forEach(checkReach);
    const { documents, files, done } = this.change();
    const at = (path: string) =>
      Promise.all([documents.index("path").get([this.project, path]), files.get([this.project, path])]);
    if ((await at(to)).some(Boolean)) throw new HomeConflict(`There is already a “${to}”.`);
    const [record, file] = await at(from);
    if (!record && !file) throw new HomeConflict(`“${from}” is no longer there.`);
    await Promise.all([
      record && documents.put({ ...record, path: to }),
      file && files.put({ ...file, path: to }),
      files.delete([this.project, from]),
      done,
    ]);
    this.announce(from, to);
  }

  async moveFolder(from: string, to: string): Promise<void> {
    [from, to].forEach(checkReach);
    const { documents, files, done } = this.change();
    const { project } = this;
    const within = (folder: string) => {
      // "0" is the character after "/".
      const range = IDBKeyRange.bound([project, `${folder}/`], [project, `${folder}0`], false, true);
      return Promise.all([documents.index("path").getAll(range), files.getAll(range)]);
    };
    if ((await within(to)).flat().length) throw new HomeConflict(`There is already a “${to}”.`);
    const [records, others] = await within(from);
    const paths = [...records, ...others].map(({ path }) => path);
    if (!paths.length) throw new HomeConflict(`“${from}” is no longer there.`);
    const moved = (path: string) => to + path.slice(from.length);
    await Promise.all([
      ...records.map((record) => documents.put({ ...record, path: moved(record.path) })),
      ...others.flatMap((file) => [
        files.put({ ...file, path: moved(file.path) }),
        files.delete([project, file.path]),
      ]),
      done,
    ]);
    this.announce(...paths, ...paths.map(moved));
  }

  async remove(path: string): Promise<void> {
    checkReach(path);
    const id = await this.documentAt(path);
    if (id) return this.documents.remove(id);
    await this.documents.database.delete("files", [this.project, path]);
    this.announce(path);
  }

  watch(listener: (path: string, entry: HomeEntry | null) => void): () => void {
    let isWatching = true;
    const tell = ({ project, path }: Place) => {
      if (project !== this.project) return;
      this.entryAt(path).then(
        (entry) => isWatching && listener(path, entry),
        // A failure of storage has a banner of its own.
        () => {},
      );
    };
    const { changed, fileChanged } = this.documents;
    const stops = [changed.add((_id, place) => tell(place)), fileChanged.add(tell)];
    return () => {
      isWatching = false;
      for (const stop of stops) stop();
    };
  }

  private documentAt(path: string): Promise<string | undefined> {
    return this.documents.database.getKeyFromIndex("documents", "path", [this.project, path]);
  }

  private change() {
    const transaction = this.documents.database.transaction(["documents", "files"], "readwrite", DURABLE);
    const { done } = transaction;
    return { documents: transaction.objectStore("documents"), files: transaction.objectStore("files"), done };
  }

  private announce(...paths: string[]): void {
    for (const path of paths) this.documents.announceFile({ project: this.project, path });
  }

  private async entryAt(path: string): Promise<HomeEntry | null> {
    const [record, file] = await inSharedTransaction(
      this.documents.database,
      ["documents", "files"],
      "read",
      (transaction) =>
        Promise.all([
          transaction.objectStore("documents").index("path").get([this.project, path]),
          transaction.objectStore("files").get([this.project, path]),
        ]),
    );
    const found = record ?? file;
    return found ? entryOf(found) : null;
  }
}
