// Browsers move files but no folders, so a subfolder goes file by file.
import { HomeConflict, HomeError } from "../home";
import { folderOf, nameIn, pathIn } from "../paths";
import { directoryAt, moveFile, removeIfEmpty, unlessAbsent } from "./handles";

type Directory = FileSystemDirectoryHandle;

/** All that is in a directory, hidden or not, with each folder before what it holds. */
async function* contentsOf(directory: Directory, path = ""): AsyncGenerator<{ path: string; kind: string }> {
  yield { path, kind: directory.kind };
  for (const child of await Array.fromAsync(directory.values())) {
    if (child.kind === "directory") yield* contentsOf(child, pathIn(path, child.name));
    else yield { path: pathIn(path, child.name), kind: child.kind };
  }
}

async function carry(root: Directory, from: string, to: string): Promise<void> {
  const source = await directoryAt(root, from).catch(unlessAbsent);
  if (!source) throw new HomeConflict(`“${from}” is no longer there.`);
  const present = await directoryAt(root, to).catch(unlessAbsent);
  if (present && !(await present.keys().next()).done) throw new HomeConflict(`There is already a “${to}”.`);
  const contents = await Array.fromAsync(contentsOf(source));
  const [folders, files] = ["directory", "file"].map((wanted) =>
    contents.filter(({ kind }) => kind === wanted).map(({ path }) => path),
  ) as [string[], string[]];
  const at = (top: string, path: string) => (path ? `${top}/${path}` : top);
  const tidy = async (top: string) => {
    for (const path of folders.toReversed()) await removeIfEmpty(root, at(top, path));
    await removeIfEmpty(root, folderOf(top));
  };
  const moved: string[] = [];
  try {
    // Empty ones too, which git needs in a repository of its own.
    for (const path of folders) await directoryAt(root, at(to, path), true);
    for (const path of files) {
      await moveFile(root, at(from, path), at(to, path));
      moved.push(path);
    }
  } catch (cause) {
    let isSplit = false;
    for (const path of moved)
      await moveFile(root, at(to, path), at(from, path)).catch(() => (isSplit = true));
    await tidy(to);
    if (!isSplit) throw cause;
    const message = `“${from}” could be moved only in part. Some of its files are in “${to}” now.`;
    throw new HomeError(`${message} ${(cause as Error).message}`, { cause });
  }
  await tidy(from);
}

/** If one file can't move, the others go back. */
export async function moveFolder(root: Directory, from: string, to: string): Promise<void> {
  const [old, wanted] = [from.toLowerCase(), to.toLowerCase()];
  if (wanted.startsWith(`${old}/`)) throw new HomeError(`“${from}” can't go inside itself.`);
  if (wanted !== old) return carry(root, from, to);
  // Where letter case does not count, the new name would find the old folder.
  const between = pathIn(folderOf(from), `${nameIn(to)} (renaming)`);
  await carry(root, from, between);
  await carry(root, between, to).catch(async (error: unknown) => {
    await carry(root, between, from);
    throw error;
  });
}
