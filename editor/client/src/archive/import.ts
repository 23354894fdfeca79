// Takes the files of a folder, a zip or an export into a project that lives in the browser. It overwrites nothing.
import type { EditorState } from "@codemirror/state";
import * as v from "valibot";
import { FileIndex } from "../links/file-index";
import { Rearrangement } from "../links/relink";
import { countsOf } from "../project/folder/counts";
import { takeOutsideChange } from "../project/folder/outside-change";
import { LiveState } from "../project/live-state";
import { storeDocument } from "../project/loading";
import type { DocumentSession, Stores } from "../project/session";
import { statusOf, type Thread } from "../state/comments";
import { createState } from "../state/document";
import { fileText, lastKept, withoutSuggestions } from "../state/review";
import { toCheckpoint } from "../state/stored/checkpoint";
import { BrowserHome } from "../storage/browser-home";
import type { DocumentRecord } from "../storage/database";
import { fromJsonFile } from "../storage/json-file";
import {
  documentOfNote,
  isDocumentPath,
  isHidden,
  nameIn,
  pathsFor,
  problemWithPath,
} from "../storage/paths";
import { decode, decodeAgain, encode } from "../text/encoding";
import { hashText } from "../text/hash";
import { toText } from "../text/lines";
import { presentCheckpoint } from "./export";
import {
  type Content,
  contentOf,
  HISTORY,
  type History,
  historyPath,
  ORIGIN,
  ORIGIN_PATH,
  type Origin,
  stateOf,
} from "./format";

type Bytes = Uint8Array<ArrayBuffer>;
/** By path, with those in `NOTES_FOLDER`. A folder's own name is no part of the paths. */
export type Files = ReadonlyMap<string, Bytes>;
type Tab = Stores & { readonly sessions: DocumentSession[] };

export interface Imported {
  /** The documents that are new here. */
  added: DocumentRecord[];
  /** Those that were here already, with the same text, changes and comments. */
  known: DocumentRecord[];
  /** Sentences for the writer, on what was left out or got another name. */
  problems: string[];
}

/** What the files are an export of. Null if they are not one. */
export function originOf(files: Files): Origin | null {
  try {
    return fromJsonFile(files.get(ORIGIN_PATH) ?? new Uint8Array(), ORIGIN);
  } catch {
    // They are then imported like any others, and each document's history is checked by itself.
    return null;
  }
}

const isSame = (a: Bytes, b: Bytes) => a.length === b.length && a.every((byte, index) => byte === b[index]);

/** A request in a file is not the writer's order, so it waits until they send it. */
function asNote(thread: Thread): Thread {
  const asks = ["queued", "seen"].includes(statusOf({ ...thread.conversation, resolved: false }));
  return asks ? { ...thread, conversation: { ...thread.conversation, isNote: true } } : thread;
}

/** Equal for two documents that a writer could not tell apart. */
function fingerprint({ doc, marks, markPositions, threads }: Content): string {
  return JSON.stringify([
    doc,
    marks.map((mark, index) => [
      markPositions[index],
      mark.length,
      "text" in mark && mark.text,
      !!mark.suggested,
    ]),
    threads.map(({ conversation: { id, messages, resolved } }) => [
      id,
      messages.map(({ text }) => text),
      resolved,
    ]),
  ]);
}

function withState(history: History): History & { state: EditorState } {
  const state = stateOf({ ...history.content, threads: history.content.threads.map(asNote) });
  // Marks that can't be reverted would otherwise show only when the writer tries.
  lastKept(state);
  return { ...history, state };
}

class Importer {
  readonly result: Imported = { added: [], known: [], problems: [] };
  private readonly home: BrowserHome;
  /** What is in the project, by its path in lower case. A file that is not a document has only its path. */
  private readonly present = new Map<string, DocumentRecord | string>();
  private readonly byCreation = new Map<number, DocumentRecord[]>();
  private readonly renamed = new Map<string, string>();
  private rearrangement?: Rearrangement;

  constructor(
    private readonly tab: Tab,
    private readonly project: string,
    private readonly files: Files,
  ) {
    this.home = new BrowserHome(tab.documents, project);
  }

  async run(): Promise<void> {
    for (const { path } of await this.home.list()) this.present.set(path.toLowerCase(), path);
    const records = (await this.tab.documents.list(this.project)).filter(({ path }) => !isHidden(path));
    for (const record of records) this.present.set(record.path.toLowerCase(), record);
    for (const group of Map.groupBy(records, ({ createdAt }) => createdAt)) this.byCreation.set(...group);

    const isDocument = (path: string) => isDocumentPath(path) || this.files.has(historyPath(path));
    const paths = [...this.files.keys()].filter((path) => !isHidden(path));
    // Pictures go first, since one that gets another name changes the documents that show it.
    await this.addEach(
      paths.filter((path) => !isDocument(path)),
      this.addFile,
    );
    if (this.renamed.size) this.rearrangement = new Rearrangement(new FileIndex(paths), [...this.renamed]);
    await this.addEach(paths.filter(isDocument), this.addDocument);
  }

  private async addEach(paths: string[], add: (path: string, bytes: Bytes) => Promise<void>): Promise<void> {
    for (const path of paths) {
      try {
        const problem = problemWithPath(path);
        if (problem) throw new Error(problem);
        await add.call(this, path, this.files.get(path) as Bytes);
      } catch (error) {
        this.result.problems.push(`“${path}” was left out. ${(error as Error).message}`);
      }
    }
  }

