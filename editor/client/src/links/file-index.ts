import type { Listing } from "../project/folder/listing";
import { folderOf, nameIn } from "../storage/paths";

/** Links ignore letter case, and macOS spells accents in file names its own way. */
export const folded = (path: string) => path.normalize().toLowerCase();

const NONE: ReadonlySet<string> = new Set();

/** An index of a project's paths by file name, so that resolving a link takes no longer in a large project. */
export class FileIndex {
  /** Goes up whenever a file comes or goes. */
  version = 0;
  /** Every path, with its folded form. */
  readonly foldedPaths = new Map<string, string>();
  private readonly byName = new Map<string, Set<string>>();
  /** How many files each folder holds, at any depth. */
  private readonly folders = new Map<string, number>();

  constructor(paths: Iterable<string> = []) {
    for (const path of paths) this.set(path, true);
  }

  get paths(): string[] {
    return [...this.foldedPaths.keys()];
  }

  /** The files that have the name at the end of this path. */
  withSameName(path: string): ReadonlySet<string> {
    return this.byName.get(folded(nameIn(path))) ?? NONE;
  }

  has(path: string): boolean {
    return this.foldedPaths.has(path);
  }

  hasFolder(path: string): boolean {
    return !path || this.folders.has(path);
  }

  set(path: string, exists: boolean): void {
    if (this.has(path) === exists) return;
    this.version++;
    const key = folded(path);
    if (exists) this.foldedPaths.set(path, key);
    else this.foldedPaths.delete(path);
    const name = nameIn(key);
    const paths = this.byName.get(name) ?? new Set();
    if (exists) this.byName.set(name, paths.add(path));
    else if (paths.delete(path) && !paths.size) this.byName.delete(name);
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      const count = (this.folders.get(folder) ?? 0) + (exists ? 1 : -1);
      if (count) this.folders.set(folder, count);
      else this.folders.delete(folder);
    }
  }
}

const indexes = new WeakMap<Listing, FileIndex>();

/** The index of a folder's files, which keeps itself up to date. */
export function indexOf(listing: Listing): FileIndex {
  const known = indexes.get(listing);
  if (known) return known;
  const index = new FileIndex(listing.files.keys());
  listing.changed.add((changed) => {
    for (const path of changed ? [changed] : [...index.paths, ...listing.files.keys()])
      index.set(path, listing.files.has(path));
  });
  indexes.set(listing, index);
  return index;
}
