import { Transaction } from "@codemirror/state";
import { signal } from "@preact/signals-core";
import { checked } from "../../../base/shape";
import { aFewAtOnce } from "../../../base/turns";
import { agentEdit, ON_DISK } from "../../../state/authorship";
import { commentsField, type Thread } from "../../../state/comments";
import { countSuggestions, marksChanged } from "../../../state/review";
import { type Database, DURABLE } from "../../../storage/database";
import { HomeConflict } from "../../../storage/home";
import type { Preferences } from "../../../storage/preferences";
import { inSharedTransaction } from "../../../storage/shared-transactions";
import type { DocumentSession } from "../../session";
import type { DiskSync } from "../disk-sync";
import { dispatchFromFiles, standInId } from "../outside-change";
import { type FolderNotes, type NoteFiles, readableIn, versionOf } from "./folder-notes";
import { fileNameOf, gathered, NOTE, type Note } from "./format";
import { signerOf } from "./signing";
import { dropStandIn, type Held, isUnanswered, suggestionNotes, takeSuggestions } from "./suggestions";
import { threadEffects, threadNotes } from "./threads";

const SOON_MS = 500;
/** Typing can only have moved a note's passage, which can wait for a longer pause. */
const AFTER_TYPING_MS = 2000;
const RETRY_MS = 5000;
const ATTEMPTS = 3;

/** What a document's notes were when it last agreed with them. Changes on both sides are merged from this. */
interface Agreed {
  path: string;
  /** By the names of their files. */
  notes: Map<string, Note>;
  held: Held;
}

export interface NotesTrouble {
  /** An "unreadable" file is left as it is, while the other notes go on travelling. */
  kind: "unreadable" | "failed";
  message: string;
}

/** Keeps an open document's comments and suggestions the same as its notes in the folder. */
export class NotesSync {
  readonly trouble = signal<NotesTrouble | null>(null);
  private agreed?: Agreed;
  private remembered = "";
  private timer?: ReturnType<typeof setTimeout>;
  private isUrgent = false;
  private isTextNew = true;
  private edits = 0;
  private isOver = false;

  constructor(
    private readonly session: DocumentSession,
    /** Null in a folder that lives in the browser. */
    private readonly disk: DiskSync | null,
    private readonly folder: FolderNotes,
    private readonly database: Database,
    private readonly preferences: Preferences,
  ) {
    const stops = [
      folder.changed.add((path) => path === this.path && void this.catchUp()),
      disk?.trouble.subscribe(() => this.agreed && this.after(SOON_MS)),
      session.record.subscribe(({ path }) => this.agreed && path !== this.agreed.path && this.after(SOON_MS)),
    ];
    session.applied.add((transaction) => this.onTransaction(transaction));
    session.beforeClosing.push(async () => {
      for (const stop of stops) stop?.();
      if (this.timer) await this.catchUp();
      this.isOver = true;
      clearTimeout(this.timer);
    });
  }

  /** Takes in what the notes have gained, and gives them what they lack. A failure shows in `trouble`. */
  catchUp(): Promise<void> {
    // Asked for before its turn, so that documents which open together share one transaction.
    const stored = this.agreed ? undefined : this.stored();
    stored?.catch(() => {});
    return this.folder.inTurn(async () => {
      clearTimeout(this.timer);
      [this.timer, this.isUrgent] = [undefined, false];
      for (let attempt = 1; !this.isOver; attempt++) {
        try {
          this.agreed ??= (await stored) ?? { path: this.path, notes: new Map(), held: new Map() };
          return await this.exchange(this.agreed);
        } catch (error) {
          if (error instanceof HomeConflict && attempt < ATTEMPTS) continue;
          this.report({ kind: "failed", message: (error as Error).message });
          return this.after(RETRY_MS);
        }
      }
    });
  }

  private get path(): string {
    return this.session.record.peek().path;
  }

  private get hasNotes(): boolean {
    const { state } = this.session;
    return Boolean(this.agreed?.notes.size || state.field(commentsField).length || countSuggestions(state));
  }

  private onTransaction(transaction: Transaction): void {
    const { docChanged, state, startState } = transaction;
    const differs =
      state.field(commentsField) !== startState.field(commentsField) || marksChanged(transaction);
    if ((!docChanged && !differs) || transaction.annotation(Transaction.remote) || !this.hasNotes) return;
    const edit = transaction.annotation(agentEdit);
    if (edit?.caller === ON_DISK) this.isTextNew = true;
    else {
      this.edits++;
      if (!this.session.record.peek().isAheadOfNotes)
        void this.session.updateQuietly({ isAheadOfNotes: true });
    }
    this.after(edit || !docChanged || transaction.isUserEvent("revert") ? SOON_MS : AFTER_TYPING_MS);
  }

  private after(delay: number): void {
    if (this.isUrgent || this.isOver) return;
    clearTimeout(this.timer);
    this.isUrgent = delay === SOON_MS;
    this.timer = setTimeout(() => this.catchUp(), delay);
  }

  private report(trouble: NotesTrouble | null): void {
    if (trouble?.message !== this.trouble.peek()?.message) this.trouble.value = trouble;
  }