  /** What has this path and those of its earlier copies, and the first such path that is free. */
  private placesFor(path: string): { taken: Array<DocumentRecord | string>; free: string } {
    const taken = [];
    for (const names = pathsFor(nameIn(path)); ; ) {
      const free = path.slice(0, -nameIn(path).length) + names.next().value;
      const occupant = this.present.get(free.toLowerCase());
      if (!occupant) return { taken, free };
      taken.push(occupant);
    }
  }

  private take(path: string, free: string, occupant: DocumentRecord | string): void {
    this.present.set(free.toLowerCase(), occupant);
    if (free !== path)
      this.result.problems.push(`A different “${path}” is here already, so this one is “${free}”.`);
  }

  private async addFile(path: string, bytes: Bytes): Promise<void> {
    const { taken, free } = this.placesFor(path);
    for (const other of taken.filter((each) => typeof each === "string")) {
      const file = await this.home.read(other);
      if (!file || !isSame(file.bytes, bytes)) continue;
      if (other !== path) this.renamed.set(path, other);
      return;
    }
    await this.home.write(free, bytes, null);
    this.take(path, free, free);
    if (free !== path) this.renamed.set(path, free);
  }

  private readHistory(path: string): (History & { state: EditorState }) | null {
    const bytes = this.files.get(historyPath(path));
    if (!bytes) return null;
    try {
      return fromJsonFile(bytes, v.pipe(HISTORY, v.transform(withState)));
    } catch (error) {
      const cause = `“${historyPath(path)}” ${(error as Error).message}`;
      this.result.problems.push(`“${path}” comes without its comments and history, since ${cause}.`);
      return null;
    }
  }

  private async addDocument(path: string, bytes: Bytes): Promise<void> {
    const history = this.readHistory(path);
    const exported = history && { text: fileText(history.state), encoding: history.encoding };
    const isAsExported = exported && isSame((await encode(exported)).bytes, bytes);
    const decoded = isAsExported
      ? exported
      : history
        ? await decodeAgain(bytes, history.encoding)
        : decode(bytes);
    if (!decoded) throw new Error("It is not in UTF-8. Open it by itself to choose its encoding.");
    const live = new LiveState(history?.state ?? createState(decoded.text, 0));
    // The file may have been edited since it was exported.
    if (exported) takeOutsideChange(live, exported.text, decoded.text);
    const relinked = this.rearrangement?.relink(live.state.doc.toString(), path).changes;
    if (relinked?.length) live.dispatch({ changes: relinked });
    const content = contentOf(toCheckpoint(live.state));

    const { taken, free } = this.placesFor(path);
    const twins = this.byCreation.get(history?.createdAt ?? -1) ?? [];
    let record = await this.withContent([...taken, ...twins], content);
    if (record) this.result.known.push(record);
    else {
      const { tags = [], createdAt = Date.now(), updatedAt = createdAt } = history ?? {};
      const name = (free === path && history?.name) || nameIn(free);
      const savedHash = hashText(withoutSuggestions(live.state));
      const place = { project: this.project, path: free, openedAt: 0 };
      const fields = {
        text: content.doc,
        encoding: decoded.encoding,
        name,
        tags,
        createdAt,
        updatedAt,
        savedHash,
        counts: countsOf(live.state),
      };
      record = await storeDocument(this.tab, { ...fields, ...place }, undefined, content);
      this.take(path, free, record);
      this.result.added.push(record);
    }
    if (history) await this.addHistory(record, history);
  }

  /** Whether importing would bring nothing new. */
  async hasAll(): Promise<boolean> {
    const { documents, snapshots } = this.tab;
    for (const [path, bytes] of this.files) {
      const noted = documentOfNote(path);
      if (noted ? this.files.has(historyPath(noted)) : isHidden(path)) continue;
      const file = await this.home.read(path);
      if (!file || !isSame(file.bytes, bytes)) return false;
      const history = this.readHistory(path);
      if (!history) continue;
      const record = await documents.at(this.project, path);
      if (!record || !(await this.withContent([record], history.content))) return false;
      const kept = new Set((await snapshots.list(record.id)).map(({ id }) => id));
      if (
        !history.snapshots.every(({ id }) => kept.has(id)) ||
        !history.tags.every((tag) => record.tags.includes(tag))
      )
        return false;
    }
    return true;
  }

  private async withContent(candidates: Array<DocumentRecord | string>, content: Content) {
    const { documents, sessions } = this.tab;
    for (const record of candidates.filter((each) => typeof each !== "string")) {
      const checkpoint = await presentCheckpoint(documents, record.id, sessions).catch(() => null);
      if (checkpoint && fingerprint(contentOf(checkpoint)) === fingerprint(content)) return record;
    }
    return null;
  }

  /** Adds the snapshots and tags that the document lacks. */
  private async addHistory({ id, tags }: DocumentRecord, history: History): Promise<void> {
    const { documents, snapshots } = this.tab;
    await snapshots.add(
      history.snapshots.map(({ text, ...snapshot }) => {
        const doc = toText(text);
        return [{ ...snapshot, documentId: id, lines: doc.lines, hash: hashText(doc) }, text];
      }),
    );
    if (history.tags.some((tag) => !tags.includes(tag)))
      await documents.update(id, { tags: [...new Set([...tags, ...history.tags])] });
  }
}

/** `project` is `LOOSE`, or the ID of a folder that lives in the browser. Importing the same files again adds nothing. */
export async function importFiles(tab: Tab, project: string, files: Files): Promise<Imported> {
  const importer = new Importer(tab, project, files);
  await importer.run();
  return importer.result;
}

/** Whether a folder in the browser has all the documents, pictures, comments and history that these files do. */
export function hasAllOf(tab: Tab, project: string, files: Files): Promise<boolean> {
  return new Importer(tab, project, files).hasAll();
}
