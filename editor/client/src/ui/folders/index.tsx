// The ways around a folder. Their code loads when they are first used.
import { FolderTree, Search } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Folder } from "../../project/folder/folder";
import type { App } from "../app";
import { lazy } from "../common/lazy";
import { isNarrow } from "../shell";

const FilesPanel = lazy(async () => (await import("./files-panel")).FilesPanel);
const SearchPanel = lazy(async () => (await import("./search-panel")).SearchPanel);

export function install(app: App): void {
  const { shell, project } = app;
  const { current } = project.folders;
  const enabled = () => current.value !== null;
  const inFolder = (Body: ComponentType<{ app: App; folder: Folder }>) => () =>
    current.value && <Body key={current.value.id} app={app} folder={current.value} />;
  shell.panels.push(
    {
      id: "files",
      title: "Files",
      heading: () => current.value?.name,
      keys: "Mod-Shift-e",
      Icon: FolderTree,
      Body: inFolder(FilesPanel),
      enabled,
    },
    { id: "search", title: "Search", Icon: Search, Body: inFolder(SearchPanel), enabled },
  );
  /** What is typed while a field's code loads must not land in the text. */
  const toField = (show: () => Promise<void>) => () => {
    app.view.contentDOM.blur();
    return show();
  };
  shell.commands.push(
    {
      menu: "file",
      title: "Go to document…",
      keys: "Mod-Shift-o",
      run: toField(async () => (await import("./quick-open")).quickOpen(app)),
    },
    {
      menu: "file",
      group: "folder-extras",
      title: "Recently deleted…",
      enabled,
      run: async () => (await import("./recently-deleted")).showDeleted(app, current.peek() as Folder),
    },
    {
      menu: "edit",
      group: "find",
      title: "Find in folder…",
      keys: "Mod-Shift-f",
      enabled,
      run: toField(async () => (await import("./search-panel")).findInFolder(app, current.peek() as Folder)),
    },
  );
  current.subscribe((folder) => {
    // On a phone it would cover the text at every reload.
    if (folder && (project.shown.peek() || !isNarrow.peek())) shell.openPanel.value = "files";
    else if (shell.panels.find(({ id }) => id === shell.openPanel.peek())?.enabled)
      shell.openPanel.value = null;
  });
}
