/** The project of the loose documents, which is the browser's own. */
export const LOOSE = "browser";

/** The paths that a file of this name can have, best first. Loose documents may share a name, but not a path. */
export function* pathsFor(name: string): Generator<string, never> {
  const safe = name.replace(/[\\/:*?"<>|\p{Cc}]|^\.+/gu, "_");
  yield safe;
  for (let copy = 2; ; copy++) yield safe.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
}

/** The first path for `name` that is not in `taken`, to which it is added. Case does not count, as on many disks. */
export function takePath(name: string, taken: Set<string>): string {
  const paths = pathsFor(name);
  let path = paths.next().value;
  while (taken.has(path.toLowerCase())) path = paths.next().value;
  taken.add(path.toLowerCase());
  return path;
}

/** The hidden subfolder in which comments and suggestions travel with a folder. */
export const NOTES_FOLDER = ".tablacognita";
/** Where the record of a deleted document waits, so that the deletion can be undone. */
export const DELETED_FOLDER = ".deleted";

export const isHidden = (path: string) => /(^|\/)\./.test(path);
export const isDocumentPath = (path: string) => /\.(md|markdown|mdx|qmd|rmd|txt)$/i.test(path);
export const isFrontPage = (path: string) => /^(readme|index|home)\.\w+$/i.test(path) && isDocumentPath(path);
export const nameIn = (path: string) => path.slice(path.lastIndexOf("/") + 1);
/** Empty at the top. */
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const pathIn = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

/** Whether `path` is `outer` itself, or something inside it. */
export const isWithin = (path: string, outer: string) => `${path}/`.startsWith(`${outer}/`);

/** Whether a home may touch it: it is inside the project, and not hidden unless it is in `NOTES_FOLDER`. */
export function isWithinReach(path: string): boolean {
  const inner = path.startsWith(`${NOTES_FOLDER}/`) ? path.slice(NOTES_FOLDER.length + 1) : path;
  return !isHidden(inner) && !inner.split("/").includes("");
}

/** Why nothing can be put at this path, or null. */
export function problemWithPath(path: string): string | null {
  const names = path.split("/");
  if (names.some((name) => !name.trim() || name === ".."))
    return `“${path}” is not a path inside the project.`;
  if (isHidden(path)) return `“${path}” would be hidden, since a name in it starts with a dot.`;
  const [unfit] = /[\\:*?"<>|\p{Cc}]/u.exec(path) ?? [];
  return unfit ? `A file's name can't hold ${JSON.stringify(unfit)}.` : null;
}

const NOTES = `${NOTES_FOLDER}/notes/`;

export const notePath = (document: string, name: string) => `${NOTES}${document}/${name}`;

/** Null if the path is not that of a note. */
export function documentOfNote(path: string): string | null {
  const document = folderOf(path).slice(NOTES.length);
  return path.startsWith(NOTES) && path.endsWith(".json") && isDocumentPath(document) ? document : null;
}
