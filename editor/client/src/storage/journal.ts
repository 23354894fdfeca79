import { unwrap } from "idb";
import type { Checkpoint } from "../state/document";
import type { JournalEntry } from "../state/journal-entry";
import { type Database, keysOf } from "./database";

/**
 * Stores one document's transactions as they happen, one write at a time. Entries that arrive during a write
 * go together in the next, and those of a failed write go again, so the stored journal never has a gap.
 */
export class Journal {
  private unstored: Array<[sequence: number, entry: JournalEntry]> = [];
  private current: Promise<void> | null = null;
  /** How many of the unstored entries the current write holds. */
  private writing = 0;
  private isCheckpointing = false;
  private next: Promise<void> | null = null;
  private wantedCheckpoint: (() => Checkpoint) | null = null;

  constructor(
    private readonly database: Database,
    private readonly documentId: string,
    private nextSequence = 0,
    /** Entries since the last checkpoint. */
    public length = 0,
  ) {}

  append(entry: JournalEntry): void {
    this.unstored.push([this.nextSequence++, entry]);
    this.length++;
  }

  /** Replaces the journal with the state that it leads to, which `take` gives when the write starts. */
  checkpoint(take: () => Checkpoint): Promise<void> {
    this.wantedCheckpoint = take;
    return this.flush();
  }

  /** Resolves when every entry so far is stored. */
  flush(): Promise<void> {
    if (!this.current)
      return this.unstored.length || this.wantedCheckpoint ? this.write() : Promise.resolve();
    // The failure of a later write must not be taken for that of these entries.
    if (this.writing === this.unstored.length && !this.wantedCheckpoint)
      return this.current.catch(() => this.flush());
    const again = () => {
      this.next = null;
      return this.flush();
    };
    this.next ??= this.current.then(again, again);
    return this.next;
  }

  /** For a page that is closing, and would not live to start the next write. An entry may be put twice, but not after its checkpoint. */
  hurry(): void {
    if (this.current && !this.isCheckpointing) this.transact().catch(() => {});
  }

  private write(): Promise<void> {
    this.writing = this.unstored.length;
    const checkpoint = this.wantedCheckpoint?.();
    const covered = checkpoint ? this.length : 0;
    this.isCheckpointing = Boolean(checkpoint);
    this.wantedCheckpoint = null;
    this.current = this.transact(checkpoint)
      .then(() => {
        this.unstored = this.unstored.slice(this.writing);
        this.length -= covered;
      })
      .finally(() => {
        this.current = null;
      });
    return this.current;
  }

  private transact(checkpoint?: Checkpoint): Promise<void> {
    return new Promise((resolve, reject) => {
      const stores = checkpoint ? ["journal", "checkpoints"] : ["journal"];
      const transaction = unwrap(this.database).transaction(stores, "readwrite");
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      const journal = transaction.objectStore("journal");
      if (checkpoint) {
        transaction.objectStore("checkpoints").put(checkpoint, this.documentId);
        journal.delete(keysOf(this.documentId));
      } else {
        for (const [sequence, entry] of this.unstored) journal.put(entry, [this.documentId, sequence]);
      }
      // Otherwise the commit waits for a turn of the page, which may be closing.
      transaction.commit();
    });
  }
}
