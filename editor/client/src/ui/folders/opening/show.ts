import type { Folder } from "../../../project/folder/folder";
import type { FolderRecord } from "../../../storage/database";
import type { App } from "../../app";

export async function showFolder(app: App, record: Omit<FolderRecord, "openedAt">): Promise<void> {
  const folder = await app.project.folders.open(record);
  app.shell.notify(`Opened “${record.name}”. Your agents can read and edit its documents.`);
  app.view.focus();
  void app.shell.attempt(() => offerFirstDocument(app, folder));
}

/** Otherwise the writer's first words would go into a document that is only in the browser. */
async function offerFirstDocument(app: App, folder: Folder): Promise<void> {
  const { listing } = folder;
  await listing.ready;
  if (listing.files.size || listing.failure.peek()) return;
  const { FileActions } = await import("../file-actions");
  await new FileActions(app, folder).newDocument("");
}
