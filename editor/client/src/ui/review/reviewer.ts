import type { Transaction } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import { agentEdit } from "../../state/authorship";
import {
  beforeAndAfter,
  type Change,
  countBefore,
  keepChanges,
  latestEdit,
  marksChanged,
  type PendingChange,
  partsOf,
  pendingChanges,
  positionOf,
  rangeOf,
  revertChanges,
  reviewField,
} from "../../state/review";
import { indexesAround } from "../../state/review/marks";
import type { OffScreen } from "../../view/review/off-screen";
import { namesOf } from "../../view/review/traces";
import type { App } from "../app";
import { composeRequest } from "../comments/composer";
import { goTo } from "../common/go-to";
import { counted } from "../common/words";
import { othersToReview } from "../folders/to-review";

export type Verdict = "keep" | "revert";
/** The text with its marks, as it will be if all is kept, or as it was before the changes. */
export type Version = "marked" | "after" | "before";

export const VERSIONS: Array<[Version, string]> = [
  ["marked", "With marks"],
  ["after", "As it will be"],
  ["before", "As it was"],
];

const QUOTED = 2000;

/** The writer's way through the undecided changes. Its signals stay still while the writer types. */
export class Reviewer {
  /** In document order. */
  readonly changes = signal<PendingChange[]>([]);
  readonly offScreen = signal<OffScreen>({ above: 0, below: 0 });
  readonly version = signal<Version>("marked");
  /** While the writer is about to press a button of the bar, a change that arrives must not become its subject. */
  isAiming = false;
  private readonly currentId = signal<string | null>(null);
  /** Whether the writer went to the current change, rather than its being the newest. */
  private isChosen = false;
  readonly index = computed(() =>
    Math.max(
      0,
      this.changes.value.findIndex(({ id }) => id === this.currentId.value),
    ),
  );
  /** What Keep and Revert act on. */
  readonly current = computed(() => this.changes.value[this.index.value]);
  /** How many changes the folder's other documents have. */
  readonly elsewhere = computed(() =>
    othersToReview(this.app.project).reduce((sum, { changes }) => sum + changes, 0),
  );

  constructor(private readonly app: App) {
    app.project.switched.add(() => {
      this.isChosen = false;
      this.version.value = "marked";
      this.refresh();
    });
    app.shell.sourceWanted.add(() => this.leaveAsItWas());
    app.project.changed.add((transaction) => batch(() => this.follow(transaction)));
  }

  private get session() {
    return this.app.project.shown.peek();
  }

  choose(id: string): void {
    this.isChosen = true;
    this.currentId.value = id;
  }

  setOffScreen(next: OffScreen): void {
    const { above, below } = this.offScreen.peek();
    if (above !== next.above || below !== next.below) this.offScreen.value = next;
  }

  show(wanted: Change | undefined): void {
    const { shell } = this.app;
    const { state } = this.session;
    const change = this.present(wanted ? [wanted] : [])[0];
    if (!change) return;
    const position = positionOf(state, change);
    this.version.value = "marked";
    this.choose(change.id);
    shell.leavePanelIfNarrow();
    if (shell.sourceShown.peek()) goTo(this.app, position);
    else void shell.previewText.peek()?.preview.goTo({ position, y: shell.previewPane.clientHeight / 3 });
  }

  /** From the chosen change or, when none is, from the cursor. Past the last, to the next document that has any, or else around. */
  step(direction: 1 | -1): void {
    const { state } = this.session;
    const changes = this.changes.peek();
    const passed = countBefore(state, state.selection.main.head);
    const index = this.isChosen ? this.index.peek() + direction : passed - Number(direction < 0);
    const isPastLast = !changes.length || (this.isChosen && !changes[index]);
    if (isPastLast && this.elsewhere.peek()) void this.app.shell.attempt(() => this.stepElsewhere(direction));
    else this.show(changes.at(index % changes.length));
  }

  /** Decides the current change. A writer who is going through them is then taken to the next. */
  decideCurrent(verdict: Verdict): void {
    const [change, wasChosen] = [this.current.peek(), this.isChosen];
    if (!change) return;
    this.decide(verdict, [change]);
    if (wasChosen) this.show(this.current.peek());
  }

