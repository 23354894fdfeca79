import { isolateHistory } from "@codemirror/commands";
import { signal } from "@preact/signals";
import { pause } from "../../base/slices";
import { aFewAtOnce } from "../../base/turns";
import type { Folder } from "../../project/folder/folder";
import { replacesInPlace } from "../../state/review";
import { isDocumentPath } from "../../storage/paths";
import type { Span } from "../../text/literal";
import { wordsIn } from "../../text/words";
import { Matches, type Query } from "../../view/matches";
import { EditAcross } from "./edit-across";
import { compareNames } from "./tree";

/** Results are drawn this often while they come in. */
const SHOW_MS = 100;
const [BEFORE, MATCHED, AFTER] = [24, 120, 80];

export interface Hit extends Span {
  line: number;
  before: string;
  text: string;
  after: string;
  /** What Replace would put there. */
  insert: string;
}

export interface FileResult {
  path: string;
  count: number;
}

/** Find and replace in all of a folder's documents. It keeps only how many matches each has. */
export class FolderSearch {
  readonly query = signal<Query>({ search: "", caseSensitive: false, wholeWord: false, regexp: false });
  readonly replacement = signal("");
  readonly isReplacing = signal(false);
  /** Sorted by path. A document that changed has a new entry. */
  readonly results = signal<FileResult[]>([]);
  /** The documents that are not text in a known encoding, or could not be read. */
  readonly unread = signal<string[]>([]);
  /** The results are not yet all those of the query. */
  readonly isSearching = signal(false);
  /** Why the query can't be used, or the search failed. */
  readonly problem = signal<string | undefined>(undefined);
  /** The last replacement, whose notice may be gone. */
  readonly lastEdit = signal<EditAcross | null>(null);
  private found = new Map<string, FileResult | "unread">();

  constructor(readonly folder: Folder) {}

  /** Stops the search under way. `run` starts the next. */
  ask(fields: Partial<Query>): void {
    this.query.value = { ...this.query.peek(), ...fields };
    this.found = new Map();
    this.isSearching.value = true;
  }

  async run(): Promise<void> {
    this.ask({});
    const [query, found] = [this.query.peek(), this.found];
    const { problem } = new Matches("", query);
    this.problem.value = problem && `Not a valid regular expression: ${problem}.`;
    try {
      const words = query.regexp ? [] : wordsIn(query.search);
      await this.look(query.search && !problem ? await this.folder.documentsWith(words) : [], found);
    } catch (error) {
      if (found === this.found)
        this.problem.value = `The folder could not be searched. ${(error as Error).message}`;
      this.show(found);
    } finally {
      if (found === this.found) this.isSearching.value = false;
    }
  }

  /** Searches again in these files, which have changed, come or gone. */
  async refresh(paths: string[]): Promise<void> {
    if (this.query.peek().search) await this.look(paths.filter(isDocumentPath), this.found);
  }

  /** The first matches in a document, as it is now. */
  async hitsIn(path: string, most: number): Promise<Hit[]> {
    const text = (await this.folder.textAt(path)) ?? "";
    const matches = new Matches(text, this.query.peek());
    let [line, lineStart] = [1, 0];
    const hits = matches.starts.slice(0, most).map((_, index) => {
      const { from, to, insert } = matches.replace(index, this.replacement.peek());
      for (
        let end = text.indexOf("\n", lineStart);
        end >= 0 && end < from;
        end = text.indexOf("\n", lineStart)
      )
        [line, lineStart] = [line + 1, end + 1];
      const lead = text.slice(Math.max(lineStart, from - BEFORE), from);
      const before = from - BEFORE > lineStart ? `…${lead.replace(/^\S*\s/, "")}` : lead.trimStart();
      const after = text.slice(to, to + AFTER).split("\n")[0] as string;
      const matched = text.slice(from, Math.min(to, from + MATCHED));
      return {
        from,
        to,
        line,
        insert,
        before: before.toWellFormed(),
        text: matched,
        after: after.toWellFormed(),
      };
    });
    // A slice would keep the whole text in memory.
    return structuredClone(hits);
  }

  /** Replaces every match in these documents. */
  async replaceIn(paths: string[]) {
    const [query, replacement] = [this.query.peek(), this.replacement.peek()];
    const edit = new EditAcross(this.folder, true);
    const counts = new Map<string, number>();
    const outcome = await edit.apply(paths, (state, path) => {
      const matches = new Matches(state.doc.toString(), query);
      if (!matches.count) return null;
      counts.set(path, matches.count);
      const changes = matches.starts.map((_, index) => matches.replace(index, replacement));
      return {
        changes,
        annotations: [isolateHistory.of("full"), replacesInPlace.of(true)],
        userEvent: "input.replace",
      };
    });
    if (outcome.changed.length) this.lastEdit.value = edit;
    await this.refresh(paths);
    return { edit, outcome, count: outcome.changed.reduce((sum, path) => sum + (counts.get(path) ?? 0), 0) };
  }

  private async look(paths: string[], found: typeof this.found): Promise<void> {
    const { files, records } = this.folder.listing;
    const query = this.query.peek();
    let shownAt = performance.now();
    await aFewAtOnce(paths, async (path) => {
      if (found !== this.found) return;
      const entry = files.get(path);
      const isSearched = entry && (!entry.ignored || records.get(path)?.openedAt);
      const text = isSearched ? await this.folder.textAt(path).catch(() => null) : "";
      const count = text ? new Matches(text, query).count : 0;
      if (text === null && files.has(path)) found.set(path, "unread");
      else if (count) found.set(path, { path, count });
      else found.delete(path);
      if (performance.now() - shownAt < SHOW_MS) return;
      shownAt = performance.now();
      this.show(found);
      await pause();
    });
    this.show(found);
  }

  private show(found: typeof this.found): void {
    if (found !== this.found) return;
    const results = [...found.values()].filter((result) => result !== "unread");
    this.results.value = results.sort((a, b) => compareNames(a.path, b.path));
    this.unread.value = [...found.keys()].filter((path) => found.get(path) === "unread");
  }
}
