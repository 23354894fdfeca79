import type { Text } from "@codemirror/state";
import { Listeners } from "../base/listeners";
import { randomId } from "../base/random-id";
import { hashText } from "../text/hash";
import { type Database, keysOf, type SnapshotRecord } from "./database";
import { inSharedTransaction } from "./shared-transactions";

export type SnapshotReason = Pick<SnapshotRecord, "label" | "source"> & {
  id?: string;
  author?: string;
  /** When the text was current, if not now. */
  time?: number;
};

const HOUR = 3_600_000;
export const RECENT_SNAPSHOTS = 10;

/** The snapshots to drop: beyond the latest few of `source`, one stays for each hour, then day, then week. */
export function thinnedOut(
  newestFirst: SnapshotRecord[],
  source: "automatic" | "agent",
  now: number,
): SnapshotRecord[] {
  const periods = new Set<string>();
  // The first of a period stays, since it has the text from before that period's work.
  const older = newestFirst
    .filter((record) => record.source === source)
    .slice(RECENT_SNAPSHOTS)
    .reverse();
  return older.filter(({ timestamp }) => {
    const time = Date.parse(timestamp);
    const hours = now - time < 24 * HOUR ? 1 : now - time < 14 * 24 * HOUR ? 24 : 7 * 24;
    const period = `${hours}:${Math.floor(time / (hours * HOUR))}`;
    return periods.has(period) || !periods.add(period);
  });
}

export class SnapshotStore {
  readonly changed = new Listeners();
  private lastTime = 0;

  constructor(private readonly database: Database) {}

  /** Newest first. */
  async list(documentId: string): Promise<SnapshotRecord[]> {
    const records = await inSharedTransaction(this.database, ["snapshots"], "read", ({ store }) =>
      store.getAll(keysOf(documentId)),
    );
    return records.sort((a, b) => b.timestamp.localeCompare(a.timestamp));
  }

  text(documentId: string, id: string): Promise<string | undefined> {
    return this.database.get("snapshotTexts", [documentId, id]);
  }

  /** An automatic snapshot of the same text as the newest one is that one. */
  async take(documentId: string, doc: Text, reason: SnapshotReason): Promise<SnapshotRecord> {
    // Timestamps order the history, so no two may be equal.
    this.lastTime = Math.max(Date.now(), this.lastTime + 1);
    const { id = randomId("snap"), label, source, author, time = this.lastTime } = reason;
    const all = await this.list(documentId);
    const earlier = all.filter((record) => record.id !== id);
    const hash = hashText(doc);
    if (source === "automatic" && earlier[0]?.hash === hash) return earlier[0];
    const timestamp = new Date(time).toISOString();
    const record = {
      ...all.find((record) => record.id === id),
      id,
      documentId,
      label,
      source,
      author: author ?? null,
      timestamp,
      lines: doc.lines,
      hash,
    };
    await this.add([[record, doc.toString()]]);
    await this.remove(source === "writer" ? [] : thinnedOut([record, ...earlier], source, this.lastTime));
    return record;
  }

  /** Stores snapshots as they are. */
  async add(snapshots: Array<[SnapshotRecord, text: string]>): Promise<void> {
    await inSharedTransaction(this.database, ["snapshots", "snapshotTexts"], "durable", (transaction) =>
      Promise.all(
        snapshots.flatMap(([record, text]) => [
          transaction.objectStore("snapshots").put(record, [record.documentId, record.id]),
          transaction.objectStore("snapshotTexts").put(text, [record.documentId, record.id]),
        ]),
      ),
    );
  }

  async remove(records: SnapshotRecord[]): Promise<void> {
    if (!records.length) return this.changed.notify();
    const transaction = this.database.transaction(["snapshots", "snapshotTexts"], "readwrite");
    const deletions = records.flatMap(({ documentId, id }) =>
      [...transaction.objectStoreNames].map((name) => transaction.objectStore(name).delete([documentId, id])),
    );
    await Promise.all([...deletions, transaction.done]);
    this.changed.notify();
  }
}
