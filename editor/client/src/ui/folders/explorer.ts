import { computed, signal } from "@preact/signals";
import { memoized } from "../../base/memoized";
import type { Folder } from "../../project/folder/folder";
import { isHidden, isWithin } from "../../storage/paths";
import { foldersAbove, Tree, type TreeNode } from "./tree";

/** What needs the writer in a file, or in all those of a subfolder. */
export interface Attention {
  changes: number;
  comments: number;
  trouble?: string;
}

/** It outlasts the panel, so that what was expanded stays so. */
export const explorerOf = memoized((folder: Folder) => new Explorer(folder));

/** A folder's tree, kept up to date, and the writer's place in it. */
export class Explorer {
  readonly tree = new Tree();
  readonly expanded = signal<ReadonlySet<string>>(new Set());
  /** The path that the keys and the panel's buttons act on. */
  readonly selected = signal("");
  /** The moves and deletions that can be undone, the latest last. */
  readonly undoable: Array<{ title: string; run(): Promise<void> }> = [];
  private readonly shape = signal(0);
  /** Documents whose file is gone, but whose latest text is still in the browser. */
  private stranded = new Set<string>();

  readonly rows = computed(() => {
    this.shape.value;
    return this.tree.rows(this.expanded.value);
  });

  private lastAttention = new Map<string, Attention>();

  /** The same map until a number changes, which most saves leave alone. */
  readonly attention = computed(() => {
    const { listing } = this.folder;
    listing.revision.value;
    const byPath = new Map<string, Attention>();
    for (const path of listing.markedPaths) {
      if (!this.entryOf(path)) continue;
      const [counts, fileTrouble] = [listing.countsAt(path), listing.records.get(path)?.fileTrouble];
      for (const each of [path, ...foldersAbove(path)]) {
        const sum = byPath.get(each) ?? { changes: 0, comments: 0 };
        sum.changes += counts.changes;
        sum.comments += counts.comments;
        sum.trouble ??= fileTrouble;
        byPath.set(each, sum);
      }
    }
    if (JSON.stringify([...byPath]) !== JSON.stringify([...this.lastAttention])) this.lastAttention = byPath;
    return this.lastAttention;
  });

  constructor(readonly folder: Folder) {
    const { files, records, changed, revision } = folder.listing;
    this.update(files.keys());
    changed.add((path) => this.update(path ? [path] : [...this.tree.files.keys(), ...files.keys()]));
    revision.subscribe(() => {
      const before = this.stranded;
      this.stranded = new Set();
      for (const { path, isAheadOfFile, fileTrouble } of records.values())
        if (isAheadOfFile && fileTrouble) this.stranded.add(path);
      this.update([...before, ...this.stranded]);
    });
  }

  setExpanded(paths: Iterable<string>, isExpanded: boolean): void {
    const expanded = new Set(this.expanded.peek());
    for (const path of paths) expanded[isExpanded ? "add" : "delete"](path);
    if (expanded.size !== this.expanded.peek().size) this.expanded.value = expanded;
  }

  reveal(path: string): void {
    this.setExpanded(foldersAbove(path), true);
    this.selected.value = path;
  }

  /** The path of the row that takes a node's place once that is gone. */
  neighbourOf({ path }: TreeNode): string {
    const paths = this.rows.peek().map(({ node }) => node.path);
    const index = paths.indexOf(path);
    return paths.find((other, at) => at > index && !isWithin(other, path)) ?? paths[index - 1] ?? "";
  }

  /** A home has no empty subfolders, so a new one is only in the tree until it gets a file. */
  addEmptyFolder(path: string): void {
    this.tree.folderAt(path);
    this.shape.value++;
    this.reveal(path);
  }

  removeEmptyFolder(node: TreeNode): void {
    if (!node.files) this.tree.remove(node);
    this.shape.value++;
  }

  private entryOf(path: string): { ignored?: boolean } | null {
    return this.folder.listing.files.get(path) ?? (this.stranded.has(path) ? {} : null);
  }

  private update(paths: Iterable<string>): void {
    let hasChanged = false;
    for (const path of paths)
      if (!isHidden(path) && this.tree.setFile(path, this.entryOf(path))) hasChanged = true;
    if (hasChanged) this.shape.value = this.shape.peek() + 1;
  }
}
