import type { EditorState, Transaction } from "@codemirror/state";
import { signal } from "@preact/signals-core";
import { isKeystroke } from "../state/authorship";
import { toCheckpoint } from "../state/stored/checkpoint";
import { toEntry } from "../state/stored/entry";
import type { Journal } from "../storage/journal";
import type { AutomaticSnapshots } from "./automatic-snapshots";

/** Keys typed within this time share a write. With that write, it must stay well under the second that a crash may lose. */
const TYPING_MS = 400;
const IDLE_MS = 2000;
/** A checkpoint costs as much as the document, and a replay as much as the journal. */
const CHECKPOINT_WHEN_IDLE = 200;
const CHECKPOINT_AT_ONCE = 1000;

/** Keeps one open document stored. */
export class Autosave {
  /** Why the last write failed, until one succeeds. */
  readonly failure = signal<string | null>(null);
  private timer?: ReturnType<typeof setTimeout>;
  private typingTimer?: ReturnType<typeof setTimeout>;
  /** The time of the last edit, until `onEdited` has it. */
  private editedAt = 0;

  constructor(
    private readonly journal: Journal,
    private state: EditorState,
    private readonly snapshots: AutomaticSnapshots,
    /** Runs when editing pauses. */
    private readonly onEdited: (time: number) => Promise<void>,
  ) {
    if (snapshots.areDue) this.settleLater();
  }

  record(transaction: Transaction): void {
    const entry = toEntry(transaction, Date.now());
    this.state = transaction.state;
    if (!entry) return;
    if (transaction.docChanged) {
      this.editedAt = entry.time;
      this.snapshots.consider(transaction, entry);
    }
    this.journal.append(entry);
    const canWait = isKeystroke(transaction) && this.journal.length < CHECKPOINT_AT_ONCE;
    if (canWait) this.typingTimer ??= setTimeout(() => this.store(), TYPING_MS);
    else this.store();
    this.settleLater();
  }

  /** Resolves when all so far is stored. A failure also shows in `failure` until a write succeeds. */
  async stored(checkpointFrom = Number.POSITIVE_INFINITY): Promise<void> {
    try {
      await Promise.all([this.journal.flush(), this.journal.length >= checkpointFrom && this.checkpoint()]);
      this.failure.value = null;
    } catch (error) {
      this.failure.value = error instanceof Error ? error.message || error.name : "the write was aborted";
      this.settleLater();
      throw error;
    }
  }

  /** Catches up on what waits for a pause. */
  async settle(): Promise<void> {
    clearTimeout(this.timer);
    const { areDue, haveFailed } = this.snapshots;
    if (haveFailed) await this.snapshots.write();
    // After a failure the text itself may fit where its history does not.
    await this.stored(this.failure.peek() || areDue ? 0 : CHECKPOINT_WHEN_IDLE);
    const { editedAt } = this;
    this.editedAt = 0;
    if (editedAt) await this.onEdited(editedAt);
  }

  /** For a page that is closing. */
  hurry(): void {
    this.journal.hurry();
  }

  stop(): void {
    clearTimeout(this.timer);
    clearTimeout(this.typingTimer);
  }

  private store(): void {
    clearTimeout(this.typingTimer);
    this.typingTimer = undefined;
    this.stored(CHECKPOINT_AT_ONCE).catch(() => {});
  }

  /** Until a snapshot is written, its text is in the entries that a checkpoint replaces. */
  private async checkpoint(): Promise<void> {
    while (this.snapshots.areDue) await this.snapshots.write();
    await this.journal.checkpoint(() => toCheckpoint(this.state));
  }

  private settleLater(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle().catch(() => {}), IDLE_MS);
  }
}
