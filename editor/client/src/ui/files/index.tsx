import { showWordReports } from "../word/open-report";
import "./files.css";
import { folderOf } from "../../storage/paths";
import type { App } from "../app";
import { acceptDrops, fileChooser } from "./open";
import { installFileSaver, save, saveAs } from "./save";
import { showTrouble } from "./trouble";
import { offerUnreadable } from "./unreadable";
import { guardStorage, rename } from "./whereabouts";

export async function newDocument({ project, shell, view }: App): Promise<void> {
  await project.create();
  shell.showSource();
  view.focus();
}

/** Goes beside the folder's document that is in view, or into the folder whose files are showing. */
async function newDocumentHere(app: App): Promise<void> {
  const { project, shell } = app;
  const folder = project.folders.current.peek();
  const path = folder?.pathOf(project.shown.peek());
  if (!folder || !(path || shell.openPanel.peek() === "files")) return newDocument(app);
  const { FileActions } = await import("../folders/file-actions");
  await new FileActions(app, folder).newDocument(folderOf(path ?? ""));
}

export function install(app: App): void {
  installFileSaver(app);
  const onShown = (action: typeof save) => () => app.project.withShown((session) => action(app, session));
  app.shell.commands.push(
    // Browsers keep Mod-n for themselves.
    { menu: "file", title: "New", keys: "Mod-Alt-n", run: () => newDocumentHere(app) },
    { menu: "file", title: "Open…", keys: "Mod-o", run: fileChooser(app) },
    { menu: "file", group: "save", title: "Save", keys: "Mod-s", run: onShown(save) },
    { menu: "file", group: "save", title: "Save as…", keys: "Mod-Shift-s", run: onShown(saveAs) },
    {
      menu: "file",
      group: "save",
      title: "Rename…",
      run: () => rename(app, app.project.shown.peek().record.peek()),
    },
  );
  acceptDrops(app);
  guardStorage(app);
  showTrouble(app);
  showWordReports(app);
  offerUnreadable(app);
}
