import type { Move } from "../project/folder/folder";
import { folderOf, isDocumentPath, nameIn } from "../storage/paths";
import { withoutEnding } from "../text/file-names";
import { FileIndex } from "./file-index";
import { type Link, linksIn } from "./find";
import { FRONT_PAGES, resolve, type Target } from "./resolve";
import { escapePath, pathTo } from "./write";

/**
 * How a document's links were spelled before a move, keyed by their new spelling and in document order. Undo needs
 * this to restore the same bytes, since several spellings lead to one file: `[[aliases]]` also finds "Aliases.md".
 */
export type Spellings = Map<string, Array<Pick<Link, "written" | "path"> & { wasBroken: boolean }>>;

export interface Relinking {
  changes: Array<{ from: number; to: number; insert: string }>;
  /** The files that a link can no longer name. */
  unlinkable: string[];
  /** For undoing the move. */
  spellings: Spellings;
}

const longest = (words: string[] | null) => words?.sort((a, b) => b.length - a.length)[0];

/**
 * Words of which any link to this file name contains at least one, however it is escaped. An empty one matches any
 * text.
 */
function searchWordsFor(name: string): string[] {
  const stem = isDocumentPath(name) ? withoutEnding(name) : name;
  const word = longest(stem.match(/[a-z\d]{3,}/gi)) ?? longest(stem.match(/[\p{L}\p{M}\p{N}]+/gu)) ?? "";
  return [word.normalize(), word.normalize("NFD")].flatMap((form) => [form, encodeURIComponent(form)]);
}

/** A project before and after some of its files move, and what that means for links. */
export class MovePlan {
  private readonly after: FileIndex;
  private readonly files: Map<string, string>;
  /** The folders that move whole, with their new paths. */
  private readonly folders = new Map<string, string>();

  constructor(
    private readonly before: FileIndex,
    moves: Move[],
  ) {
    this.files = new Map(moves);
    this.after = new FileIndex(before.paths.map((path) => this.placeOf(path)));
    for (let [from, to] of moves)
      while (nameIn(from) === nameIn(to) && folderOf(from) && !this.after.hasFolder(folderOf(from))) {
        [from, to] = [folderOf(from), folderOf(to)];
        this.folders.set(from, to);
      }
  }

  /** Where a file or folder ends up. */
  placeOf(path: string): string {
    return this.files.get(path) ?? this.folders.get(path) ?? path;
  }

  /** A document that doesn't move itself needs new links only if it contains one of these words. */
  get searchWords(): Set<string> {
    const names = [...this.files].flatMap(([from, to]) => {
      const isCarried = this.folders.has(folderOf(from)) && nameIn(from) === nameIn(to);
      // A link such as "../" leads to a front page without naming anything.
      if (!isCarried && FRONT_PAGES.includes(`/${nameIn(from)}`)) return [""];
      return isCarried && this.before.withSameName(from).size === 1 ? [] : [nameIn(from), nameIn(to)];
    });
    return new Set(
      [...names, ...[...this.folders].flat().filter(Boolean).map(nameIn)].flatMap(searchWordsFor),
    );
  }

  /**
   * The changes that keep a document's links pointing at the same files. `document` is its path before the move.
   * Broken links are left alone. `earlier` comes from the move that this one undoes.
   */
  relink(text: string, document: string, earlier?: Spellings): Relinking {
    const relinking: Relinking = { changes: [], unlinkable: [], spellings: new Map() };
    const place = this.placeOf(document);
    const restorable = new Map([...(earlier ?? [])].map(([key, each]) => [key, each.values()]));
    const touched = new Set<string>();
    for (const link of linksIn(text)) {
      if (!link.path) continue;
      const { written, writtenAt, path, syntax } = link;
      const target = resolve(link, document, this.before);
      const wanted = target && this.placeOf(target.path);
      const leadsTo = (path: string) => resolve({ ...link, path }, place, this.after)?.path;
      const old = restorable.get(`${syntax} ${written}`)?.next().value;
      const isRestored = old && (old.wasBroken || leadsTo(old.path) === wanted);
      const insert = isRestored ? old.written : target ? this.rewritten(link, target, place) : written;
      if (!insert) relinking.unlinkable.push(wanted as string);
      else if (insert !== written)
        relinking.changes.push({ from: writtenAt, to: writtenAt + written.length, insert });

      const key = `${syntax} ${insert || written}`;
      if (!relinking.spellings.has(key)) relinking.spellings.set(key, []);
      relinking.spellings.get(key)?.push({ written, path, wasBroken: !target });
      // A broken link that the move mends must not follow the file back.
      if (insert !== written || (!target && leadsTo(path))) touched.add(key);
    }
    for (const key of relinking.spellings.keys()) if (!touched.has(key)) relinking.spellings.delete(key);
    return relinking;
  }

  /** The link's address once its document is at `place`. Null if that kind of link can't name the file. */
  private rewritten(link: Link, target: Target, place: string): string | null {
    const wanted = this.placeOf(target.path);
    const now = resolve(link, place, this.after);
    // A Markdown link that gave a path must go on giving one. We would find the file by its name alone, but other
    // programs wouldn't.
    if (now?.path === wanted && (link.isWiki || now.base === target.base)) return link.written;
    const path = pathTo(wanted, place, { ...target, path: link.path, isWiki: link.isWiki }, this.after);
    return path && escapePath(path, link.syntax, link.written);
  }
}
