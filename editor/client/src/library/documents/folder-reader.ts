import type { Folder } from "../../project/folder/folder";
import type { Project } from "../../project/project";
import { isDocumentPath } from "../../storage/paths";
import type { FolderFile } from "./entry";
import type { FolderReader } from "./folder-source";

/** The page's side of `FolderSource`. Returns the reader, and a function that stops it. */
export function readerOf(folder: Folder, project: Project): [FolderReader, () => void] {
  const { listing } = folder;
  const changed = new Set<string>();
  /** The paths that the worker has been sent. When the whole listing is reloaded, some of them may be gone. */
  const given = new Set<string>();
  let open: string[] = [];
  let isAllChanged = true;

  const stops = [
    listing.changed.add((path) => {
      if (path) changed.add(path);
      else isAllChanged = true;
    }),
    project.documents.changed.add((_id, place) => place.project === folder.id && changed.add(place.path)),
  ];

  async function readOne(path: string): Promise<FolderFile[]> {
    // One file that can't be read must not stop the search of the others.
    const text = folder.isOpenToAgents(path) ? await folder.textAt(path).catch(() => null) : null;
    if (text === null) return [];
    given.add(path);
    const times = [listing.files.get(path)?.updatedAt ?? 0, listing.records.get(path)?.openedAt ?? 0];
    return [{ path, text, lastActiveAt: Math.round(Math.max(...times)), isOpen: open.includes(path) }];
  }

  const reader: FolderReader = {
    async takeChanged() {
      await listing.ready;
      const wasOpen = open;
      // Changes are announced only when typing pauses, so open documents are always read again.
      open = project.sessions.flatMap((session) => folder.pathOf(session) ?? []);
      const all = isAllChanged ? [...given, ...listing.files.keys()] : [];
      const paths = [...new Set([...all, ...changed, ...wasOpen, ...open])].filter(isDocumentPath);
      changed.clear();
      isAllChanged = false;
      return paths;
    },
    read: async (paths) => (await Promise.all(paths.map(readOne))).flat(),
  };
  return [reader, () => stops.map((stop) => stop())];
}
