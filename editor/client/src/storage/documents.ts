import { ChangeSet, type Text } from "@codemirror/state";
import { Listeners } from "../base/listeners";
import { gathering } from "../base/turns";
import { restoreState } from "../state/document";
import { withLineEndings } from "../state/line-endings";
import { fileText } from "../state/review";
import type { Checkpoint } from "../state/stored/checkpoint";
import { type JournalEntry, replay } from "../state/stored/entry";
import type { EncodedText } from "../text/charsets";
import { encode } from "../text/encoding";
import { toText } from "../text/lines";
import { type Database, type DocumentRecord, keysOf, type Place, type SyncedFile } from "./database";
import { LOOSE, pathsFor } from "./paths";
import { inSharedTransaction } from "./shared-transactions";
import { fromVersion1, type Version1Checkpoint } from "./version-1";

export interface StoredDocument {
  record: DocumentRecord;
  /** Missing only if the document is damaged. */
  checkpoint?: Checkpoint | Version1Checkpoint;
  entries: JournalEntry[];
  nextSequence: number;
}

/** A document's place is changed by its home. */
export type RecordChange = Partial<Omit<DocumentRecord, "id" | keyof Place>>;

type Unplaced = Omit<DocumentRecord, "path"> & { path?: string };

async function freePath(
  { id, project, name }: Unplaced,
  ownerOf: (place: [project: string, path: string]) => Promise<string | undefined>,
): Promise<string> {
  for (const paths = pathsFor(name); ; ) {
    const path = paths.next().value;
    if (((await ownerOf([project, path])) ?? id) === id) return path;
  }
}

/** The documents of one account in this browser. */
export class DocumentStore {
  /** Fires when any tab adds, changes or removes a document. For typing, it fires at the next pause. */
  readonly changed = new Listeners<[id: string, place: Place, latest?: DocumentRecord]>();
  /** Fires when any tab moves a document, or writes, moves or removes another file that the browser keeps. */
  readonly fileChanged = new Listeners<[Place]>();
  private gathering?: { changes: Map<string, Partial<DocumentRecord>>; stored: Promise<void> };
  private readonly otherTabs: BroadcastChannel;

  /** `storeLatest` stores what an open document has not written yet, such as the last few keys. */
  constructor(
    readonly database: Database,
    private readonly storeLatest?: (id: string) => Promise<void> | undefined,
  ) {
    this.otherTabs = new BroadcastChannel(`${database.name}-documents`);
    this.otherTabs.onmessage = ({ data: { id, place } }) =>
      id ? this.changed.notify(id, place) : this.fileChanged.notify(place);
  }

  /** Of one project, last opened or changed first. */
  async list(project = LOOSE): Promise<DocumentRecord[]> {
    const lastActive = (record: DocumentRecord) => Math.max(record.updatedAt, record.openedAt);
    const records = await this.database.getAllFromIndex("documents", "path", keysOf(project));
    return records.sort((a, b) => lastActive(b) - lastActive(a));
  }

  get(id: string): Promise<DocumentRecord | undefined> {
    return inSharedTransaction(this.database, ["documents"], "read", ({ store }) => store.get(id));
  }

  at(project: string, path: string): Promise<DocumentRecord | undefined> {
    return inSharedTransaction(this.database, ["documents"], "read", ({ store }) =>
      store.index("path").get([project, path]),
    );
  }

  /** Starts at random, so that an ID from another browser of the account is unlikely to name a section here. */
  readonly nextNumber = gathering<void, number>(async (wanted) => {
    const { store, done } = this.database.transaction("counters", "readwrite");
    const last = (await store.get("document")) ?? 10_000 + Math.floor(Math.random() * 40_000);
    await Promise.all([store.put(last + wanted.length, "document"), done]);
    return wanted.map((_, index) => last + index + 1);
  });

  /** Gives the record, with the path that it got if it came with none. */
  async add(fields: Unplaced, checkpoint: Checkpoint, synced?: SyncedFile): Promise<DocumentRecord> {
    const added = await inSharedTransaction(
      this.database,
      ["documents", "checkpoints", "synced", "files"],
      "durable",
      async (transaction) => {
        const documents = transaction.objectStore("documents");
        const record = {
          ...fields,
          path: fields.path ?? (await freePath(fields, (place) => documents.index("path").getKey(place))),
        };
        await Promise.all([
          documents.add(record),
          transaction.objectStore("checkpoints").add(checkpoint, record.id),
          synced && transaction.objectStore("synced").add(synced, record.id),
          // An imported document is a file until it is first opened.
          !synced && fields.path && transaction.objectStore("files").delete([record.project, record.path]),
        ]);
        return record;
      },
    );
    this.announce(added, added);
    return added;
  }

  /** The best path for the document's name that no other document has. */
  freePath(record: DocumentRecord): Promise<string> {
    return freePath(record, (place) => this.database.getKeyFromIndex("documents", "path", place));
  }

