import { type IDBPDatabase, openDB } from "idb";

/** A database of one store, whose records have an `id`. It lets go when something wants to erase it. */
export async function openStore(name: string, store: string): Promise<IDBPDatabase> {
  const database = await openDB(name, 1, {
    upgrade: (created) => created.createObjectStore(store, { keyPath: "id" }),
    blocking: () => database.close(),
  });
  return database;
}
