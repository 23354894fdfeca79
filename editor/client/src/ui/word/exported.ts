// The texts that Word files were made from, kept in each document's history for when a file comes back.
import type { Text } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import type { DocumentStore } from "../../storage/documents";
import { hashText } from "../../text/hash";
import { beyond } from "../../word/contents";
import type { Origin } from "../../word/origin";

/** So that exporting the same text twice leaves one snapshot. */
export const snapshotId = (hash: string) => `word_${hash}`;

/** The snapshots are the writer's own, which are never thinned out. */
export async function rememberExport(
  session: DocumentSession,
  accepted: Text,
  rejected: Text,
): Promise<Origin> {
  const origin = { documentId: session.id, accepted: hashText(accepted), rejected: hashText(rejected) };
  const keep = (hash: string, doc: Text, label: string) =>
    session.snapshot({ id: snapshotId(hash), label, source: "writer" }, doc);
  if (origin.rejected !== origin.accepted)
    await keep(origin.rejected, rejected, "Exported as Word, before its tracked changes");
  await keep(origin.accepted, accepted, "Exported as Word");
  return origin;
}

/** The ID and document of each text that was ever exported from this browser. */
export async function allExports({
  database,
}: DocumentStore): Promise<Array<[documentId: string, id: string]>> {
  return (await database.getAllKeys("snapshots")).filter(([, id]) => id.startsWith(snapshotId("")));
}

/** Adds to what the files of an exported text have held. Nothing is noted of a text that has no snapshot. */
export async function noteContents(
  { database }: DocumentStore,
  documentId: string,
  hash: string,
  marks: string[],
): Promise<void> {
  const key: [string, string] = [documentId, snapshotId(hash)];
  const { store, done } = database.transaction("snapshots", "readwrite");
  const record = await store.get(key);
  const known = record?.contents ?? [];
  await Promise.all([
    record && store.put({ ...record, contents: [...known, ...beyond(marks, known)] }, key),
    done,
  ]);
}

export async function contentsOf(
  { database }: DocumentStore,
  documentId: string,
  hash: string,
): Promise<string[]> {
  return (await database.get("snapshots", [documentId, snapshotId(hash)]))?.contents ?? [];
}
