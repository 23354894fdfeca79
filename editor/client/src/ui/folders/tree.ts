// A folder's paths as a tree. A subfolder is sorted only when it is looked into, and a new file costs only its own path.

import { folderOf, nameIn } from "../../storage/paths";
import { withoutEnding } from "../../text/file-names";

const collator = new Intl.Collator(undefined, { numeric: true });

/** As people sort: "chapter 2" before "chapter 10". */
export const compareNames = collator.compare;

export interface TreeNode {
  /** Empty for the top. */
  path: string;
  name: string;
  /** Without a file's ending, so that "notes.md" comes before "notes 2.md". */
  stem: string;
  parent: TreeNode | null;
  /** Only a folder has them. */
  children?: TreeNode[];
  isSorted?: boolean;
  /** How many files it is or holds, and how many of those git ignores. */
  files: number;
  ignored: number;
}

export interface Row {
  node: TreeNode;
  /** From 1, as is its place among its siblings. */
  level: number;
  place: number;
}

function compareNodes(a: TreeNode, b: TreeNode): number {
  const byKind = Number(!a.children) - Number(!b.children);
  return byKind || compareNames(a.stem, b.stem) || compareNames(a.name, b.name);
}

/** The subfolders that lead to a path, innermost first. */
export function* foldersAbove(path: string): Generator<string> {
  for (let above = folderOf(path); above; above = folderOf(above)) yield above;
}

export function filesIn(node: TreeNode): string[] {
  return node.children?.flatMap(filesIn) ?? [node.path];
}

export class Tree {
  readonly top: TreeNode = { path: "", name: "", stem: "", parent: null, children: [], files: 0, ignored: 0 };
  /** Separate from `folders`: a subfolder that replaces a file of the same name may be reported before the file's removal. */
  readonly files = new Map<string, TreeNode>();
  readonly folders = new Map([["", this.top]]);

  at(path: string): TreeNode | undefined {
    return this.files.get(path) ?? this.folders.get(path);
  }

  /** Adds, changes or with null removes a file. False if the tree is as it was. */
  setFile(path: string, entry: { ignored?: boolean } | null): boolean {
    const node = this.files.get(path) ?? (entry && this.add(path, this.files));
    if (!node) return false;
    const files = Number(entry !== null) - node.files;
    const ignored = Number(entry?.ignored ?? false) - node.ignored;
    for (let each: TreeNode | null = node; each; each = each.parent) {
      each.files += files;
      each.ignored += ignored;
    }
    if (!entry) this.remove(node);
    return files !== 0 || ignored !== 0;
  }

  /** The subfolder at this path, which is added if need be. */
  folderAt(path: string): TreeNode {
    return this.folders.get(path) ?? Object.assign(this.add(path, this.folders), { children: [] });
  }

  /** A subfolder goes with the last thing in it. */
  remove(node: TreeNode): void {
    const { parent, children, path } = node;
    if (!parent?.children || (children ? this.folders : this.files).get(path) !== node) return;
    if (children?.length) {
      for (const child of [...children]) this.remove(child);
      return;
    }
    (children ? this.folders : this.files).delete(path);
    parent.children.splice(parent.children.indexOf(node), 1);
    if (!parent.children.length) this.remove(parent);
  }

  /** What shows while these subfolders are expanded. */
  rows(expanded: ReadonlySet<string>): Row[] {
    const rows: Row[] = [];
    const list = (folder: TreeNode, level: number) => {
      if (!folder.isSorted) folder.children?.sort(compareNodes);
      folder.isSorted = true;
      folder.children?.forEach((node, index) => {
        rows.push({ node, level, place: index + 1 });
        if (node.children && expanded.has(node.path)) list(node, level + 1);
      });
    };
    list(this.top, 1);
    return rows;
  }

  private add(path: string, kind: Map<string, TreeNode>): TreeNode {
    const [name, parent] = [nameIn(path), this.folderAt(folderOf(path))];
    const stem = kind === this.files ? withoutEnding(name) : name;
    const node = { path, name, stem, parent, files: 0, ignored: 0 };
    kind.set(path, node);
    parent.children?.push(node);
    parent.isSorted = false;
    return node;
  }
}
