// Finds what is at a path under a directory handle, and puts the browser's errors into the writer's words.
import { HomeConflict, HomeError } from "../home";
import { folderOf, nameIn } from "../paths";

type Directory = FileSystemDirectoryHandle;
type Movable = FileSystemFileHandle & { move(to: Directory, name: string): Promise<void> };

const CAUSES: Record<string, string> = {
  NotAllowedError: "the browser has no permission for its folder",
  QuotaExceededError: "the disk is full",
  NoModificationAllowedError: "it is read-only, or another program holds it",
  NotFoundError: "it was moved or deleted",
  TypeMismatchError: "a file and a folder can't have the same name",
  NotReadableError: "another program is changing it, or it is closed to you",
  TypeError: "the browser does not allow that name",
};

/** For a `catch`. `failed` is the start of the message, such as "“a.md” could not be read". */
export function explained(failed: string): (error: Error) => never {
  return (error) => {
    if (error instanceof HomeError) throw error;
    const cause = CAUSES[error.name];
    throw new HomeError(cause ? `${failed}: ${cause}.` : `${failed}. ${error.message}`, { cause: error });
  };
}

/** For a `catch`. Nothing is at a path that leads through a file, or that has a name which the browser refuses. */
export function unlessAbsent(error: Error): null {
  if (["NotFoundError", "TypeMismatchError", "TypeError"].includes(error.name)) return null;
  throw error;
}

export async function directoryAt(root: Directory, folder: string, create = false): Promise<Directory> {
  let directory = root;
  for (const name of folder ? folder.split("/") : [])
    directory = await directory.getDirectoryHandle(name, { create });
  return directory;
}

export async function handleAt(root: Directory, path: string, create = false): Promise<FileSystemFileHandle> {
  return (await directoryAt(root, folderOf(path), create)).getFileHandle(nameIn(path), { create });
}

export function fileAt(root: Directory, path: string): Promise<File | null> {
  return handleAt(root, path)
    .then((handle) => handle.getFile())
    .catch(unlessAbsent);
}

/** The browser would replace what is at `to`. */
export async function moveFile(root: Directory, from: string, to: string): Promise<void> {
  const handle = await handleAt(root, from).catch(unlessAbsent);
  if (!handle) throw new HomeConflict(`“${from}” is no longer there.`);
  if (await isTaken(root, to, from)) throw new HomeConflict(`There is already a “${to}”.`);
  await (handle as Movable).move(await directoryAt(root, folderOf(to), true), nameIn(to));
}

/** Where letter case does not count, a file that only changes its capitals is found at its new path already. */
async function isTaken(root: Directory, path: string, leaving: string): Promise<boolean> {
  const directory = await directoryAt(root, folderOf(path)).catch(unlessAbsent);
  if (!directory) return false;
  if (path.toLowerCase() === leaving.toLowerCase())
    return (await Array.fromAsync(directory.keys())).includes(nameIn(path));
  const folder = await directory.getDirectoryHandle(nameIn(path)).catch(unlessAbsent);
  return Boolean(folder ?? (await fileAt(directory, nameIn(path))));
}

/** Removes what is at `path`, and each folder around it that is then empty. */
export async function removeAt(root: Directory, path: string): Promise<void> {
  await (await directoryAt(root, folderOf(path))).removeEntry(nameIn(path));
  await removeIfEmpty(root, folderOf(path));
}

export async function removeIfEmpty(root: Directory, folder: string): Promise<void> {
  // The browser refuses a folder that holds anything.
  if (folder) await removeAt(root, folder).catch(() => {});
}
