// What the writer can do to a folder's files and subfolders.

import { type Moved, moveAndRelink } from "../../links/move";
import type { Folder } from "../../project/folder/folder";
import { folderOf, isDocumentPath, isWithin, pathIn, pathsFor, problemWithPath } from "../../storage/paths";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { pick } from "../common/picker";
import { counted } from "../common/words";
import { isWordPath, openWordFile } from "../word/open";
import { tellProblems } from "./edit-across";
import { type Explorer, explorerOf } from "./explorer";
import { openDocument } from "./open-document";
import { showPicture } from "./picture";
import { compareNames, filesIn, type TreeNode } from "./tree";

/** Limited, since each undo holds the bytes of the files that it would bring back. */
const KEPT_UNDOS = 20;

const endingOf = (name: string) => /\.\w+$/.exec(name)?.[0] ?? "";

/** A file keeps its kind when the writer leaves out its ending. */
function withEndingOf(old: string, name: string): string {
  const hasEnding = isDocumentPath(old) ? isDocumentPath(name) : /\.[a-z]\w*$/i.test(name);
  return hasEnding ? name : name + endingOf(old);
}

export class FileActions {
  private readonly explorer: Explorer;

  constructor(
    private readonly app: App,
    private readonly folder: Folder,
  ) {
    this.explorer = explorerOf(folder);
  }

  async open({ path, name }: TreeNode, { staysInTree = false } = {}): Promise<void> {
    if (isWordPath(path)) return this.openAsMarkdown(path, name);
    if (!isDocumentPath(path)) return showPicture(this.app, this.folder, path, name);
    await openDocument(this.app, this.folder, path);
    if (!staysInTree) returnToText(this.app);
  }

  private async openAsMarkdown(path: string, name: string): Promise<void> {
    const { app, folder } = this;
    const text = `This makes a Markdown document beside it, with its pictures, tracked changes and comments. “${name}” stays as it is.`;
    if (
      !(await app.dialogs.confirm({ title: `Open “${name}” as Markdown?`, text, action: "Open as Markdown" }))
    )
      return;
    const file = await folder.home.read(path);
    if (!file) throw new Error(`“${path}” is no longer in ${folder.name}.`);
    await openWordFile(app, new File([file.bytes], name), { beside: { folder, path } });
  }

  async newDocument(parent: string): Promise<void> {
    const names = pathsFor("Untitled.md");
    let value = names.next().value;
    while (this.explorer.tree.at(pathIn(parent, value))) value = names.next().value;
    const question = { title: `New document in ${this.nameOf(parent)}`, value, action: "Create" };
    await this.withName(question, async (name) => {
      const path = pathIn(parent, withEndingOf(".md", name));
      await this.folder.create(path);
      await this.app.shell.attempt(async () => {
        await this.folder.open(path);
        this.app.shell.showSource();
        returnToText(this.app);
      });
    });
  }

  async newFolder(parent: string): Promise<void> {
    await this.withName({ title: `New subfolder in ${this.nameOf(parent)}`, action: "Create" }, (name) => {
      this.checkFree(pathIn(parent, name));
      this.explorer.addEmptyFolder(pathIn(parent, name));
    });
  }

  async rename(path: string): Promise<void> {
    const { name: value, children } = this.nodeAt(path);
    await this.withName({ title: "Rename", value, action: "Rename" }, (name) =>
      this.move(path, pathIn(folderOf(path), children ? name : withEndingOf(value, name))),
    );
  }

  canMove(node: TreeNode, parent: string): boolean {
    return parent !== folderOf(node.path) && !isWithin(parent, node.path);
  }

  async moveInto(node: TreeNode, parent: string): Promise<void> {
    await this.move(node.path, pathIn(parent, node.name));
  }

  async chooseWhereToMove(node: TreeNode): Promise<void> {
    const paths = [...this.explorer.tree.folders.keys()].filter((path) => this.canMove(node, path));
    const chosen = await pick(this.app.dialogs, {
      title: `Move “${node.name}” to`,
      label: "Subfolder",
      nothing: "There is no such subfolder to move it to.",
      choices: paths.sort(compareNames).map((path) => ({ path, text: path || this.folder.name })),
    });
    if (chosen) await this.moveInto(node, chosen.path);
  }

