import {
  type DBSchema,
  deleteDB,
  type IDBPDatabase,
  type IDBPTransaction,
  openDB,
  type StoreNames,
} from "idb";
import { heldLocks } from "../base/held-locks";
import { sleep } from "../base/sleep";
import type { Revision } from "../protocol/generated";
import type { Checkpoint } from "../state/stored/checkpoint";
import type { JournalEntry } from "../state/stored/entry";
import type { Encoding } from "../text/charsets";
import type { Span } from "../text/literal";
import type { Exchange } from "./chats";
import { LOOSE, takePath } from "./paths";
import type { Version1Checkpoint } from "./version-1";

/** Where Save writes. The feature that registers a `kind` owns the rest of the object. */
export interface SaveTarget {
  kind: string;
  /** The place in the writer's words, such as "Dropbox". */
  label: string;
  /** The file's own name, where it is known. */
  name?: string;
  /** What the document was called when it was last opened from there or saved there. */
  documentName: string;
  /** What is known to have happened to the file since. */
  trouble?: "gone" | "changed";
}

export interface Place {
  project: string;
  /** No two things in a project have the same. */
  path: string;
}

export interface DocumentRecord extends Place {
  id: string;
  /** Never reused in this database. Section IDs start with it. */
  number: number;
  name: string;
  encoding: Encoding;
  savedTo: SaveTarget | null;
  /** The hash of the text as its file has it. */
  savedHash: string;
  /** The web address that it was opened from. */
  sourceUrl: string | null;
  tags: string[];
  createdAt: number;
  updatedAt: number;
  openedAt: number;
  /** The last attempt to open it failed. */
  unreadable?: boolean;
  /** Kept for a folder's documents. Left out, all are zero. */
  counts?: Counts;
  /** The events of the writer's requests that no agent has seen or answered. Kept for a folder's documents. */
  requests?: Record<"unseen" | "unanswered", object[]>;
  /** This and the fields below are for a folder's documents. The working copy may have text that its file lacks. */
  isAheadOfFile?: boolean;
  /** Why the file could not be read or written, the last time. */
  fileTrouble?: string;
  /** The version of its notes in the folder, when the working copy last agreed with them. */
  notesVersion?: string;
  /** It was edited or commented on since then. */
  isAheadOfNotes?: boolean;
}

export interface Counts {
  /** Undecided ones, suggestions included. */
  changes: number;
  suggestions: number;
  /** Open threads. */
  comments: number;
}

/** A project other than the loose documents. The feature that registers its `kind` owns any other fields. */
export interface FolderRecord {
  id: string;
  name: string;
  kind: string;
  openedAt: number;
  /** The writer closed it, so no new tab goes back to it. */
  isClosed?: boolean;
}

/** What a document's file held when it was last read or written. Changes on both sides are merged from this. */
export interface SyncedFile {
  text: string;
  version: string;
  /** A newer text that was being sent from one side to the other, and may or may not have arrived. */
  underWay?: { text: string; to: "file" | "document" };
}

/** Anything in a project that is not a document, such as a picture, or an imported one that was never opened. */
export interface FileRecord extends Place {
  content: Blob | Uint8Array<ArrayBuffer>;
  /** Git ignored it in the folder that it was imported from. */
  ignored?: boolean;
  version: string;
  updatedAt: number;
}

/** A folder's file that was deleted in the editor, with all that it takes to restore it. */
export interface DeletedRecord extends Place {
  deletedAt: number;
  /** The subfolder with which it went. Its other files have the same `deletedAt`. */
  subfolder?: string;
  /** Left out if the document is all that there was. */
  content?: FileRecord["content"];
  documentId?: string;
  /** By the names of their files. */
  notes: Map<string, object>;
}

export interface SnapshotRecord extends Revision {
  documentId: string;
  author: string | null;
  hash: string;
  /** Of a text that was exported as Word: marks of the threads and pictures that its files have held. */
  contents?: string[];
}

/** What one agent takes a section to be. */
export interface ReadingRecord {
  /** Null if it was given only a part. */
  text: string | null;
  /** What changed between its readings. With `session`, in an edit by that session of the same agent. */
  news: Array<Span & { session?: string }>;
  /** The section that the agent takes it to be in. */
  parent?: string;
  /** Someone added it after the agent had read that parent. */
  isLate?: boolean;
  /** Someone deleted it, and the agent has read that parent since. */
  isGone?: boolean;
  /** The result of its last rewrite showed it the merged text, of which `text` is its own part. */
  sawMerge?: boolean;
  /** How much of its start the agent has got, page by page. With `isCut`, it had asked for the whole section. */
  part?: { length: number; hash: string; isCut: boolean };
  time: number;
}

export interface Schema extends DBSchema {
  documents: { key: string; value: DocumentRecord; indexes: { path: [project: string, path: string] } };
  checkpoints: { key: string; value: Checkpoint | Version1Checkpoint };
  journal: { key: [documentId: string, sequence: number]; value: JournalEntry };
  snapshots: { key: [documentId: string, id: string]; value: SnapshotRecord };
  snapshotTexts: { key: [documentId: string, id: string]; value: string };
  readings: { key: [documentId: string, agentId: string, sectionId: string]; value: ReadingRecord };
  files: { key: [project: string, path: string]; value: FileRecord };
  deleted: { key: [project: string, deletedAt: number, path: string]; value: DeletedRecord };
  folders: { key: string; value: FolderRecord };
  synced: { key: string; value: SyncedFile };
  syncedNotes: { key: string; value: object };
  chats: { key: [documentOrProjectId: string, exchangeId: string]; value: Exchange };
  counters: { key: string; value: number };
}

