import type { Transaction } from "@codemirror/state";
import { signal } from "@preact/signals-core";
import { sleep } from "../../base/sleep";
import { takingTurns } from "../../base/turns";
import { agentEdit } from "../../state/authorship";
import { respelledBy } from "../../state/line-endings";
import { fileText, marksChanged, withoutSuggestions } from "../../state/review";
import type { SyncedFile } from "../../storage/database";
import type { DocumentStore, RecordChange } from "../../storage/documents";
import { type Home, HomeConflict, type HomeFile } from "../../storage/home";
import { isDocumentPath, nameIn } from "../../storage/paths";
import { inSharedTransaction } from "../../storage/shared-transactions";
import { charsetOf, decodeAgain, encode } from "../../text/encoding";
import { hashText } from "../../text/hash";
import { toText } from "../../text/lines";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";
import type { DocumentSession } from "../session";
import { commonText } from "./common-text";
import type { Listing } from "./listing";
import { takeOutsideChange } from "./outside-change";

const PAUSE_MS = 400;
/** Typing without a pause is saved this often. */
const LONGEST_WAIT_MS = 3000;
const STILL_MS = 100;
const RETRY_MS = 5000;
/** Another program may keep writing the file. */
const ATTEMPTS = 5;
const RENAME_CANDIDATES = 200;

/** Why a document and its file differ. The text is safe in the browser meanwhile. */
export interface Trouble {
  kind: "gone" | "encoding" | "failed";
  message: string;
}

class SyncError extends Error {
  constructor(readonly trouble: Trouble) {
    super(trouble.message);
  }
}

/** Keeps an open document and its file the same. Whatever the file has gained is merged in before it is written. */
export class DiskSync {
  readonly trouble = signal<Trouble | null>(null);
  /** What the file held when it was last read or written. */
  private synced?: SyncedFile;
  private readonly inTurn = takingTurns();
  private timer?: ReturnType<typeof setTimeout>;
  private waitingSince = 0;
  private isOver = false;

  constructor(
    private readonly session: DocumentSession,
    private readonly home: Home,
    private readonly listing: Listing,
    private readonly documents: DocumentStore,
  ) {
    const stopWatching = listing.changed.add((path) => {
      if (path === this.path) void this.onFileChanged(listing.files.get(path)?.version);
      else if (!path || (this.trouble.peek()?.kind === "gone" && isDocumentPath(path))) void this.catchUp();
    });
    session.applied.add((transaction) => this.onTransaction(transaction));
    session.beforeClosing.push(async () => {
      stopWatching();
      await this.save();
      this.isOver = true;
      clearTimeout(this.timer);
    });
  }

  /** Takes in what the file has gained, and gives it what it lacks. A failure shows in `trouble`. */
  catchUp(): Promise<void> {
    return this.run(async () => {
      await this.pull();
      await this.push();
    });
  }

  /** Writes at once what would be written at the next pause. */
  save(): Promise<void> {
    return this.trouble.peek() ? this.catchUp() : this.run(() => this.push());
  }

  /** Writes a file that is gone anew. */
  restore(): Promise<void> {
    return this.run(async () => {
      if (await this.home.read(this.path)) await this.pull();
      else await this.session.updateQuietly(await this.write(null));
    });
  }

  /** For a document whose encoding can't hold its text. */
  convertToUtf8(): Promise<void> {
    return this.run(async () => {
      await this.pull();
      await this.session.update({ encoding: "utf-8" });
      await this.push();
    });
  }

  /** Leaves the file alone while `action` moves it, so that it is never missed. `follow` is called in there. */
  paused(action: () => Promise<void>): Promise<void> {
    return this.inTurn(action);
  }

  /** Gives the working copy the path that its file has now. */
  async follow(path: string): Promise<void> {
    const { session } = this;
    await this.documents.place(session.id, path);
    session.record.value = { ...session.record.peek(), path };
    const { savedTo } = session.record.peek();
    const name = nameIn(path);
    await session.update({ name, savedTo: savedTo && { ...savedTo, documentName: name } });
  }

  private get path(): string {
    return this.session.record.peek().path;
  }

  /** Ignores the report of its own save. Otherwise steady typing would be written key by key. */
  private async onFileChanged(version?: string): Promise<void> {
    // In turn, since the report can come before the reply to that save.
    const isKnown = async () =>
      version === this.synced?.version && !this.synced?.underWay && !this.trouble.peek();
    if (!version || !(await this.inTurn(isKnown))) await this.catchUp();
  }

  private onTransaction(transaction: Transaction): void {
    if (!transaction.docChanged && !marksChanged(transaction) && !respelledBy(transaction)) return;
    if (!this.session.record.peek().isAheadOfFile) void this.session.updateQuietly({ isAheadOfFile: true });
    this.waitingSince ||= Date.now();
    // An agent may look at the file next, with tools of its own.
    const isUrgent = transaction.annotation(agentEdit) || Date.now() - this.waitingSince > LONGEST_WAIT_MS;
    this.saveAfter(isUrgent ? 0 : PAUSE_MS);
  }

