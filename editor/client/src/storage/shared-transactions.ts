// A transaction costs far more than a request does, and a durable one waits for the disk. So when many documents
// take the same step at about the same time, they share one.
import type { IDBPTransaction, StoreNames } from "idb";
import { gathering } from "../base/turns";
import { type Database, DURABLE, type Schema } from "./database";

type Stores = StoreNames<Schema>[];
type Access = "read" | "write" | "durable";
type Shared<Names extends Stores, Kind extends Access> = IDBPTransaction<
  Schema,
  Names,
  Kind extends "read" ? "readonly" : "readwrite"
>;
type Work = (transaction: never) => unknown;

const queues = new WeakMap<Database, Map<string, (work: Work) => Promise<unknown>>>();

async function transact(
  database: Database,
  stores: Stores,
  access: Access,
  works: Work[],
): Promise<unknown[]> {
  const mode = access === "read" ? "readonly" : "readwrite";
  const transaction = database.transaction(stores, mode, access === "durable" ? DURABLE : {});
  const fill = async () => {
    const results: unknown[] = [];
    try {
      for (const work of works) results.push(work(transaction as never));
      // Otherwise the commit waits for a turn of the page, which may be closing.
      if (!results.some(Boolean)) transaction.commit();
      return await Promise.all(results);
    } catch (error) {
      void Promise.allSettled(results);
      try {
        transaction.abort();
      } catch {
        // The failure has ended it already.
      }
      throw error;
    }
  };
  return (await Promise.all([fill(), transaction.done]))[0];
}

/**
 * Runs `work` in a transaction that starts soon, and resolves once that is complete. Work that waits for none of its
 * requests should return nothing. If a shared transaction fails, each work runs again in one of its own, so that no
 * document fails for another's sake.
 */
export function inSharedTransaction<const Names extends Stores, Kind extends Access, Result = void>(
  database: Database,
  stores: Names,
  access: Kind,
  work: (transaction: Shared<Names, Kind>) => Promise<Result> | undefined,
): Promise<Result> {
  const byKind = queues.get(database) ?? new Map();
  const kind = `${access} ${stores}`;
  const run = (works: Work[]): Promise<unknown[]> =>
    transact(database, stores, access, works).catch((error) => {
      if (works.length === 1) throw error;
      return works.map(async (each) => (await run([each]))[0]);
    });
  if (!byKind.has(kind)) queues.set(database, byKind.set(kind, gathering(run)));
  return byKind.get(kind)(work);
}
