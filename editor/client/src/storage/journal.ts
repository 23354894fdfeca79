import { unwrap } from "idb";
import type { Checkpoint } from "../state/stored/checkpoint";
import type { JournalEntry } from "../state/stored/entry";
import { type Database, DURABLE } from "./database";
import { inSharedTransaction } from "./shared-transactions";

type Write = (transaction: IDBTransaction) => void;

const STORES: ["checkpoints", "journal"] = ["checkpoints", "journal"];

/**
 * Stores one document's transactions, one write at a time. Entries that arrive during a write
 * go together in the next, and those of a failed write go again, so the stored journal never has a gap.
 */
export class Journal {
  private unstored: Array<[sequence: number, entry: JournalEntry]> = [];
  private current: Promise<void> | null = null;
  /** How many of the unstored entries the current write holds. */
  private writing = 0;
  private next: Promise<void> | null = null;
  private checkpointing: Promise<void> | null = null;
  /** Whether the current write is a checkpoint, after which the entries that it stands for must not be put. */
  private isSkipping = false;
  /** Set while the stored document is in an earlier format, to which no entry may be added. */
  private conversion?: Write;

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

  /** Resolves when every entry so far is stored. */
  flush(): Promise<void> {
    if (!this.current) return this.unstored.length ? this.write() : Promise.resolve();
    // The failure of a later write must not be taken for that of these entries.
    if (this.writing === this.unstored.length) return this.current.catch(() => this.flush());
    const again = () => {
      this.next = null;
      return this.flush();
    };
    this.next ??= this.current.then(again, again);
    return this.next;
  }

  /** For a page that is closing, and would not live to start the next write. An entry may be put twice. */
  hurry(): void {
    if (!this.unstored.length || this.isSkipping) return;
    try {
      const transaction = unwrap(this.database).transaction(STORES, "readwrite", DURABLE);
      this.puttingUnstored()(transaction);
      transaction.commit();
    } catch {
      // If the page lives on, its next write meets the same failure, and tells of it.
    }
  }

  /** Replaces the entries so far with the state that they lead to, unless a checkpoint is under way. */
  checkpoint(take: () => Checkpoint): Promise<void> {
    this.checkpointing ??= this.replaceEntries(take()).finally(() => {
      this.checkpointing = null;
    });
    return this.checkpointing;
  }

  /** Replaces a document of an earlier format: now or, if there is no room, together with the next entry. */
  async convert(checkpoint: Checkpoint): Promise<void> {
    this.conversion = this.replacing(checkpoint);
    await this.checkpoint(() => checkpoint).catch(() => {});
  }

  /** Puts the checkpoint in the place of the entries so far. */
  private replacing(checkpoint: Checkpoint): Write {
    const { documentId, nextSequence } = this;
    return (transaction) => {
      transaction.objectStore("checkpoints").put(checkpoint, documentId);
      transaction
        .objectStore("journal")
        .delete(IDBKeyRange.bound([documentId], [documentId, nextSequence - 1]));
    };
  }

  /** The entries are stored first, so that later ones hold whether or not the checkpoint is. */
  private async replaceEntries(checkpoint: Checkpoint): Promise<void> {
    const { nextSequence, length } = this;
    const write = this.replacing(checkpoint);
    const replace = () => this.transact(write);
    await this.flush().then(replace, () => this.skipEntries(nextSequence, replace));
    this.length -= length;
  }

  /** An entry that there is no room for would hold up all later ones, even once its text is deleted. */
  private async skipEntries(before: number, storeCheckpoint: () => Promise<void>): Promise<void> {
    while (this.current) await this.current.catch(() => {});
    this.isSkipping = true;
    const skipped = this.unstored.filter(([sequence]) => sequence < before);
    await this.write(skipped.length, storeCheckpoint()).finally(() => {
      this.isSkipping = false;
    });
  }

  private write(count = this.unstored.length, stored = this.transact(this.puttingUnstored())): Promise<void> {
    this.writing = count;
    this.current = stored
      .then(() => {
        this.unstored = this.unstored.slice(this.writing);
      })
      .finally(() => {
        this.current = null;
      });
    return this.current;
  }

  private puttingUnstored(): Write {
    const entries = [...this.unstored];
    return (transaction) => {
      this.conversion?.(transaction);
      const journal = transaction.objectStore("journal");
      for (const [sequence, entry] of entries) journal.put(entry, [this.documentId, sequence]);
    };
  }

  private async transact(fill: Write): Promise<void> {
    await inSharedTransaction(this.database, STORES, "durable", (shared) => void fill(unwrap(shared)));
    this.conversion = undefined;
  }
}
