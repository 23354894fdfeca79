import type { DocumentSession } from "../project/session";
import { type Checkpoint, toCheckpoint } from "../state/stored/checkpoint";
import { BrowserHome, bytesOf } from "../storage/browser-home";
import { type DocumentRecord, keysOf } from "../storage/database";
import { type DocumentStore, latestCheckpoint } from "../storage/documents";
import { toJsonFile } from "../storage/json-file";
import { folderOf, isHidden, LOOSE, nameIn, takePath } from "../storage/paths";
import { SnapshotStore } from "../storage/snapshots";
import { contentOf, type History, historyPath, ORIGIN_PATH, type Origin } from "./format";

export interface ExportedFile {
  path: string;
  bytes: Uint8Array;
  updatedAt: number;
}

/** A document's current state. An open session is preferred, since it has all the text even if storing has failed. */
export async function presentCheckpoint(
  documents: DocumentStore,
  id: string,
  open: DocumentSession[],
): Promise<Checkpoint> {
  const session = open.find((each) => each.id === id);
  if (session) return toCheckpoint(session.state);
  const stored = await documents.load(id);
  if (!stored) throw new RangeError("The document is gone");
  return latestCheckpoint(stored);
}

async function historyOf(
  documents: DocumentStore,
  record: DocumentRecord,
  open: DocumentSession[],
): Promise<History> {
  const { id, name, encoding, tags, createdAt, updatedAt } = record;
  const store = new SnapshotStore(documents.database);
  const content = contentOf(await presentCheckpoint(documents, id, open));
  const snapshots = [];
  for (const snapshot of await (open.find((each) => each.id === id)?.history() ?? store.list(id))) {
    const { label, source, author, timestamp } = snapshot;
    const text = await store.text(id, snapshot.id);
    if (text !== undefined) snapshots.push({ id: snapshot.id, label, source, author, timestamp, text });
  }
  return { name, encoding, tags, createdAt, updatedAt, content, snapshots };
}

/** Returns a function that makes paths unique even on a disk that ignores letter case. */
function distinctPaths(): (path: string) => string {
  const taken = new Map<string, Set<string>>();
  return (path) => {
    const folder = folderOf(path);
    const names = taken.get(folder.toLowerCase()) ?? new Set();
    taken.set(folder.toLowerCase(), names);
    return (folder && `${folder}/`) + takePath(nameIn(path), names);
  };
}

/** The files of an export of a project that lives in the browser. What it lacks is added to `problems`. */
export async function* exportedFiles(
  documents: DocumentStore,
  open: DocumentSession[],
  folder: Origin["folder"],
  problems: string[],
): AsyncGenerator<ExportedFile> {
  const project = folder?.id ?? LOOSE;
  const home = new BrowserHome(documents, project);
  // A folder's paths came from a disk, and its links rely on them.
  const distinct = folder ? (path: string) => path : distinctPaths();
  const lacking = (what: string) => () => {
    problems.push(`The export lacks ${what}, which could not be read.`);
  };
  const transaction = documents.database.transaction(["documents", "files"]);
  const [records, files] = await Promise.all([
    transaction.objectStore("documents").index("path").getAll(keysOf(project)),
    transaction.objectStore("files").getAll(keysOf(project)),
  ]);
  for (const record of records.filter(({ path }) => !isHidden(path))) {
    const { path, updatedAt } = record;
    const session = open.find(({ id }) => id === record.id);
    const file = await (session?.file() ?? home.read(path)).catch(lacking(`“${path}”`));
    if (!file) continue;
    if (file.unfit)
      problems.push(`“${path}” is exported as UTF-8, since its encoding cannot hold “${file.unfit}”.`);
    const exported = distinct(path);
    yield { path: exported, bytes: file.bytes, updatedAt };
    const history = await historyOf(documents, record, open).catch(
      lacking(`the comments and history of “${path}”`),
    );
    if (history) yield { path: historyPath(exported), bytes: toJsonFile(history), updatedAt };
  }
  const written = new Set(records.map(({ path }) => historyPath(path)));
  for (const file of files.filter(({ path }) => !written.has(path))) {
    const bytes = await bytesOf(file).catch(lacking(`“${file.path}”`));
    if (bytes) yield { path: distinct(file.path), bytes, updatedAt: file.updatedAt };
  }
  const origin: Origin = { folder: folder && { id: folder.id, name: folder.name } };
  yield { path: ORIGIN_PATH, bytes: toJsonFile(origin), updatedAt: Date.now() };
}
