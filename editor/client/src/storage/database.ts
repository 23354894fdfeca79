import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from "idb";
import type { Revision } from "../protocol/generated";
import type { Checkpoint } from "../state/document";
import type { JournalEntry } from "../state/journal-entry";
import type { Encoding } from "../text/encoding";

/** Where Save writes. The feature that registers a `kind` owns the rest of the object. */
export interface Home {
  kind: string;
  /** The place in the writer's words, such as "Dropbox". */
  label: string;
}

export interface DocumentRecord {
  id: string;
  /** Never reused in this database. Section IDs start with it. */
  number: number;
  name: string;
  encoding: Encoding;
  home: Home | null;
  /** The hash of the text as its file has it. */
  savedHash: string;
  /** The web address that it was opened from. */
  sourceUrl: string | null;
  tags: string[];
  createdAt: number;
  updatedAt: number;
  openedAt: number;
}

export interface SnapshotRecord extends Revision {
  documentId: string;
  author: string | null;
  hash: string;
}

interface Schema extends DBSchema {
  documents: { key: string; value: DocumentRecord };
  checkpoints: { key: string; value: Checkpoint };
  journal: { key: [documentId: string, sequence: number]; value: JournalEntry };
  snapshots: { key: [documentId: string, id: string]; value: SnapshotRecord };
  snapshotTexts: { key: [documentId: string, id: string]; value: string };
  counters: { key: string; value: number };
}

export type Database = IDBPDatabase<Schema>;

/** Every database, lock, channel and localStorage key of an account starts with this. */
export function storagePrefix(accountId: string): string {
  return `tablacognita-${accountId}`;
}

/** The keys of one document in a store whose keys are pairs. Arrays sort after every other key. */
export function keysOf(documentId: string): IDBKeyRange {
  return IDBKeyRange.bound([documentId], [documentId, []]);
}

/** `onClosed` runs when another tab erases or upgrades the database. */
export async function openDatabase(accountId: string, onClosed: () => void): Promise<Database> {
  const database = await openDB<Schema>(storagePrefix(accountId), 1, {
    upgrade(created) {
      created.createObjectStore("documents", { keyPath: "id" });
      for (const name of ["checkpoints", "journal", "snapshots", "snapshotTexts", "counters"] as const) {
        created.createObjectStore(name);
      }
    },
    blocking() {
      database.close();
      onClosed();
    },
    terminated: onClosed,
  });
  return database;
}

/** Deletes all that this browser holds for the account. */
export async function eraseAccount(accountId: string): Promise<void> {
  const prefix = storagePrefix(accountId);
  for (const area of [localStorage, sessionStorage]) {
    for (const key of Object.keys(area)) if (key.startsWith(prefix)) area.removeItem(key);
  }
  for (const { name } of await indexedDB.databases()) if (name?.startsWith(prefix)) await deleteDB(name);
}
