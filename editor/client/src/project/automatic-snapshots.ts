import type { Text, Transaction } from "@codemirror/state";
import { randomId } from "../base/random-id";
import { takingTurns } from "../base/turns";
import { agentEdit } from "../state/authorship";
import type { JournalEntry } from "../state/stored/entry";
import { RECENT_SNAPSHOTS, type SnapshotReason, type SnapshotStore } from "../storage/snapshots";
import { changedRanges } from "../text/position-map";

const INTERVAL_MS = 10 * 60_000;
const LARGE_DELETION = 1000;
/** Deleting half of a document that is shorter than this needs no snapshot. */
const WORTH_KEEPING = 20;

interface Due {
  doc: Text;
  reason: SnapshotReason;
}

function deletesMuch(transaction: Transaction): boolean {
  const { changes, startState, newDoc } = transaction;
  const { length } = startState.doc;
  // What an agent rewrites or moves stays in the review, so only a loss of length counts.
  const deleted = transaction.annotation(agentEdit)
    ? length - newDoc.length
    : changedRanges(changes).reduce((sum, { fromA, toA }) => sum + toA - fromA, 0);
  return deleted >= LARGE_DELETION || (length >= WORTH_KEEPING && deleted >= length / 2);
}

/**
 * Keeps the text as it was before a large deletion, and before the first edit of each ten minutes. Copying it
 * can wait for a pause: the edit's journal entry asks for the snapshot, so it is made even after a crash.
 */
export class AutomaticSnapshots {
  private readonly due = new Set<Due>();
  /** Tried again at each pause, but they hold up no checkpoint: with no room left, the text matters more. */
  private readonly failed: Due[] = [];
  private readonly inTurn = takingTurns();
  private lastPeriodic = 0;
  private latest = 0;

  constructor(
    private readonly store: SnapshotStore,
    private readonly documentId: string,
  ) {}

  get areDue(): boolean {
    return this.due.size > 0;
  }

  get haveFailed(): boolean {
    return this.failed.length > 0;
  }

  /** Call before the entry is stored. */
  consider(transaction: Transaction, entry: JournalEntry): void {
    const { doc } = transaction.startState;
    const isPeriodic = entry.time - this.lastPeriodic >= INTERVAL_MS;
    if (isPeriodic) this.lastPeriodic = entry.time;
    const label = deletesMuch(transaction) ? "Before a large deletion" : isPeriodic && "Before editing";
    if (!label || !doc.length) return;
    entry.snapshot = { id: randomId("snap"), label };
    this.take(entry, doc);
  }

  /** Takes the snapshot that a stored entry asks for, if any. */
  take({ snapshot, time }: JournalEntry, doc: Text): void {
    if (!snapshot) return;
    // Times order the history, so no two may be equal.
    this.latest = Math.max(time, this.latest + 1);
    this.due.add({ doc, reason: { ...snapshot, source: "automatic", time: this.latest } });
    // Of many in a row, `thinnedOut` would keep only the first and the latest few, so the others are not written.
    const [, second] = this.due;
    if (second && this.due.size > RECENT_SNAPSHOTS + 1) this.due.delete(second);
  }

  write(): Promise<void> {
    return this.inTurn(async () => {
      for (const each of [...this.failed.splice(0).slice(-RECENT_SNAPSHOTS), ...this.due]) {
        await this.store.take(this.documentId, each.doc, each.reason).catch(() => this.failed.push(each));
        this.due.delete(each);
      }
    });
  }
}
