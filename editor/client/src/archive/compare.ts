// Tells whether a project already has what an import would bring.
import type { DocumentSession, Stores } from "../project/session";
import { BrowserHome } from "../storage/browser-home";
import type { DocumentRecord } from "../storage/database";
import { documentOfNote, isHidden } from "../storage/paths";
import { presentCheckpoint } from "./export";
import { type Content, contentOf, historyPath } from "./format";
import { type Bytes, type Files, readHistory } from "./read-export";

export type Tab = Stores & { readonly sessions: DocumentSession[] };

export const areSameBytes = (a: Bytes, b: Bytes) =>
  a.length === b.length && a.every((byte, index) => byte === b[index]);

/** Equal for two documents that a writer could not tell apart. */
function fingerprint({ doc, marks, markPositions, threads }: Content): string {
  return JSON.stringify([
    doc,
    marks.map((mark, index) => [
      markPositions[index],
      mark.length,
      "text" in mark && mark.text,
      !!mark.suggested,
    ]),
    threads.map(({ conversation: { id, messages, resolved } }) => [
      id,
      messages.map(({ text }) => text),
      resolved,
    ]),
  ]);
}

/** The first of the documents that has this text, with the same changes and comments. */
export async function findWithContent(
  { documents, sessions }: Tab,
  candidates: DocumentRecord[],
  content: Content,
): Promise<DocumentRecord | null> {
  for (const record of candidates) {
    const checkpoint = await presentCheckpoint(documents, record.id, sessions).catch(() => null);
    if (checkpoint && fingerprint(contentOf(checkpoint)) === fingerprint(content)) return record;
  }
  return null;
}

/** Whether a folder in the browser has all the documents, pictures, comments and history that these files do. */
export async function hasAllOf(tab: Tab, project: string, files: Files): Promise<boolean> {
  const home = new BrowserHome(tab.documents, project);
  for (const [path, bytes] of files) {
    const noted = documentOfNote(path);
    if (noted ? files.has(historyPath(noted)) : isHidden(path)) continue;
    const file = await home.read(path);
    if (!file || !areSameBytes(file.bytes, bytes)) return false;
    const history = readHistory(files, path);
    if (!history) continue;
    const record = await tab.documents.at(project, path);
    if (!record || !(await findWithContent(tab, [record], history.content))) return false;
    const kept = new Set((await tab.snapshots.list(record.id)).map(({ id }) => id));
    if (history.snapshots.some(({ id }) => !kept.has(id))) return false;
    if (history.tags.some((tag) => !record.tags.includes(tag))) return false;
  }
  return true;
}