  private stored(): Promise<Agreed | undefined> {
    return inSharedTransaction(
      this.database,
      ["syncedNotes"],
      "read",
      ({ store }) => store.get(this.session.id) as Promise<Agreed | undefined>,
    );
  }

  private async exchange(agreed: Agreed): Promise<void> {
    const { session, folder, path } = this;
    if (agreed.path !== path) await folder.move(agreed.path, path);
    agreed.path = path;
    // Notes speak of the file's text, so they wait while that can't be saved.
    if (this.hasNotes) await this.disk?.save();
    const trouble = this.disk?.trouble.peek();
    // If the notes went with the file, they must come back with it.
    if (trouble?.kind === "gone") agreed.notes = new Map();
    if (trouble) return this.report(null);

    let files = await folder.read(path);
    const { edits } = this;
    // Notes quote their document, and git would commit them though it ignores that.
    if (files.size || agreed.notes.size || (this.hasNotes && !(await folder.isIgnored(path)))) {
      this.pull(agreed, files);
      await this.push(agreed, files).finally(() => this.remember(agreed));
      files = await folder.read(path);
    }
    const [message, ...others] = [...files.values()].flatMap(({ problem }) => problem ?? []);
    const more = others.length ? ` ${others.length} more in that folder can't be read either.` : "";
    this.report(message ? { kind: "unreadable", message: message + more } : null);
    const { notesVersion = "", isAheadOfNotes = false } = session.record.peek();
    const now = { notesVersion: versionOf(files), isAheadOfNotes: isAheadOfNotes && edits !== this.edits };
    if (now.notesVersion !== notesVersion || now.isAheadOfNotes !== isAheadOfNotes)
      await session.updateQuietly(now);
  }

  private pull(agreed: Agreed, files: NoteFiles): void {
    const { session, isTextNew } = this;
    // A file that can't be read is taken to say what it last did.
    const notes = new Map([...[...agreed.notes].filter(([name]) => files.has(name)), ...readableIn(files)]);
    const [base, theirs] = [gathered(agreed.notes), gathered(notes)];
    // Suggestions first, since a thread may be about their words.
    takeSuggestions(session, base.suggestions, theirs.suggestions, agreed.held, isTextNew);
    for (const id of theirs.suggestions.keys())
      if (theirs.threads.has(standInId(id)) && !base.threads.has(standInId(id))) dropStandIn(session, id);
    const effects = threadEffects(
      session.state,
      base.threads,
      theirs.threads,
      isTextNew,
      signerOf(this.preferences),
    );
    if (effects.length) dispatchFromFiles(session, { effects });
    [agreed.notes, this.isTextNew] = [notes, false];
  }

  private async push(agreed: Agreed, files: NoteFiles): Promise<void> {
    const { session, folder } = this;
    const { state } = session;
    // Reading a document never rewrites its notes.
    const mayRewrite = Boolean(session.record.peek().isAheadOfNotes);
    const noted = gathered(agreed.notes);
    const [suggestions, held] = suggestionNotes(state, noted.suggestions, agreed.held, mayRewrite);
    const standIns = new Set(suggestions.map(({ id }) => standInId(id)));
    const isStandIn = (thread: Thread) => standIns.has(thread.conversation.id) && isUnanswered(thread);
    const wanted = new Map(
      [
        ...suggestions,
        ...threadNotes(state, noted.threads, isStandIn, mayRewrite, signerOf(this.preferences)),
      ].map((note) => [fileNameOf(note), checked(NOTE, note)]),
    );

    const present = new Set([...agreed.notes.values()].map((note) => JSON.stringify(note)));
    const isFree = (name: string) => !files.get(name)?.problem;
    const written = [...wanted].filter(([name, note]) => isFree(name) && !present.has(JSON.stringify(note)));
    const removed = [...agreed.notes].filter(([name, note]) => {
      const isEarly = note.kind === "resolved" && !noted.threads.has(note.thread);
      return isFree(name) && !isEarly && !wanted.has(fileNameOf(note));
    });
    const heldAsWanted = (note: Note) => {
      const holder = note.kind === "suggestion" && held.get(note.id);
      if (holder) agreed.held.set(note.id, holder);
    };
    // The notes must never be ahead of the working copy, which would then seem to have deleted them.
    await session.stored().catch(() => {});
    await aFewAtOnce(written, async ([name, note]) => {
      await folder.write(agreed.path, name, note);
      agreed.notes.set(name, note);
      heldAsWanted(note);
    });
    await aFewAtOnce(removed, async ([name, note]) => {
      await folder.remove(agreed.path, name);
      agreed.notes.delete(name);
      if (note.kind === "suggestion") agreed.held.delete(note.id);
    });
    for (const [name, note] of wanted) if (isFree(name)) heldAsWanted(note);
  }

  private async remember(agreed: Agreed): Promise<void> {
    const summary = JSON.stringify([agreed.path, [...agreed.notes], [...agreed.held]]);
    if (summary === this.remembered) return;
    try {
      await this.session.stored();
      const { store, done } = this.database.transaction("syncedNotes", "readwrite", DURABLE);
      await Promise.all([store.put(agreed, this.session.id), done]);
      this.remembered = summary;
    } catch {
      // A failure of storage has a banner of its own.
    }
  }
}
