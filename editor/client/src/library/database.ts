import { type IDBPDatabase, openDB } from "idb";

/** Converts all the records of one version to the next. */
export type Migration<Kept> = (records: Kept[]) => Kept[];

/**
 * Opens a database with a single store, keyed by `id`. Each migration adds a version, and is applied whole or not at
 * all. The connection closes itself when the database is to be deleted or upgraded.
 */
export async function openStore<Kept>(
  name: string,
  store: string,
  migrations: Migration<Kept>[] = [],
): Promise<IDBPDatabase> {
  const database = await openDB(name, migrations.length + 1, {
    async upgrade(opened, oldVersion, _, transaction) {
      if (!oldVersion) return void opened.createObjectStore(store, { keyPath: "id" });
      const kept = transaction.objectStore(store);
      try {
        let records: Kept[] = await kept.getAll();
        for (const migrate of migrations.slice(oldVersion - 1)) records = migrate(records);
        await Promise.all([kept.clear(), ...records.map((record) => kept.put(record))]);
      } catch (error) {
        reportError(error);
        transaction.abort();
      }
    },
    blocking: () => database.close(),
  });
  return database;
}