  async remove(node: TreeNode): Promise<void> {
    const { app, folder, explorer } = this;
    const paths = filesIn(node);
    if (node.children && paths.length) {
      const place = folder.isOnDisk ? "your disk" : "this browser";
      const text = `This deletes its ${counted(paths.length, "file")} from ${place}. For 30 days, File > Recently deleted brings them back.`;
      const question = { title: `Delete “${node.name}”?`, text, action: "Delete", danger: true };
      if (!(await app.dialogs.confirm(question))) return;
    }
    const neighbour = explorer.neighbourOf(node);
    const shown = folder.pathOf(app.project.shown.peek());
    const along = { deletedAt: Date.now(), subfolder: node.children && node.path };
    const undos = new Set<() => Promise<void>>();
    const undo = async () => {
      await attemptAll([...undos], (each) => each().then(() => undos.delete(each)), "brought back");
      explorer.reveal(node.path);
      if (shown && paths.includes(shown)) await folder.open(shown);
    };
    await folder.leave(paths);
    try {
      await attemptAll(paths, async (path) => undos.add(await folder.remove(path, along)), "deleted");
      explorer.removeEmptyFolder(node);
      explorer.selected.value = neighbour;
    } finally {
      const part = undos.size < paths.length ? `${counted(undos.size, "file")} of ` : "";
      if (undos.size) this.offerUndo(`Deleted ${part}“${node.path}”.`, `deleting “${node.name}”`, undo);
    }
  }

  async undo(): Promise<void> {
    await this.explorer.undoable.at(-1)?.run();
  }

  private async move(from: string, to: string): Promise<void> {
    if (from === to) return;
    const moved = await this.relocate(from, to);
    const links = moved.relinked.reduce((sum, each) => sum + each.links, 0);
    const relinked = links ? `, and updated ${counted(links, "link")}` : "";
    const [verb, doing] = folderOf(from) === folderOf(to) ? ["Renamed", "renaming"] : ["Moved", "moving"];
    this.offerUndo(`${verb} “${from}” to “${to}”${relinked}.`, `${doing} “${from}”`, () =>
      this.relocate(to, from, moved),
    );
  }

  private async relocate(from: string, to: string, undoing?: Moved): Promise<Moved> {
    const { explorer } = this;
    const node = this.nodeAt(from);
    this.checkFree(to, node);
    const moved = (path: string) => to + path.slice(from.length);
    const paths = filesIn(node);
    explorer.setExpanded(
      [...explorer.expanded.peek()].filter((path) => isWithin(path, from)).map(moved),
      true,
    );
    const result = await moveAndRelink(
      this.folder,
      paths.map((path): [string, string] => [path, moved(path)]),
      { undoing, subfolder: node.children ? [from, to] : undefined },
    );
    if (!paths.length) explorer.addEmptyFolder(to);
    explorer.removeEmptyFolder(node);
    explorer.reveal(to);
    tellProblems(this.app.shell, result.left);
    return result;
  }

  private nodeAt(path: string): TreeNode {
    const node = this.explorer.tree.at(path);
    if (!node) throw new Error(`“${path}” is no longer in ${this.folder.name}.`);
    return node;
  }

  private nameOf(subfolder: string): string {
    return `“${subfolder || this.folder.name}”`;
  }

  /** Subfolders are never merged. Letter case does not tell names apart, as on many disks. */
  private checkFree(path: string, leaving?: TreeNode): void {
    const siblings = this.explorer.tree.folders.get(folderOf(path))?.children;
    const other = siblings?.find(
      (node) => node !== leaving && node.path.toLowerCase() === path.toLowerCase(),
    );
    const problem = other ? `There is already a “${other.path}”.` : problemWithPath(path);
    if (problem) throw new Error(problem);
    if (leaving && isWithin(path, leaving.path)) throw new Error(`“${leaving.name}” can't go inside itself.`);
  }

  /** Asks again, with the reason, for as long as the name is refused. */
  private async withName(
    question: { title: string; value?: string; action: string },
    use: (name: string) => unknown,
  ): Promise<void> {
    const name = await this.app.dialogs.prompt({ ...question, label: "Name" });
    if (name === null) return;
    try {
      await use(name);
    } catch (error) {
      const again = { ...question, value: name, problem: (error as Error).message };
      await this.withName(again, use);
    }
  }

  private offerUndo(text: string, what: string, undo: () => Promise<unknown>): void {
    const { shell, project } = this.app;
    const { undoable } = this.explorer;
    const entry = {
      title: `Undo ${what}`,
      run: async () => {
        if (project.folders.current.peek() !== this.folder)
          throw new Error(`${this.folder.name} was closed, so that can't be undone.`);
        if (!undoable.includes(entry)) return;
        undoable.splice(undoable.indexOf(entry), 1);
        shell.dismiss((notice) => notice.text === text);
        await undo().catch((error: unknown) => {
          undoable.push(entry);
          throw error;
        });
      },
    };
    if (undoable.push(entry) > KEPT_UNDOS) undoable.shift();
    shell.notify(text, "info", { label: "Undo", run: entry.run });
  }
}

/** Tries every item even if some fail, and then throws one error for all the failures. */
export async function attemptAll<Item>(
  items: Item[],
  action: (item: Item) => unknown,
  done: string,
): Promise<void> {
  const problems: string[] = [];
  for (const item of items) {
    try {
      await action(item);
    } catch (error) {
      problems.push((error as Error).message);
    }
  }
  if (problems.length)
    throw new Error(`${counted(problems.length, "file")} could not be ${done}. ${problems[0]}`);
}
