// The files of a folder, as the browser hands them to a page that may only read them.
import { NOTES_FOLDER } from "../storage/paths";

export interface IncomingFile {
  path: string;
  size: number;
  updatedAt: number;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

export interface Incoming {
  name: string;
  files: IncomingFile[];
}

/** What systems and git keep beside a writer's files. */
const CLUTTER = /(^|\/)(__MACOSX|\.git|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)(\/|$)/;

/** Drops system files. If all the rest are in one top folder, removes that from their paths and uses its name. */
export function unwrapped(name: string, all: IncomingFile[]): Incoming {
  const files = all
    .filter(({ path }) => !CLUTTER.test(path))
    // macOS stores accents in file names as separate characters, while links to them use composed ones.
    .map((file) => ({ ...file, path: file.path.normalize() }));
  const [top = NOTES_FOLDER] = files[0]?.path.split("/") ?? [];
  if (top === NOTES_FOLDER || !files.every(({ path }) => path.startsWith(`${top}/`))) return { name, files };
  return { name: top, files: files.map((file) => ({ ...file, path: file.path.slice(top.length + 1) })) };
}

function incomingFile(path: string, file: File): IncomingFile {
  const read = async () => new Uint8Array(await file.arrayBuffer());
  return { path, size: file.size, updatedAt: file.lastModified, read };
}

/** From an input with `webkitdirectory`. */
export function chosenFolder(files: File[]): Incoming {
  return unwrapped(
    files[0]?.webkitRelativePath.split("/")[0] ?? "That folder",
    files.map((file) => incomingFile(file.webkitRelativePath, file)),
  );
}

async function filesUnder(entry: FileSystemEntry): Promise<IncomingFile[]> {
  const path = entry.fullPath.slice(1);
  if (CLUTTER.test(path)) return [];
  if (entry.isFile)
    return [incomingFile(path, await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: IncomingFile[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}

export async function droppedFolder(entry: FileSystemEntry): Promise<Incoming> {
  return unwrapped(entry.name, await filesUnder(entry));
}
