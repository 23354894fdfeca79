import { type DocumentStore, storedText } from "../storage/documents";
import type { Home } from "../storage/home";
import { folderOf } from "../storage/paths";
import { loosePictures, picturesFolderOf } from "./loose-pictures";

/** The start of a path, up to the first character that a link might escape. */
const unescapedStart = (path: string) => path.split(/[^\w./-]/, 1).join();

/** Erases the pictures of deleted documents, except those whose link was copied into another document. */
export async function dropOrphanPictures(documents: DocumentStore, home: Home): Promise<void> {
  const pictures = await loosePictures(documents);
  const records = await documents.list();
  const owned = new Set(records.map(picturesFolderOf));
  let orphans = pictures.filter((path) => !owned.has(folderOf(path)));
  for (const { id } of records) {
    const stored = orphans.length > 0 && (await documents.load(id));
    const text = stored ? storedText(stored) : "";
    orphans = orphans.filter((path) => !text.includes(unescapedStart(path)));
  }
  for (const path of orphans) await home.remove(path);
}
