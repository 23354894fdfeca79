// The texts that Word files were made from, kept in each document's history for when a file comes back.
import type { Text } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import type { DocumentStore } from "../../storage/documents";
import type { SnapshotStore } from "../../storage/snapshots";
import { hashText } from "../../text/hash";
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

/** Null if this browser does not have them. An imported copy of the document has them under its own `documentId`. */
export async function findExport(
  snapshots: SnapshotStore,
  origin: Origin,
  documentId = origin.documentId,
): Promise<{ accepted: string; rejected: string } | null> {
  const [accepted, rejected] = await Promise.all(
    [origin.accepted, origin.rejected].map((hash) => snapshots.text(documentId, snapshotId(hash))),
  );
  return accepted === undefined || rejected === undefined ? null : { accepted, rejected };
}
