import { Zip, ZipDeflate } from "fflate";
import { fileText } from "../../state/line-endings";
import { storedState } from "../../storage/documents";
import { encode } from "../../text/encoding";
import type { Workspace } from "../../workspace/workspace";
import { download } from "../common/download";

/** A name that unpacks as one new file on any system, where case may not count. */
function entryName(name: string, taken: Set<string>): string {
  const safe = name.replace(/[\\/:*?"<>|\p{Cc}]|^\.+/gu, "_");
  let unique = safe;
  for (let copy = 2; taken.has(unique.toLowerCase()); copy++)
    unique = safe.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
  taken.add(unique.toLowerCase());
  return unique;
}

async function bytesOf(workspace: Workspace, id: string): Promise<Uint8Array | null> {
  if (id === workspace.document.peek().id) return workspace.file().bytes;
  const stored = await workspace.documents.load(id);
  return stored && encode({ text: fileText(storedState(stored)), encoding: stored.record.encoding });
}

/** Downloads a zip of every document, each as Save would write it. */
export async function exportAll(workspace: Workspace): Promise<void> {
  const parts: BlobPart[] = [];
  const taken = new Set<string>();
  const zip = new Zip((error, data) => {
    if (error) throw error;
    parts.push(data as Uint8Array<ArrayBuffer>);
  });
  for (const { id, name, updatedAt } of await workspace.documents.list()) {
    const bytes = await bytesOf(workspace, id);
    if (!bytes) continue;
    const entry = Object.assign(new ZipDeflate(entryName(name, taken)), { mtime: updatedAt });
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  download("TablaCognita documents.zip", new Blob(parts), "application/zip");
}
