import type { Workspace } from "../../workspace/workspace";
import type { App } from "../app";
import { download } from "../common/download";
import { changeOnDisk, loadFromDisk, whichVersion } from "./disk";
import { DETACHED_FILE, FILE_TYPES, fileHome, fileHomeOf, hasFilePickers } from "./homes";

async function write(workspace: Workspace, handle: FileSystemFileHandle, documentId: string): Promise<void> {
  const { id, bytes, savedHash } = workspace.file();
  if (id !== documentId) throw new Error("Another document was opened meanwhile, so nothing was saved.");
  try {
    // The browser writes a copy and swaps it in at `close`, so a failure leaves the file as it was.
    const stream = await handle.createWritable();
    await stream.write(bytes);
    await stream.close();
  } catch (error) {
    throw new Error(`“${handle.name}” could not be written. ${(error as Error).message}`);
  }
  await workspace.update({ home: fileHome(handle, await handle.getFile()), savedHash }, id);
}

async function saveByDownload({ workspace }: App): Promise<void> {
  const { id, name, bytes, savedHash } = workspace.file();
  download(name, bytes);
  // If storage has failed the writer knows already, and their file is safe.
  await workspace.update({ home: DETACHED_FILE, savedHash }, id).catch(() => {});
}

export async function saveAs(app: App): Promise<void> {
  const { workspace, dialogs } = app;
  const { id, name } = workspace.document.peek();
  if (hasFilePickers()) {
    const handle = await showSaveFilePicker({ suggestedName: name, types: FILE_TYPES });
    await write(workspace, handle, id);
    return workspace.update({ name: handle.name }, id);
  }
  const chosen = await dialogs.prompt({
    title: "Save as",
    label: "File name",
    value: name,
    action: "Download",
  });
  if (!chosen || workspace.document.peek().id !== id) return;
  workspace.update({ name: withExtension(chosen) }).catch(() => {});
  await saveByDownload(app);
}

export function withExtension(name: string): string {
  return /\.[a-z]\w{0,7}$/i.test(name) ? name : `${name}.md`;
}

export async function saveInPlace(app: App): Promise<void> {
  const record = app.workspace.document.peek();
  const handle = fileHomeOf(record)?.handle as FileSystemFileHandle;
  if ((await handle.requestPermission({ mode: "readwrite" })) !== "granted") {
    throw new Error(`The browser was not allowed to write “${handle.name}”. Use Save as.`);
  }
  const change = await changeOnDisk(app.workspace, record);
  if (change === "gone") return saveAs(app);
  const choice = change ? await whichVersion(app, change) : "mine";
  if (choice === "mine") await write(app.workspace, handle, record.id);
  else if (change && choice === "theirs") await loadFromDisk(app, change);
}

export function save(app: App): Promise<void> {
  const saver = app.savers.get(app.workspace.document.peek().home?.kind ?? "");
  if (saver) return saver();
  return hasFilePickers() ? saveAs(app) : saveByDownload(app);
}
