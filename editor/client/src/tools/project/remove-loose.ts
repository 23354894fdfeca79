import type { Project } from "../../project/project";
import { type DocumentRecord, DURABLE, keysOf } from "../../storage/database";

const STORES_WITH_ROWS = ["journal", "snapshots", "snapshotTexts", "chats"] as const;

/** Erases a loose document from storage. Gives the function that brings it back from memory, with its history. */
export async function removeLoose(project: Project, id: string): Promise<() => Promise<void>> {
  const { documents } = project;
  const { database } = documents;
  if (project.shown.peek().id === id) await project.create();
  await project.settled();
  const record = (await documents.get(id)) as DocumentRecord;
  const checkpoint = await database.get("checkpoints", id);
  const rows = await Promise.all(
    STORES_WITH_ROWS.map((name) =>
      Promise.all([database.getAllKeys(name, keysOf(id)), database.getAll(name, keysOf(id))]),
    ),
  );
  // A blank one has gone with its session.
  if (!record || !checkpoint) return async () => {};
  await project.remove(id);

  return async () => {
    const path = await documents.freePath(record);
    const transaction = database.transaction(
      ["documents", "checkpoints", ...STORES_WITH_ROWS],
      "readwrite",
      DURABLE,
    );
    await Promise.all([
      transaction.objectStore("documents").put({ ...record, path }),
      transaction.objectStore("checkpoints").put(checkpoint, id),
      ...rows.flatMap(([keys, values], index) => {
        const store = transaction.objectStore(STORES_WITH_ROWS[index] as (typeof STORES_WITH_ROWS)[number]);
        return keys.map((key, row) => store.put(values[row] as never, key));
      }),
      transaction.done,
    ]);
    // Tells the lists in every tab.
    await documents.update(id, {});
  };
}
