// Takes the files of a folder, a zip or an export into a project that lives in the browser. It overwrites nothing.
import { FileIndex } from "../links/file-index";
import { MovePlan } from "../links/relink";
import { countsOf } from "../project/folder/counts";
import { takeOutsideChange } from "../project/folder/outside-change";
import { LiveState } from "../project/live-state";
import { storeDocument } from "../project/loading";
import { createState } from "../state/document";
import { fileText, withoutSuggestions } from "../state/review";
import { toCheckpoint } from "../state/stored/checkpoint";
import { BrowserHome } from "../storage/browser-home";
import type { DocumentRecord } from "../storage/database";
import { isDocumentPath, isHidden, nameIn, pathsFor, problemWithPath } from "../storage/paths";
import { decode, decodeAgain, encode } from "../text/encoding";
import { hashText } from "../text/hash";
import { toText } from "../text/lines";
import { areSameBytes, findWithContent, type Tab } from "./compare";
import { contentOf, type History, historyPath } from "./format";
import { type Bytes, type Files, readHistory } from "./read-export";

export interface Imported {
  /** The documents that are new here. */
  added: DocumentRecord[];
  /** Those that were here already, with the same text, changes and comments. */
  known: DocumentRecord[];
  /** Sentences for the writer, on what was left out or got another name. */
  problems: string[];
}

class Importer {
  readonly result: Imported = { added: [], known: [], problems: [] };
  private readonly home: BrowserHome;
  /** What is in the project, by its path in lower case. A file that is not a document has only its path. */
  private readonly present = new Map<string, DocumentRecord | string>();
  private readonly byCreation = new Map<number, DocumentRecord[]>();
  private readonly renamed = new Map<string, string>();
  private movePlan?: MovePlan;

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
    if (this.renamed.size) this.movePlan = new MovePlan(new FileIndex(paths), [...this.renamed]);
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

  /**
   * Tries `path`, then "name (2)" and so on. Returns the first that is free, and the files that have the ones before
   * it.
   */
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
      if (!file || !areSameBytes(file.bytes, bytes)) continue;
      if (other !== path) this.renamed.set(path, other);
      return;
    }
    await this.home.write(free, bytes, null);
    this.take(path, free, free);
    if (free !== path) this.renamed.set(path, free);
  }

  private async addDocument(path: string, bytes: Bytes): Promise<void> {
    const history = readHistory(this.files, path, this.result.problems);
    const exported = history && { text: fileText(history.state), encoding: history.encoding };
    const isAsExported = exported && areSameBytes((await encode(exported)).bytes, bytes);
    const decoded = isAsExported
      ? exported
      : history
        ? await decodeAgain(bytes, history.encoding)
        : decode(bytes);
    if (!decoded) throw new Error("It is not in UTF-8. Open it by itself to choose its encoding.");
    const live = new LiveState(history?.state ?? createState(decoded.text, 0));
    // The file may have been edited since it was exported.
    if (exported) takeOutsideChange(live, exported.text, decoded.text);
    const relinked = this.movePlan?.relink(live.state.doc.toString(), path).changes;
    if (relinked?.length) live.dispatch({ changes: relinked });
    const content = contentOf(toCheckpoint(live.state));

    const { taken, free } = this.placesFor(path);
    const createdTogether = this.byCreation.get(history?.createdAt ?? -1) ?? [];
    const candidates = [...taken, ...createdTogether].filter((each) => typeof each !== "string");
    let record = await findWithContent(this.tab, candidates, content);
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
