import { isHidden } from "../../storage/paths";
import type { Host } from "./host";

/** The documents of a folder on a disk whose latest text or comments may be only in this browser. */
export async function unwrittenIn({ documents, sessions }: Host, folderId: string): Promise<string[]> {
  // An open one's record is right even if the browser could not store it.
  const open = new Map(sessions.map(({ id, record }) => [id, record.peek()]));
  return (await documents.list(folderId))
    .map((record) => open.get(record.id) ?? record)
    .filter((record) => record.isAheadOfFile || record.isAheadOfNotes || record.fileTrouble)
    .map(({ path }) => path)
    .filter((path) => !isHidden(path));
}
