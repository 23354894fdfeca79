import "./folders.css";
import { useSignal } from "@preact/signals";
import { ChevronsDownUp, FilePlus, FileSearch, FolderPlus } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Folder } from "../../project/folder/folder";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { Menu, type MenuItem } from "../frame/menu";
import { MenuButton } from "../frame/menu-button";
import { explorerOf } from "./explorer";
import { FileActions } from "./file-actions";
import { FileTree, folderAt } from "./file-tree";
import { quickOpen } from "./quick-open";
import { showDeleted } from "./recently-deleted";
import type { TreeNode } from "./tree";

function menuOf(app: App, folder: Folder, actions: FileActions, node: TreeNode): MenuItem[][] {
  const latest = explorerOf(folder).undoable.at(-1);
  return [
    [
      { title: "New document…", run: () => actions.newDocument(folderAt(node)) },
      { title: "New subfolder…", run: () => actions.newFolder(folderAt(node)) },
    ],
    node.parent
      ? [
          { title: "Rename…", keys: "F2", run: () => actions.rename(node.path) },
          { title: "Move to…", run: () => actions.chooseWhereToMove(node) },
          { title: "Delete", keys: "Del", run: () => actions.remove(node) },
        ]
      : [{ title: "Close folder", run: () => app.project.folders.close() }],
    [
      ...(latest ? [{ ...latest, keys: "Mod-z" }] : []),
      { title: "Recently deleted…", run: () => showDeleted(app, folder) },
    ],
  ];
}

export function FilesPanel({ app, folder }: { app: App; folder: Folder }) {
  const { shell } = app;
  const explorer = explorerOf(folder);
  const actions = useMemo(() => new FileActions(app, folder), [folder]);
  const menu = useSignal<{ node: TreeNode; at: { x: number; y: number } } | null>(null);
  const isListed = useSignal(false);
  useLayoutEffect(() => void folder.listing.ready.then(() => (isListed.value = true)), [folder]);
  const selected = () => explorer.tree.at(explorer.selected.peek()) ?? explorer.tree.top;
  const failure = folder.listing.failure.value;
  const isEmpty = !explorer.rows.value.length;

  function showMenu(node: TreeNode, at: { x: number; y: number }): void {
    explorer.selected.value = node.path;
    menu.value = { node, at };
  }

  const focusTree = () => document.querySelector<HTMLElement>(".file-tree, .files-panel button")?.focus();

  function closeMenu(refocus: boolean): void {
    menu.value = null;
    if (refocus) focusTree();
  }

  const tool = (Icon: typeof FileSearch, label: string, action: () => unknown) => (
    <IconButton Icon={Icon} label={label} onClick={() => shell.attempt(action)} />
  );
  return (
    <div class="files-panel">
      <div class="panel-tools">
        {tool(FilePlus, "New document", () => actions.newDocument(folderAt(selected())))}
        {tool(FolderPlus, "New subfolder", () => actions.newFolder(folderAt(selected())))}
        {tool(FileSearch, "Go to document", () => quickOpen(app))}
        {tool(ChevronsDownUp, "Collapse all", () => {
          explorer.expanded.value = new Set();
          explorer.selected.value = "";
        })}
        <MenuButton
          shell={shell}
          label="More actions"
          items={() => menuOf(app, folder, actions, selected())}
          refocus={focusTree}
        />
      </div>
      {failure && (
        <p class="folder-failure" role="status">
          <strong>This folder can't be read{isEmpty ? "" : ", so this list may be out of date"}.</strong>{" "}
          {failure}
        </p>
      )}
      {!isEmpty && <FileTree app={app} explorer={explorer} actions={actions} showMenu={showMenu} />}
      {isEmpty && !failure && (
        <p class="empty">
          {isListed.value ? "This folder has no files yet. New document adds one." : "Reading the folder…"}
        </p>
      )}
      <p class="folder-reach">Connected agents can read and edit this folder's documents.</p>
      {menu.value && (
        <Menu
          shell={shell}
          label={menu.value.node.name || folder.name}
          groups={menuOf(app, folder, actions, menu.value.node)}
          at={menu.value.at}
          close={closeMenu}
        />
      )}
    </div>
  );
}
