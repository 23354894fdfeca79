import type { Extension } from "@codemirror/state";
import { randomId } from "../base/random-id";
import { createState, restoreState } from "../state/document";
import { type Checkpoint, toCheckpoint } from "../state/stored/checkpoint";
import { type DocumentRecord, keysOf, type SyncedFile } from "../storage/database";
import { latestCheckpoint } from "../storage/documents";
import { Journal } from "../storage/journal";
import { takeLock, type Unlock } from "../storage/locks";
import { LOOSE } from "../storage/paths";
import { loadReadings } from "../storage/readings";
import { hashText } from "../text/hash";
import { DOCUMENT_LIMIT, isTooLarge } from "../text/size";
import { AutomaticSnapshots } from "./automatic-snapshots";
import { Readers } from "./readers";
import type { Loaded, Stores } from "./session";

export type NewDocument = Partial<Pick<DocumentRecord, "name" | "encoding" | "savedTo" | "sourceUrl">> & {
  text?: string;
};

type Placed = NewDocument & Partial<Omit<DocumentRecord, "id" | "number">>;

const BLANK = { name: "Untitled.md", encoding: "utf-8" as const, savedTo: null, sourceUrl: null, tags: [] };

/** A refusal whose message is written for the writer. */
export class ProjectError extends Error {}

export class InAnotherTab extends ProjectError {}

export class UnreadableDocument extends ProjectError {
  constructor(
    readonly record: DocumentRecord,
    cause: unknown,
  ) {
    super(`“${record.name}” could not be read, and is set aside as it was.`, { cause });
  }
}

export async function lockDocument({ documents }: Stores, id: string, lockWaitMs = 0): Promise<Unlock> {
  const unlock = await takeLock(`${documents.database.name}-${id}`, lockWaitMs);
  if (unlock) return unlock;
  const record = await documents.get(id);
  const named = record ? `“${record.project === LOOSE ? record.name : record.path}”` : "That document";
  throw new InAnotherTab(`${named} is open in another tab.`);
}

async function newRecord({ documents }: Stores, { text = "", ...given }: Placed, extensions: Extension) {
  const number = await documents.nextNumber();
  const state = createState(text, number, extensions);
  if (isTooLarge(state.doc)) throw new ProjectError(`A document can be ${DOCUMENT_LIMIT} at most.`);
  const [id, now] = [randomId("doc"), Date.now()];
  const times = { createdAt: now, updatedAt: now, openedAt: now };
  const fields = { ...BLANK, id, number, project: LOOSE, savedHash: hashText(state.doc), ...times, ...given };
  return { state, fields };
}

/** Stores a new document without opening it. */
export async function storeDocument(
  stores: Stores,
  given: Placed,
  synced?: SyncedFile,
  carriedOver: Partial<Checkpoint> = {},
): Promise<DocumentRecord> {
  const { state, fields } = await newRecord(stores, given, []);
  return stores.documents.add(fields, { ...toCheckpoint(state), ...carriedOver }, synced);
}

export async function addDocument(
  stores: Stores,
  given: NewDocument,
  extensions: Extension,
): Promise<Loaded> {
  const { documents, snapshots } = stores;
  const { state, fields } = await newRecord(stores, given, extensions);
  const { id } = fields;
  const unlock = await lockDocument(stores, id);
  try {
    const record = await documents.add(fields, toCheckpoint(state));
    const journal = new Journal(documents.database, id);
    const readers = new Readers(documents.database, id);
    return { record, state, journal, readers, automatic: new AutomaticSnapshots(snapshots, id), unlock };
  } catch (error) {
    await unlock();
    throw error;
  }
}

async function read({ documents, snapshots }: Stores, id: string, extensions: Extension) {
  const stored = await documents.load(id);
  if (!stored) throw new ProjectError("That document is no longer in this browser.");
  const automatic = new AutomaticSnapshots(snapshots, id);
  const checkpoint = latestCheckpoint(stored, (entry, before) => automatic.take(entry, before));
  const state = restoreState(checkpoint, stored.record.number, extensions);
  const journal = new Journal(documents.database, id, stored.nextSequence, stored.entries.length);
  if (stored.checkpoint?.format !== checkpoint.format) await journal.convert(checkpoint);
  // Without its readings, more of an agent's edits are refused until it has read again.
  const readers = new Readers(
    documents.database,
    id,
    await loadReadings(documents.database, id).catch(() => []),
  );
  // A tab that closed in mid-sentence never told the record of its last edits.
  const updatedAt = Math.max(
    stored.record.updatedAt,
    stored.entries.findLast(({ changes }) => changes)?.time ?? 0,
  );
  if (updatedAt > stored.record.updatedAt) await documents.update(id, { updatedAt }).catch(() => {});
  return { record: { ...stored.record, updatedAt }, state, journal, automatic, readers };
}

export async function loadDocument(
  stores: Stores,
  id: string,
  extensions: Extension,
  lockWaitMs: number,
): Promise<Loaded> {
  const unlock = await lockDocument(stores, id, lockWaitMs);
  try {
    return { ...(await read(stores, id, extensions)), unlock };
  } catch (error) {
    await unlock();
    const record = error instanceof ProjectError ? undefined : await stores.documents.get(id);
    throw record ? new UnreadableDocument(record, error) : error;
  }
}

/** Whether it is a blank document that was never written in, and so not worth a place in the list. */
export async function isUntouched(
  { documents, snapshots }: Stores,
  record: DocumentRecord,
): Promise<boolean> {
  const { id, name, savedTo, tags, createdAt, updatedAt } = record;
  if (record.project !== LOOSE) return false;
  if (name !== BLANK.name || savedTo || tags.length || updatedAt !== createdAt) return false;
  if (await documents.database.count("chats", keysOf(id))) return false;
  // The record hears of typing only at a pause, which a closing tab may not live to see.
  const stored = await documents.load(id);
  return stored?.checkpoint?.doc === "" && !stored.entries.length && !(await snapshots.list(id)).length;
}
