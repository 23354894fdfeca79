import { type Database, keysOf, type ReadingRecord } from "./database";
import { inSharedTransaction } from "./shared-transactions";

export type StoredReading = [agentId: string, sectionId: string, record: ReadingRecord];

/** Each new key makes a new agent, so the readings of those that have left must go at some time. */
const FORGET_AFTER_MS = 90 * 24 * 3_600_000;

export function loadReadings(database: Database, documentId: string): Promise<StoredReading[]> {
  return inSharedTransaction(database, ["readings"], "write", async ({ store }) => {
    const [keys, records] = await Promise.all([
      store.getAllKeys(keysOf(documentId)),
      store.getAll(keysOf(documentId)),
    ]);
    const all = keys.map(
      ([, agent, section], index): StoredReading => [agent, section, records[index] as ReadingRecord],
    );
    const active = new Set(
      all.filter(([, , { time }]) => time > Date.now() - FORGET_AFTER_MS).map(([agent]) => agent),
    );
    const departed = new Set(all.map(([agent]) => agent).filter((agent) => !active.has(agent)));
    await Promise.all([...departed].map((agent) => store.delete(keysOf(documentId, agent))));
    return all.filter(([agent]) => active.has(agent));
  });
}

/** Null removes one. */
export async function storeReadings(
  database: Database,
  documentId: string,
  changes: ReadonlyArray<readonly [agentId: string, sectionId: string, record: ReadingRecord | null]>,
): Promise<void> {
  const transaction = database.transaction("readings", "readwrite");
  const writes = changes.map(([agent, section, record]) => {
    const key: [string, string, string] = [documentId, agent, section];
    return record ? transaction.store.put(record, key) : transaction.store.delete(key);
  });
  // Otherwise the commit waits for a turn of the page, which may be closing.
  transaction.commit();
  await Promise.all([...writes, transaction.done]);
}