export type Database = IDBPDatabase<Schema>;

/** Every database, lock, channel and localStorage key of an account starts with this. */
export function storagePrefix(accountId: string): string {
  return `tablacognita-${accountId}`;
}

/** The keys that start with `first`, in a store whose keys are arrays. Arrays sort after every other key. */
export function keysOf(...first: string[]): IDBKeyRange {
  return IDBKeyRange.bound(first, [...first, []]);
}

/** For a writer's text. By default Chrome reports a write before the disk has it, so a power cut could undo it. */
export const DURABLE: IDBTransactionOptions = { durability: "strict" };

const VERSION = 2;

type Upgrade = IDBPTransaction<Schema, StoreNames<Schema>[], "versionchange">;

function createVersion1({ db }: Upgrade): void {
  db.createObjectStore("documents", { keyPath: "id" });
  for (const name of ["checkpoints", "journal", "snapshots", "snapshotTexts", "counters"] as const)
    db.createObjectStore(name);
}

async function upgradeToVersion2(upgrade: Upgrade): Promise<void> {
  upgrade.db.createObjectStore("readings");
  upgrade.db.createObjectStore("chats");
  upgrade.db.createObjectStore("synced");
  upgrade.db.createObjectStore("syncedNotes");
  upgrade.db.createObjectStore("folders", { keyPath: "id" });
  upgrade.db.createObjectStore("files", { keyPath: ["project", "path"] });
  upgrade.db.createObjectStore("deleted", { keyPath: ["project", "deletedAt", "path"] });
  const documents = upgrade.objectStore("documents");
  documents.createIndex("path", ["project", "path"], { unique: true });
  const taken = new Set<string>();
  const records: Array<DocumentRecord & { home?: SaveTarget & { handle?: FileSystemFileHandle } }> =
    await documents.getAll();
  for (const { home = null, ...record } of records.sort((a, b) => a.number - b.number)) {
    const savedTo = home && { ...home, name: home.handle?.name, documentName: record.name };
    void documents.put({ ...record, project: LOOSE, path: takePath(record.name, taken), savedTo });
  }
}

/** Another tab is erasing or upgrading the database, or the browser has closed it. */
export type Closing = "erased" | "upgraded" | "lost";

/** Unless the database is lost, `onClosing` can still start a last write. */
export async function openDatabase(accountId: string, onClosing: (why: Closing) => void): Promise<Database> {
  const database = await openDB<Schema>(storagePrefix(accountId), VERSION, {
    upgrade(_database, from, _to, upgrade) {
      if (from < 1) createVersion1(upgrade);
      // Left half done, the upgrade would still count as made.
      upgradeToVersion2(upgrade).catch(() => upgrade.abort());
    },
    blocking(_version, wanted) {
      try {
        onClosing(wanted === null ? "erased" : "upgraded");
      } finally {
        database.close();
      }
    },
    terminated: () => onClosing("lost"),
  });
  return database;
}

/** Whether a tab has a document open in an earlier format. After an upgrade it could store nothing more. */
export async function isInUseByOlderTab(accountId: string): Promise<boolean> {
  const name = storagePrefix(accountId);
  const found = (await indexedDB.databases()).find((database) => database.name === name);
  if ((found?.version ?? VERSION) >= VERSION) return false;
  return (await heldLocks(`${name}-doc`)).length > 0;
}

async function databaseNames(): Promise<string[]> {
  return (await indexedDB.databases()).flatMap(({ name }) => name ?? []);
}

/** The IDs of the accounts that have documents in this browser. Standalone does not count as an account. */
export async function storedAccounts(): Promise<string[]> {
  const account = new RegExp(`^${storagePrefix("([0-9a-f-]{36})")}$`);
  return (await databaseNames()).flatMap((name) => account.exec(name)?.[1] ?? []);
}

/** A tab holds this from before it ends a sign-in until it has erased what it was asked to. */
export const ERASING_LOCK = "tablacognita-erasing";

const DELETION_TIMEOUT_MS = 2000;

/** A frozen tab holds up the deletion until it wakes, so the contents go first. */
async function eraseDatabase(name: string): Promise<void> {
  const database = await openDB(name);
  try {
    await Promise.all([...database.objectStoreNames].map((store) => database.clear(store)));
  } finally {
    database.close();
  }
  await Promise.race([deleteDB(name), sleep(DELETION_TIMEOUT_MS)]);
}

/** Deletes all that this browser holds for the account. */
export async function eraseAccount(accountId: string): Promise<void> {
  const prefix = storagePrefix(accountId);
  for (const area of [localStorage, sessionStorage]) {
    for (const key of Object.keys(area)) if (key.startsWith(prefix)) area.removeItem(key);
  }
  await Promise.all((await databaseNames()).filter((name) => name.startsWith(prefix)).map(eraseDatabase));
}