  decide(verdict: Verdict, wanted: Change[], { wholly = false } = {}): void {
    const { session } = this;
    const changes = this.present(wanted);
    if (!changes.length) return;
    const { state } = session;
    session.dispatch(
      verdict === "keep" ? keepChanges(state, changes) : revertChanges(state, changes, { wholly }),
    );
  }

  decideAll(verdict: Verdict): void {
    this.decide(verdict, this.changes.peek(), { wholly: true });
  }

  /** The changes of the call that last worked on `change`. */
  ofCall(change: Change): PendingChange[] {
    return this.changes.value.filter((each) => latestEdit(each).id === latestEdit(change).id);
  }

  /** A place that another agent has worked on too is not this one's to be decided. */
  decideAgent(verdict: Verdict, agentId: string): void {
    const isAgent = ({ caller }: Change["edits"][number]) => caller.id === agentId;
    const involved = this.changes.peek().filter(({ edits }) => edits.some(isAgent));
    const own = involved.filter(({ edits }) => edits.every(isAgent));
    this.decide(verdict, own, { wholly: true });
    const shared = involved.length - own.length;
    if (shared)
      this.app.shell.notify(
        `Left undecided: ${counted(shared, "change")} that another agent also worked on.`,
      );
  }

  reply(wanted: Change | undefined): void {
    const { session } = this;
    const change = this.present(wanted ? [wanted] : [])[0];
    if (!change) return;
    this.version.value = "marked";
    const { state } = session;
    const { from, to } = rangeOf(state, change);
    // A deletion has no text of its own to hold a thread.
    composeRequest(this.app, session, from < to ? { from, to } : state.doc.lineAt(from), {
      id: change.id,
      agent: namesOf(change),
      note: latestEdit(change).note,
      ...beforeAndAfter(partsOf(state, change, QUOTED)),
    });
  }

  private async stepElsewhere(direction: 1 | -1): Promise<void> {
    const { openNextToReview } = await import("../folders/folder-review");
    try {
      await openNextToReview(this.app.project, direction);
    } finally {
      this.show(this.changes.peek().at(direction > 0 ? 0 : -1));
    }
  }

  /** Those of the changes that are still undecided, as they are now. */
  private present(changes: Change[]): PendingChange[] {
    const ids = new Set(changes.map(({ id }) => id));
    return pendingChanges(this.session.state).filter(({ id }) => ids.has(id));
  }

  private follow(transaction: Transaction): void {
    const { docChanged, selection } = transaction;
    const edit = transaction.annotation(agentEdit);
    const haveChanged = marksChanged(transaction);
    if (haveChanged) this.refresh();
    if (edit && !this.isChosen && !this.isAiming) {
      const newest = this.changes.peek().find((change) => latestEdit(change).id === edit.id);
      if (newest) this.currentId.value = newest.id;
    }
    if (edit) return;
    if (transaction.isUserEvent("select")) this.chooseAtCursor();
    // The writer must see the text that they are working on.
    if (docChanged || selection || haveChanged) this.leaveAsItWas();
  }

  private leaveAsItWas(): void {
    if (this.version.peek() === "before") this.version.value = "marked";
  }

  /** When the current change has gone, the one that follows it takes its place. */
  private refresh(): void {
    const pending = pendingChanges(this.session.state);
    const ids = new Set(pending.map(({ id }) => id));
    const following = this.changes.peek().find(({ id }, index) => index >= this.index.peek() && ids.has(id));
    this.currentId.value = following?.id ?? null;
    this.changes.value = pending;
    if (pending.length) return;
    this.isChosen = this.isAiming = false;
    this.version.value = "marked";
    // The bar is about to go.
    if (document.activeElement?.closest(".review-bar")) queueMicrotask(() => this.app.view.focus());
  }

  private chooseAtCursor(): void {
    const { state } = this.session;
    const marks = state.field(reviewField);
    const { head } = state.selection.main;
    const mark = marks.list.slice(...indexesAround(marks, head, head)).at(-1);
    this.isChosen = false;
    if (mark) this.choose(mark.change.id);
  }
}
