// The ways in and out of a folder. All but the commands themselves loads on demand.

import type { PickedHome } from "../../../storage/picked/home";
import type { App } from "../../app";
import { chooseFiles } from "../../common/choose-files";
import { lazy } from "../../common/lazy";

const PermissionBanner = lazy(async () => (await import("./picked")).PermissionBanner);

/** Whether the open folder is one that the browser must ask the writer about again. Reads signals. */
export function awaitsPermission({ project }: App): boolean {
  const folder = project.folders.current.value;
  return folder?.record.kind === "picked" && !(folder.home as PickedHome).isAllowed.value;
}

async function openFolder(app: App): Promise<void> {
  if (typeof window.showDirectoryPicker === "function") {
    const handle = await showDirectoryPicker({ mode: "readwrite" });
    return (await import("./picked")).openPicked(app, handle);
  }
  const files = await chooseFiles({ webkitdirectory: true });
  if (files) await (await import("./import")).importChosen(app, files);
}

export async function openZip(app: App, file: File): Promise<void> {
  await (await import("./import")).importZip(app, file);
}

/** Without a handle the browser lets the page only read it. */
export async function openDropped(app: App, entry: FileSystemEntry, handle?: FileSystemHandle | null) {
  if (handle) await (await import("./picked")).openPicked(app, handle as FileSystemDirectoryHandle);
  else await (await import("./import")).importDropped(app, entry);
}

export function install(app: App): void {
  const { shell } = app;
  const { folders } = app.project;
  folders.kinds.set("picked", async (record) => (await import("./picked")).homeOf(app, record));
  const inFile = { menu: "file", group: "folder" } as const;
  shell.commands.push(
    { ...inFile, title: "Open folder…", run: () => openFolder(app) },
    { ...inFile, title: "Recent folders…", run: async () => (await import("./recent")).showRecent(app) },
    {
      ...inFile,
      title: "Import a zip…",
      async run() {
        const [file] = (await chooseFiles({ accept: ".zip" })) ?? [];
        if (file) await openZip(app, file);
      },
    },
    { ...inFile, title: "Close folder", enabled: () => !!folders.current.value, run: () => folders.close() },
    {
      menu: "export",
      group: "folder",
      title: "Export folder as zip",
      enabled: () => folders.current.value?.isOnDisk === false,
      listed: () => !folders.current.value?.isOnDisk,
      async run() {
        const { documents, sessions } = app.project;
        const folder = folders.current.peek();
        await (await import("../../panels/export-all")).exportAll(documents, sessions, folder);
      },
    },
  );
  shell.slots.banner.push(() => (awaitsPermission(app) ? <PermissionBanner app={app} /> : null));
}