  update(id: string, fields: RecordChange): Promise<void> {
    return this.change(id, fields);
  }

  /** For a working copy whose file has moved. */
  place(id: string, path: string): Promise<void> {
    return this.change(id, { path });
  }

  /** Changes made in one go share a transaction. It starts at once, so that a read made next finds them. */
  private async change(id: string, fields: Partial<DocumentRecord>): Promise<void> {
    if (!this.gathering) {
      const transaction = this.database.transaction("documents", "readwrite");
      const changes = new Map<string, Partial<DocumentRecord>>();
      const write = async ([each, change]: [string, Partial<DocumentRecord>]) => {
        const record = await transaction.store.get(each);
        if (record) await transaction.store.put({ ...record, ...change });
        return record ? [[record, { ...record, ...change }] as const] : [];
      };
      const stored = Promise.resolve().then(async () => {
        this.gathering = undefined;
        const [records] = await Promise.all([Promise.all([...changes].map(write)), transaction.done]);
        for (const [before, after] of records.flat()) {
          if (before.path !== after.path) this.announce(before, after);
          this.announce(after, after);
        }
      });
      this.gathering = { changes, stored };
    }
    const { changes, stored } = this.gathering;
    changes.set(id, { ...changes.get(id), ...fields });
    return stored;
  }

  /** The caller holds the document's lock. */
  async remove(id: string): Promise<void> {
    const single = ["documents", "checkpoints", "synced", "syncedNotes"] as const;
    const paired = ["journal", "snapshots", "snapshotTexts", "readings", "chats"] as const;
    const transaction = this.database.transaction([...single, ...paired], "readwrite");
    const [record] = await Promise.all([
      transaction.objectStore("documents").get(id),
      ...single.map((name) => transaction.objectStore(name).delete(id)),
      ...paired.map((name) => transaction.objectStore(name).delete(keysOf(id))),
      transaction.done,
    ]);
    if (record) this.announce(record);
  }

  async load(id: string): Promise<StoredDocument | null> {
    // A failure to store has a banner of its own.
    await this.storeLatest?.(id)?.catch(() => {});
    try {
      const [record, checkpoint, entries, last] = await inSharedTransaction(
        this.database,
        ["documents", "checkpoints", "journal"],
        "read",
        (transaction) =>
          Promise.all([
            transaction.objectStore("documents").get(id),
            transaction.objectStore("checkpoints").get(id),
            transaction.objectStore("journal").getAll(keysOf(id)),
            transaction.objectStore("journal").openKeyCursor(keysOf(id), "prev"),
          ]),
      );
      return record ? { record, checkpoint, entries, nextSequence: (last?.key[1] ?? -1) + 1 } : null;
    } catch {
      // The browser can lose the file that holds a large value, and that must not stop the other documents.
      const record = await this.get(id);
      return record ? { record, entries: [], nextSequence: 0 } : null;
    }
  }

  announceFile(place: Place): void {
    this.otherTabs.postMessage({ place });
    this.fileChanged.notify(place);
  }

  private announce({ id, project, path }: DocumentRecord, latest?: DocumentRecord): void {
    this.otherTabs.postMessage({ id, place: { project, path } });
    this.changed.notify(id, { project, path }, latest);
  }
}

/** The state that the journal leads to. Throws if the document is damaged. */
export function latestCheckpoint(
  { record, checkpoint, entries }: StoredDocument,
  onEntry?: (entry: JournalEntry, before: Text) => void,
): Checkpoint {
  if (!checkpoint) throw new RangeError("The document has no stored text");
  return checkpoint.format
    ? replay(checkpoint, entries, onEntry)
    : fromVersion1(checkpoint, entries, record.number);
}

/** The text alone, which is far cheaper than the state. Of a damaged document, as far as it can be read. */
export function storedText({ checkpoint, entries }: StoredDocument): string {
  const first = typeof checkpoint?.doc === "string" ? checkpoint.doc : "";
  if (!entries.length) return first;
  let doc = toText(first);
  try {
    for (const { changes } of entries) if (changes) doc = ChangeSet.fromJSON(changes).apply(doc);
  } catch {
    // Later entries build on this one, so they would land in the wrong places.
  }
  return doc.toString();
}

/** The document as Save would write it or, if it is damaged, its text in UTF-8. */
export function storedBytes(stored: StoredDocument): Promise<EncodedText> {
  if (!stored.checkpoint) throw new RangeError(`The browser has lost the text of “${stored.record.name}”.`);
  try {
    const checkpoint = latestCheckpoint(stored);
    const { doc, usualEnding, endings, marks } = checkpoint;
    const text = marks.some(({ suggested }) => suggested)
      ? fileText(restoreState(checkpoint, stored.record.number))
      : withLineEndings(toText(doc), usualEnding, endings);
    return encode({ text, encoding: stored.record.encoding });
  } catch {
    return encode({ text: storedText(stored), encoding: "utf-8" });
  }
}
