import { useComputed } from "@preact/signals";
import { Check, CircleDashed, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { DocumentSession } from "../../project/session";
import type { DocumentRecord } from "../../storage/database";
import { withExtension } from "../../text/file-names";
import type { App } from "../app";
import { download } from "../common/download";
import { writes } from "./saving";
import { placeOf } from "./targets";

/** Where a document's text is kept, in a few words. */
function whereabouts({ name, savedTo, fileTrouble }: DocumentRecord, unsaved: boolean): string {
  if (savedTo?.kind === "folder")
    return fileTrouble ? "Not saved to its file" : `${unsaved ? "Saving to" : "Saved in"} ${savedTo.label}`;
  if (!savedTo || savedTo.trouble === "gone") return "Only in this browser";
  if (savedTo.trouble) return "Differs from its file";
  return unsaved ? "Changes only in this browser" : `Also in ${placeOf(savedTo, name)}`;
}

function iconOf({ savedTo, fileTrouble }: DocumentRecord, unsaved: boolean): LucideIcon {
  if (savedTo?.kind === "folder" ? fileTrouble : savedTo?.trouble) return TriangleAlert;
  return unsaved ? CircleDashed : Check;
}

export async function rename(app: App, { id, name, path, project: owner }: DocumentRecord): Promise<void> {
  const { dialogs, project } = app;
  const folder = project.folders.current.peek();
  if (folder?.id === owner) {
    const { FileActions } = await import("../folders/file-actions");
    return new FileActions(app, folder).rename(path);
  }
  const chosen = await dialogs.prompt({ title: "Rename", label: "Name", value: name, action: "Rename" });
  if (chosen) await project.rename(id, withExtension(chosen));
}

async function explain(app: App, session: DocumentSession): Promise<void> {
  const { showWhereKept } = await import("./where-kept");
  const summary = () => whereabouts(session.record.peek(), session.unsaved.value);
  await showWhereKept(app, session, summary, () => rename(app, session.record.peek()));
}

export function DocumentTitle({ app }: { app: App }) {
  const { project, shell } = app;
  const record = project.shown.value.record.value;
  const write = writes.value.find(({ session }) => session === project.shown.value);
  // A document with no file needs no hash for each keystroke.
  const unsaved = useComputed(
    () => !project.shown.value.record.value.savedTo || project.shown.value.unsaved.value,
  ).value;
  const failed = project.storageFailure.value !== null;
  const Icon = failed ? TriangleAlert : write ? LoaderCircle : iconOf(record, unsaved);
  return (
    <div class="document-title">
      <h1 dir="auto" title={record.path}>
        {record.name}
      </h1>
      <button
        type="button"
        class={`status-item ${failed ? "failed" : ""}`}
        onClick={() => shell.attempt(() => project.withShown((session) => explain(app, session)))}
      >
        <Icon size={13} />
        <span>
          {failed ? "Not being stored" : write ? `Saving to ${write.label}…` : whereabouts(record, unsaved)}
        </span>
      </button>
    </div>
  );
}

export function guardStorage(app: App): void {
  const { project, shell } = app;
  // Some browsers put the question to the writer, so it waits until there is something to keep.
  const stop = project.changed.add(({ docChanged }) => {
    if (!docChanged) return;
    stop();
    void navigator.storage.persist();
  });

  addEventListener("beforeunload", (event) => {
    const isUnstored = project.storageFailure.peek() !== null && project.shown.peek().unsaved.peek();
    if (isUnstored || writes.peek().length) event.preventDefault();
  });

  shell.slots.banner.push(() =>
    project.storageFailure.value === null ? null : (
      <div class="banner error" role="alert">
        <TriangleAlert size={16} />
        <p>
          <strong>Your changes are not being stored, and will be lost if this tab closes.</strong> The cause:{" "}
          {project.storageFailure.value}
        </p>
        <button type="button" class="button small" onClick={() => shell.attempt(() => downloadCopy(app))}>
          Download a copy
        </button>
      </div>
    ),
  );
}

async function downloadCopy({ project, shell }: App): Promise<void> {
  const { name, bytes, unfit } = await project.shown.peek().file();
  download(name, bytes);
  if (unfit) shell.notify(`The copy is in UTF-8, since the document's encoding cannot hold “${unfit}”.`);
}