  private saveAfter(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  private run(work: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      if (this.isOver) return;
      try {
        this.synced ??= await inSharedTransaction(this.documents.database, ["synced"], "read", ({ store }) =>
          store.get(this.session.id),
        );
        await work();
        this.trouble.value = null;
      } catch (error) {
        const trouble: Trouble =
          error instanceof SyncError ? error.trouble : { kind: "failed", message: (error as Error).message };
        if (trouble.message !== this.trouble.peek()?.message) this.trouble.value = trouble;
        if (trouble.kind === "failed") this.saveAfter(RETRY_MS);
      }
      const trouble = this.trouble.peek()?.message;
      if (trouble !== this.session.record.peek().fileTrouble)
        await this.session.updateQuietly({ fileTrouble: trouble });
    });
  }

  private async pull(): Promise<void> {
    const { session } = this;
    const file = (await this.readWhenStill()) ?? (await this.findRenamed());
    if (!file) throw new SyncError({ kind: "gone", message: `“${this.path}” was moved or deleted.` });
    if (file.version === this.synced?.version && !this.synced.underWay) return;
    const decoded = await decodeAgain(file.bytes, session.record.peek().encoding);
    const doc = decoded && toText(decoded.text);
    if (!decoded || !doc || isTooLarge(doc)) {
      const cause = decoded ? `is now over ${DOCUMENT_LIMIT}` : "is no longer text in the same encoding";
      throw new Error(`“${this.path}” was changed by another program, and ${cause}.`);
    }
    const now = { document: fileText(session.state), file: decoded.text };
    const base = this.synced ? commonText(this.synced, now) : "";
    if (base !== decoded.text) {
      await this.rememberAttempt(base, { text: decoded.text, to: "document" });
      takeOutsideChange(session, base, decoded.text);
      await session.stored();
    }
    await this.remember({ text: decoded.text, version: file.version });
    await session.update({ encoding: decoded.encoding, savedHash: hashText(doc) });
  }

  /** Many programs empty or remove a file before they write it, and what is there in between is no change to take in. */
  private async readWhenStill(): Promise<HomeFile | null> {
    let file = await this.home.read(this.path);
    for (let looks = 1; looks < ATTEMPTS; looks++) {
      if (file && file.bytes.length >= (this.synced?.text.length ?? 0)) break;
      const earlier = file;
      await sleep(STILL_MS);
      file = await this.home.read(this.path);
      if (file?.version === earlier?.version) break;
    }
    return file;
  }

  private async push(): Promise<void> {
    this.waitingSince = 0;
    const { session } = this;
    // Only the file can tell what became of the last write.
    if (this.synced?.underWay) await this.pull();
    for (let attempt = 1; ; attempt++) {
      const { state } = session;
      try {
        const isDue = fileText(state) !== this.synced?.text;
        const saved = isDue ? await this.write(this.synced?.version ?? null) : null;
        const hasCaughtUp =
          session.state.doc === state.doc && session.record.peek().isAheadOfFile && !this.waitingSince;
        if (hasCaughtUp) await session.update({ ...saved, isAheadOfFile: false });
        else if (saved) await session.updateQuietly(saved);
        return;
      } catch (error) {
        if (!(error instanceof HomeConflict) || attempt === ATTEMPTS) throw error;
        await this.pull();
      }
    }
  }

  /** Writes the file, and gives the fields to change in the document's record. */
  private async write(seen: string | null): Promise<RecordChange> {
    const { session } = this;
    const [{ state }, { encoding }] = [session, session.record.peek()];
    const [text, hash] = [fileText(state), hashText(withoutSuggestions(state))];
    const { bytes, unfit } = await encode({ text, encoding });
    if (unfit) {
      const message = `The encoding of “${this.path}”, ${charsetOf(encoding)}, can't hold “${unfit}”.`;
      throw new SyncError({ kind: "encoding", message });
    }
    // The file must never be ahead of the working copy, which would then seem to have deleted what it lacks.
    await session.stored().catch(() => {});
    await this.rememberAttempt(this.synced?.text ?? "", { text, to: "file" });
    const version = await this.home.write(this.path, bytes, seen);
    await this.remember({ text, version });
    return { savedHash: hash };
  }

  /** Records the text before it is sent, since the tab or the server may die before it is known whether it arrived. */
  private rememberAttempt(base: string, underWay: SyncedFile["underWay"]): Promise<void> {
    return this.remember({ text: base, version: this.synced?.version ?? "", underWay });
  }

  private async remember(synced: SyncedFile): Promise<void> {
    this.synced = synced;
    // Saving to the file is the way out when the browser's storage has failed.
    await inSharedTransaction(this.documents.database, ["synced"], "durable", ({ store }) =>
      store.put(synced, this.session.id),
    ).catch(() => {});
  }

  /** A file that has just appeared with the same bytes is this one, under another name. */
  private async findRenamed(): Promise<HomeFile | null> {
    const { arrivals, records } = this.listing;
    const candidates = [...arrivals].filter((path) => isDocumentPath(path) && !records.has(path));
    const sameName = candidates.filter((path) => nameIn(path) === nameIn(this.path));
    for (const path of new Set([...sameName, ...candidates.slice(-RENAME_CANDIDATES).reverse()])) {
      const file = await this.home.read(path);
      if (!file || file.version !== this.synced?.version) continue;
      await this.follow(path);
      return file;
    }
    return null;
  }
}
