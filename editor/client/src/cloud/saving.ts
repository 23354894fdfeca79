import { digestOf } from "../base/digest";
import { sleep } from "../base/sleep";
import { noteSaved, type Outgoing } from "../project/saved-file";
import type { DocumentSession } from "../project/session";
import type { DocumentRecord, SaveTarget } from "../storage/database";
import { LOOSE } from "../storage/paths";
import { beforeExtension } from "../text/file-names";
import { MAX_FILE_BYTES } from "../text/size";
import type { Bytes, ProviderId, RemoteFile, Written } from "./adapter";
import type { Drive } from "./drive";
import { CloudError, isCloudError } from "./errors";

export interface CloudTarget extends SaveTarget {
  kind: "cloud";
  provider: ProviderId;
  fileId: string;
  revision: string;
  /** The hash of the content at `revision`, followed by that of each later save that was sent but never confirmed. */
  digests: string[];
}

/** The file as someone else left it. Its bytes are null when it is too large to show. */
export interface Clash {
  file: RemoteFile;
  bytes: Bytes | null;
}

const MAX_ATTEMPTS = 4;
/** For a moment after a write, Drive can refuse the very etag that it reports. */
const RETRY_PAUSE_MS = 500;
const MAX_COPIES = 50;

export function cloudTargetOf({ savedTo }: DocumentRecord): CloudTarget | null {
  return savedTo?.kind === "cloud" ? (savedTo as CloudTarget) : null;
}

export async function cloudTarget(
  { id, label }: Drive,
  { id: fileId, revision, name }: Written & { name: string },
  bytes: Bytes,
  documentName = name,
): Promise<CloudTarget> {
  const digests = [await digestOf(bytes)];
  return { kind: "cloud", label, name, documentName, provider: id, fileId, revision, digests };
}

export async function contentOf(drive: Drive, file: RemoteFile): Promise<Bytes> {
  return new Uint8Array(await (await drive.adapter.download(file)).arrayBuffer());
}

/**
 * Compares the file with what we last knew of it. Returns the updated target, or a `Clash` if someone else has
 * written it.
 */
export async function compare(
  drive: Drive,
  file: RemoteFile,
  known: CloudTarget,
  aboutToWrite?: string,
): Promise<CloudTarget | Clash> {
  if (file.revision === known.revision) return { ...known, name: file.name, trouble: undefined };
  if (file.size > MAX_FILE_BYTES) return { file, bytes: null };
  const bytes = await contentOf(drive, file);
  const now = await cloudTarget(drive, file, bytes, known.documentName);
  // If an unconfirmed save may have arrived, finding the older content could mean that someone restored it, so that
  // is a clash.
  const own = known.digests.length > 1 ? known.digests.slice(1) : known.digests;
  return [...own, aboutToWrite].includes(now.digests[0]) ? now : { file, bytes };
}

export const isClash = (found: CloudTarget | Clash): found is Clash => "file" in found;

/** Writes the document to its file, unless that would lose what someone else wrote there. */
export async function saveToTarget(
  session: DocumentSession,
  drive: Drive,
  outgoing: Outgoing,
): Promise<Clash | null> {
  const { name, bytes } = outgoing;
  const digest = await digestOf(bytes);
  const before = session.record.peek();
  const known = before.savedTo as CloudTarget;
  for (let attempt = 1; ; attempt++) {
    const file = await drive.adapter.stat(known.fileId);
    const found = await compare(drive, file, known, digest);
    if (isClash(found)) return found;
    // Until the reply comes, nobody can say which text the file has.
    const unconfirmed: CloudTarget = { ...found, digests: [...found.digests, digest] };
    await session.updateQuietly({ savedTo: unconfirmed, savedHash: "" });
    try {
      const written = { ...(await drive.adapter.overwrite(file, bytes)), name: file.name };
      await noteSaved(session, await cloudTarget(drive, written, bytes, name), outgoing);
      return null;
    } catch (error) {
      const wasRefused = error instanceof CloudError && error.kind !== "other";
      if (wasRefused) await session.updateQuietly({ savedTo: known, savedHash: before.savedHash });
      if (attempt === MAX_ATTEMPTS || !isCloudError(error, "conflict")) throw error;
      await sleep(RETRY_PAUSE_MS * (attempt - 1));
    }
  }
}

/** Writes the document to a new file, which becomes its target. */
export async function saveAsNew(
  session: DocumentSession,
  drive: Drive,
  folder: string,
  outgoing: Outgoing,
): Promise<void> {
  const { name, bytes } = outgoing;
  if (/[/\\]/.test(name)) throw new CloudError("other", "A file's name cannot contain a slash.");
  const written = await drive.adapter.create(folder, name, bytes).catch((error: unknown) => {
    if (!isCloudError(error, "conflict")) throw error;
    throw new CloudError("conflict", `There is already a “${name}” in that folder. Choose another name.`);
  });
  // A folder's document stays with its own file, so this one is a copy.
  if (session.record.peek().project !== LOOSE) return;
  await noteSaved(session, await cloudTarget(drive, { ...written, name }, bytes), outgoing);
}

/** Writes the document beside `file`, or at the top if its folder is out of our reach. Gives the new name. */
export function saveBeside(
  session: DocumentSession,
  drive: Drive,
  file: RemoteFile,
  outgoing: Outgoing,
): Promise<string> {
  const saveIn = (folder: string) =>
    saveUnderFreeName(session, drive, folder, { ...outgoing, name: file.name });
  return saveIn(file.folder).catch((error: unknown) => {
    if (!isCloudError(error, "gone")) throw error;
    return saveIn(drive.adapter.root);
  });
}

async function saveUnderFreeName(
  session: DocumentSession,
  drive: Drive,
  folder: string,
  outgoing: Outgoing,
): Promise<string> {
  for (let copy = 1; ; copy++) {
    const name = beforeExtension(outgoing.name, ` (my version${copy > 1 ? ` ${copy}` : ""})`);
    try {
      await saveAsNew(session, drive, folder, { ...outgoing, name });
      return name;
    } catch (error) {
      if (copy === MAX_COPIES || !isCloudError(error, "conflict")) throw error;
    }
  }
}
