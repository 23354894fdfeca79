import type { EditorState, Transaction } from "@codemirror/state";
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals-core";
import { fileText } from "../state/review";
import type { DocumentRecord, SnapshotRecord } from "../storage/database";
import type { DocumentStore, RecordChange } from "../storage/documents";
import type { Journal } from "../storage/journal";
import type { Unlock } from "../storage/locks";
import type { SnapshotReason, SnapshotStore } from "../storage/snapshots";
import type { EncodedText } from "../text/charsets";
import { encode } from "../text/encoding";
import { hashText } from "../text/hash";
import type { AutomaticSnapshots } from "./automatic-snapshots";
import { Autosave } from "./autosave";
import { LiveState } from "./live-state";
import type { Readers } from "./readers";
import { TextForFiles } from "./text-for-files";

export interface Stores {
  documents: DocumentStore;
  snapshots: SnapshotStore;
}

/** A document as it is taken from storage, by the one tab that holds its lock. */
export interface Loaded {
  record: DocumentRecord;
  state: EditorState;
  journal: Journal;
  automatic: AutomaticSnapshots;
  readers: Readers;
  unlock: Unlock;
}

/** One open document. It needs no view, and whoever is given it can affect no other document. */
export class DocumentSession extends LiveState {
  readonly id: string;
  readonly record: Signal<DocumentRecord>;
  readonly readers: Readers;
  /** Why the last write failed, until one succeeds. */
  readonly storageFailure: ReadonlySignal<string | null>;
  /** Whether the text differs from its file. */
  readonly unsaved = computed(
    () =>
      hashText(this.forFiles.doc.value) !== this.record.value.savedHash ||
      !!this.record.value.savedTo?.trouble,
  );

  /** Each finishes something before the session closes, and may still change its text. */
  readonly beforeClosing: Array<() => Promise<void>> = [];

  /**
   * For each run of the assistant on this document: its agent, and the document's name at the time. The agent can
   * go on using that name, even when the document is out of view or has been renamed.
   */
  readonly askedAgents = new Map<string, { id: string; session: string; document: string }>();

  private readonly forFiles: TextForFiles;
  private readonly autosave: Autosave;
  private readonly unlock: Unlock;
  private isClosed = false;

  constructor(
    private readonly stores: Stores,
    { record, state, journal, automatic, readers, unlock }: Loaded,
  ) {
    super(state);
    this.id = record.id;
    this.record = signal(record);
    this.forFiles = new TextForFiles(state);
    this.readers = readers;
    this.unlock = unlock;
    this.autosave = new Autosave(journal, state, automatic, (updatedAt) => this.update({ updatedAt }));
    this.storageFailure = this.autosave.failure;
    this.applied.add((transaction) => {
      this.autosave.record(transaction);
      this.forFiles.follow(transaction);
    });
  }

  get isOpen(): boolean {
    return !this.isClosed;
  }

  /** Resolves when every transaction so far is stored. */
  stored(): Promise<void> {
    return this.autosave.stored();
  }

  async update(fields: RecordChange): Promise<void> {
    this.record.value = { ...this.record.peek(), ...fields };
    await this.stores.documents.update(this.id, fields);
  }

  /** For bookkeeping that must not stop a save: when the browser's storage has failed, the file is the only way out. */
  async updateQuietly(fields: RecordChange): Promise<void> {
    await this.update(fields).catch(() => {});
  }

  /** Takes in what another tab has changed about the record. */
  async refresh(): Promise<void> {
    const record = await this.stores.documents.get(this.id);
    if (record) this.record.value = record;
  }

  async snapshot(reason: SnapshotReason, doc = this.state.doc): Promise<SnapshotRecord> {
    await this.settleQuietly();
    return this.stores.snapshots.take(this.id, doc, reason);
  }

  /** The snapshots, newest first. */
  async history(): Promise<SnapshotRecord[]> {
    await this.settleQuietly();
    return this.stores.snapshots.list(this.id);
  }

  /** The document as its file would be, without suggestions. After writing it, pass `savedHash` to `update`. */
  async file(): Promise<EncodedText & { name: string; savedHash: string }> {
    const { name, encoding } = this.record.peek();
    const savedHash = hashText(this.forFiles.settle(this.state));
    return { name, savedHash, ...(await encode({ text: fileText(this.state), encoding })) };
  }

  /** For a page that is closing. */
  hurry(): void {
    this.autosave.hurry();
    void this.readers.store();
  }

  /** Stores what is left, runs `last`, and lets other tabs have the document. */
  async close(last?: () => Promise<void>): Promise<void> {
    for (const finish of this.beforeClosing) await finish().catch(() => {});
    this.isClosed = true;
    try {
      await Promise.all([this.autosave.settle(), this.readers.close()]);
      await last?.();
    } catch {
      // The project leaves a document only once its text is stored, or in its file.
    } finally {
      this.autosave.stop();
      await this.unlock();
    }
  }

  protected override advance(transaction: Transaction): Transaction {
    if (this.isClosed) throw new Error(`“${this.record.peek().name}” was closed, so nothing changed.`);
    return super.advance(transaction);
  }

  /** Writes the automatic snapshots that are due. A failure shows in `storageFailure`. */
  private async settleQuietly(): Promise<void> {
    if (!this.isClosed) await this.autosave.settle().catch(() => {});
  }
}
