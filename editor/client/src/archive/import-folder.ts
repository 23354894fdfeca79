// Copies a folder or a zip into the browser.

import { randomId } from "../base/random-id";
import { pause } from "../base/slices";
import type { Project } from "../project/project";
import { toContent } from "../storage/browser-home";
import { type Database, DURABLE, type FolderRecord } from "../storage/database";
import { IGNORE_FILE, IgnoreRules } from "../storage/git-ignore";
import {
  documentOfNote,
  folderOf,
  isDocumentPath,
  isHidden,
  LOOSE,
  NOTES_FOLDER,
  nameIn,
  takePath,
} from "../storage/paths";
import { hasAllOf } from "./compare";
import { historyPath, ORIGIN_PATH } from "./format";
import { type Imported, importFiles } from "./import";
import type { Incoming, IncomingFile } from "./incoming";
import { type Files, originOf } from "./read-export";

const MAX_FILES = 50_000;
const MAX_MEGABYTES = 500;
const READ_TOGETHER = 100;

type Kept = IncomingFile & { ignored: boolean };

interface ImportOptions {
  signal?: AbortSignal;
  onProgress?(share: number): void;
}

export interface ImportedFolder extends Imported {
  /** Null for an export of loose documents, which join those here. */
  folder: FolderRecord | null;
  /** How many files were copied. Zero if `folder` already had them all. */
  count: number;
  /** The folders that git ignores, which were left out. */
  leftOut: string[];
}

async function withoutIgnoredFolders(files: IncomingFile[]): Promise<{ kept: Kept[]; leftOut: string[] }> {
  const patterns = new Map<string, string>();
  for (const { path, read, size } of files)
    if (nameIn(path) === IGNORE_FILE && size < 2 ** 20)
      patterns.set(folderOf(path), new TextDecoder().decode(await read()));
  const rules = new Map<string, IgnoreRules | null>([
    ["", new IgnoreRules().inside("", patterns.get(""))],
    [NOTES_FOLDER, new IgnoreRules()],
  ]);
  const leftOut: string[] = [];
  function rulesOf(folder: string): IgnoreRules | null {
    if (!rules.has(folder)) {
      const outer = rulesOf(folderOf(folder));
      const isIgnored = outer?.ignores(`${folder}/`);
      if (isIgnored) leftOut.push(folder);
      rules.set(folder, outer && !isIgnored ? outer.inside(folder, patterns.get(folder)) : null);
    }
    return rules.get(folder) ?? null;
  }
  const kept = files.flatMap((file) => {
    const ignored = rulesOf(folderOf(file.path))?.ignores(file.path);
    return ignored === undefined ? [] : [{ ...file, ignored }];
  });
  return { kept, leftOut };
}

function checkImportable(files: Kept[]): void {
  const megabytes = Math.ceil(files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20);
  const [count, size, mostFiles] = [files.length, megabytes, MAX_FILES].map((n) => n.toLocaleString("en"));
  if (files.length > MAX_FILES || megabytes > MAX_MEGABYTES)
    throw new Error(
      `It holds ${size} MB in ${count} files, and an import can be ${MAX_MEGABYTES} MB and ${mostFiles} files at most.`,
    );
  if (!files.some(({ path }) => path === ORIGIN_PATH || (isDocumentPath(path) && !isHidden(path))))
    throw new Error("It holds no Markdown or text file.");
  for (const [path, same] of Map.groupBy(files, ({ path }) => path))
    if (same.length > 1) throw new Error(`It holds “${path}” twice.`);
}

async function readAll(kept: Kept[], { signal, onProgress }: ImportOptions): Promise<Files> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  while (files.size < kept.length) {
    const some = kept.slice(files.size, files.size + READ_TOGETHER);
    await Promise.all(some.map(async ({ path, read }) => files.set(path, await read())));
    onProgress?.(files.size / kept.length);
    await pause();
    signal?.throwIfAborted();
  }
  return files;
}

/**
 * Stores the files in the same transaction as the folder's record. Until that exists, nothing of the folder is
 * listed.
 */
async function storeAsBytes(database: Database, folder: FolderRecord, kept: Kept[], files: Files) {
  const transaction = database.transaction(["files", "folders"], "readwrite", DURABLE);
  const version = randomId("file");
  const writes = kept.map(async ({ path, updatedAt, ignored }) => {
    const content = toContent(files.get(path) as Uint8Array<ArrayBuffer>);
    await transaction
      .objectStore("files")
      .add({ project: folder.id, path, updatedAt, version, ignored, content });
  });
  await Promise.all([transaction.done, ...writes, transaction.objectStore("folders").add(folder)]).catch(
    () => {
      const isFull = transaction.error?.name === "QuotaExceededError";
      throw new Error(`The browser ${isFull ? "has too little space for it" : "could not store it"}.`);
    },
  );
}

/**
 * Imports a folder as a new project, whole or not at all. A document without a history is stored as plain bytes until
 * it is first opened. Hidden files aren't listed, but are kept so that an export has them.
 */
export async function importFolder(
  project: Project,
  incoming: Incoming,
  options: ImportOptions = {},
): Promise<ImportedFolder> {
  const { kept, leftOut } = await withoutIgnoredFolders(incoming.files);
  checkImportable(kept);
  const files = await readAll(kept, options);
  const about = { count: kept.length, leftOut };
  if (originOf(files)?.folder === null)
    return { ...about, ...(await importFiles(project, LOOSE, files)), folder: null };

  const folders = await project.folders.list();
  for (const folder of originOf(files) ? folders : [])
    if (folder.kind === "browser" && (await hasAllOf(project, folder.id, files)))
      return { folder, count: 0, leftOut: [], added: [], known: [], problems: [] };

  const taken = new Set(folders.map(({ name }) => name.toLowerCase()));
  const name = takePath(incoming.name, taken);
  const folder = { id: randomId("folder"), name, kind: "browser", openedAt: Date.now() };
  const withHistory = [...files].filter(([path]) => isHidden(path) || files.has(historyPath(path)));
  try {
    const imported = await importFiles(project, folder.id, new Map(withHistory));
    const done = new Set([ORIGIN_PATH, ...imported.added.flatMap(({ path }) => [path, historyPath(path)])]);
    // A document's history holds all that its notes do.
    const rest = kept.filter(({ path }) => !done.has(documentOfNote(path) ?? path));
    options.signal?.throwIfAborted();
    await storeAsBytes(project.documents.database, folder, rest, files);
    return { ...about, ...imported, folder };
  } catch (error) {
    await project.folders.forget(folder.id);
    throw error;
  }
}
