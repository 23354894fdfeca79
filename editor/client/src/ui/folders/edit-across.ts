// An edit by the writer in many documents at once, such as Replace all, and its Undo.

import { invertedEffects, isolateHistory } from "@codemirror/commands";
import type { EditorState, Transaction, TransactionSpec } from "@codemirror/state";
import { signal } from "@preact/signals";
import { aFewAtOnce } from "../../base/turns";
import type { Folder } from "../../project/folder/folder";
import type { DocumentSession } from "../../project/session";
import { latestEdit, pendingChanges, replacesInPlace } from "../../state/review";
import { changesBetween } from "../../text/difference";
import { hashText } from "../../text/hash";
import { type ChangedRange, changedRanges } from "../../text/position-map";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";
import { counted } from "../common/words";
import type { Notice, Shell } from "../shell";

const NAMED_PROBLEMS = 3;

export interface Outcome {
  /** The paths of the documents that changed. */
  changed: string[];
  /** Why each of the others that should have did not, with its path. */
  problems: string[];
}

const marksOf = (state: EditorState) =>
  pendingChanges(state)
    .map((change) => `${change.id} ${latestEdit(change).id}`)
    .join();

/** What takes a transaction back. It holds the text, and none of the rest of the document's state. */
function undoableOf(transaction: Transaction) {
  const { startState, state } = transaction;
  return {
    before: { hash: hashText(startState.doc), marks: marksOf(startState) },
    after: { text: state.doc, marks: marksOf(state) },
    changes: transaction.changes.invert(startState.doc),
    effects: startState.facet(invertedEffects).flatMap((invert) => invert(transaction)),
  };
}
type Undoable = ReturnType<typeof undoableOf>;

/** Null if the writer has undone it already. Throws rather than lose what was written since. */
function undoing(state: EditorState, undoable: Undoable, isOnlyText: boolean): TransactionSpec | null {
  const { before, after, changes, effects } = undoable;
  const annotations = isolateHistory.of("full");
  if (state.doc.eq(after.text) && marksOf(state) === after.marks) return { changes, effects, annotations };
  if (hashText(state.doc) === before.hash && marksOf(state) === before.marks) return null;
  const since = changesBetween(after.text, state.doc);
  const isIntact = ({ fromA, toA }: ChangedRange) =>
    state.sliceDoc(since.mapPos(fromA, 1), since.mapPos(toA, -1)) === after.text.sliceString(fromA, toA) &&
    since.touchesRange(fromA, toA) !== "cover";
  if (!isOnlyText || !changedRanges(changes).every(isIntact)) throw new Error("It was edited since.");
  return { changes: changes.map(since), annotations: [annotations, replacesInPlace.of(true)] };
}

/** Edits documents in the background, each of which is open only for its own edit. */
export class EditAcross {
  readonly isUndone = signal(false);
  private offer?: Notice["action"];
  /** By the document's ID, which a rename leaves alone. */
  private readonly undos = new Map<string, Undoable>();

  /** With `isOnlyText`, the edit can also be undone in a document that has since changed elsewhere. */
  constructor(
    private readonly folder: Folder,
    private readonly isOnlyText = false,
  ) {}

  apply(
    paths: string[],
    editOf: (state: EditorState, path: string) => TransactionSpec | null,
  ): Promise<Outcome> {
    return this.inEach(paths, (session, path) => {
      const spec = editOf(session.state, path);
      if (!spec) return false;
      if (isTooLarge(session.state.changes(spec.changes).apply(session.state.doc)))
        throw new Error(`It would be over ${DOCUMENT_LIMIT}.`);
      const transaction = session.dispatch(spec);
      this.undos.set(session.id, undoableOf(transaction));
      return true;
    });
  }

  async undo(): Promise<Outcome> {
    const paths = [...this.folder.listing.records.values()]
      .filter(({ id }) => this.undos.has(id))
      .map(({ path }) => path);
    const missing = this.undos.size - paths.length;
    const outcome = await this.inEach(paths, (session) => {
      const spec = undoing(session.state, this.undos.get(session.id) as Undoable, this.isOnlyText);
      if (spec) session.dispatch(spec);
      return Boolean(spec);
    });
    if (missing) outcome.problems.push(`${counted(missing, "document")} had been deleted.`);
    return outcome;
  }

  async undoAndReport(shell: Shell): Promise<void> {
    shell.dismiss(({ action }) => action === this.offer);
    const { changed, problems } = await this.undo();
    this.isUndone.value = !problems.length;
    if (changed.length || !problems.length) shell.notify(`Undone in ${counted(changed.length, "document")}.`);
    tellProblems(shell, problems, "Not undone: ");
  }

  /** Says what was done, with an Undo, and what was not. */
  report(shell: Shell, { changed, problems }: Outcome, done: string): void {
    this.offer = { label: "Undo", run: () => this.undoAndReport(shell) };
    if (changed.length)
      shell.notify(`${done} in ${counted(changed.length, "document")}.`, "info", this.offer);
    else if (!problems.length) shell.notify("There was nothing left to change.");
    tellProblems(shell, problems, "Left as it was: ");
  }

  private async inEach(
    paths: string[],
    edit: (session: DocumentSession, path: string) => boolean,
  ): Promise<Outcome> {
    const outcome: Outcome = { changed: [], problems: [] };
    await aFewAtOnce(paths, async (path) => {
      try {
        if (await this.folder.withDocument(path, (session) => edit(session, path)))
          outcome.changed.push(path);
      } catch (error) {
        const { message } = error as Error;
        outcome.problems.push(message.startsWith(`“${path}”`) ? message : `“${path}”. ${message}`);
      }
    });
    return outcome;
  }
}

/** Each problem is a sentence. */
export function tellProblems(shell: Shell, problems: string[], lead = ""): void {
  if (!problems.length) return;
  const more = problems.length - NAMED_PROBLEMS;
  const rest = more > 0 ? ` And ${more.toLocaleString("en")} more.` : "";
  shell.notify(lead + problems.slice(0, NAMED_PROBLEMS).join(" ") + rest, "error");
}
