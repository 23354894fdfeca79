import { noteSaved, type Outgoing } from "../../project/saved-file";
import type { DocumentSession } from "../../project/session";
import type { SaveTarget } from "../../storage/database";
import { LOOSE } from "../../storage/paths";
import { withExtension } from "../../text/file-names";
import type { App } from "../app";
import { download } from "../common/download";
import { choose } from "./choice";
import { documentsOf, saveInPlace, saveToFile, writeFile } from "./disk";
import { inTurn, outgoingOf, takeName } from "./saving";
import { detachedFile, FILE_TYPES, hasFilePickers, isOnThisComputer, placeOf } from "./targets";

async function saveByDownload(session: DocumentSession, outgoing: Outgoing): Promise<void> {
  download(outgoing.name, outgoing.bytes);
  await noteSaved(session, detachedFile(outgoing.name), outgoing);
}

/** Whether Save as is to make only a copy, which leaves the document linked as it is. Null if cancelled. */
async function wantsCopy({ dialogs }: App, session: DocumentSession): Promise<boolean | null> {
  const { name, savedTo, project } = session.record.peek();
  if (project !== LOOSE) return true;
  if (!savedTo || isOnThisComputer(savedTo) || savedTo.trouble === "gone") return false;
  const choice = await choose(dialogs, {
    title: `Keep saving to ${savedTo.label}?`,
    text: `Save writes “${name}” to ${savedTo.label}. It can go on doing so, while you save a copy on this computer.`,
    answers: { move: `Stop saving to ${savedTo.label}`, copy: "Save a copy" },
  });
  return choice && choice === "copy";
}

async function pickFile({ project }: App, suggestedName: string): Promise<FileSystemFileHandle> {
  const handle = await showSaveFilePicker({ suggestedName, types: FILE_TYPES });
  // The writer has agreed to replace that file, so it is no longer the copy of any document.
  const replaced = await documentsOf(project, handle).catch(() => []);
  for (const { id } of replaced) await project.update(id, { savedTo: null, savedHash: "" }).catch(() => {});
  return handle;
}

async function askForName({ dialogs }: App, value: string): Promise<string | null> {
  const chosen = await dialogs.prompt({ title: "Save as", label: "File name", value, action: "Download" });
  return chosen && withExtension(chosen);
}

export async function saveAs(app: App, session: DocumentSession): Promise<void> {
  const isCopy = await wantsCopy(app, session);
  // The browser empties the file as it is picked, so every question comes first.
  const file = isCopy === null ? null : await outgoingOf(app, session);
  if (!file) return;
  const handle = hasFilePickers() ? await pickFile(app, file.name) : null;
  const name = handle?.name ?? (await askForName(app, file.name));
  if (!name) return;
  if (isCopy) {
    await (handle ? writeFile(handle, file.bytes) : download(name, file.bytes));
    return app.shell.notify(`Saved a copy as “${name}”.`);
  }
  const outgoing = { ...file, name };
  await inTurn(session, async () => {
    await (handle ? saveToFile(session, handle, outgoing) : saveByDownload(session, outgoing));
    await takeName(app, session, name);
  });
}

/** Renaming a document leaves its file's name, so the next Save asks which file is meant. */
async function whichFile({ dialogs }: App, session: DocumentSession, savedTo: SaveTarget) {
  const { name } = session.record.peek();
  if (savedTo.documentName === name || savedTo.name === name || savedTo.trouble === "gone") return "same";
  const choice = await choose(dialogs, {
    title: `Which file should “${name}” go to?`,
    text: `You renamed the document, but it is still linked to ${placeOf(savedTo, name)}.`,
    answers: { same: "Keep saving to that file", new: "Save as a new file…" },
  });
  if (choice === "same") {
    await inTurn(session, async () => {
      const present = session.record.peek().savedTo;
      if (present) await session.updateQuietly({ savedTo: { ...present, documentName: name } });
    });
  }
  return choice;
}

export async function save(app: App, session: DocumentSession): Promise<void> {
  const { savedTo, project } = session.record.peek();
  const saver = savedTo && app.savers.get(savedTo.kind);
  if (saver) {
    const choice = await whichFile(app, session, savedTo);
    if (choice) await (choice === "same" ? saver.save(session) : saver.saveAs(session));
  } else if (hasFilePickers() || project !== LOOSE) await saveAs(app, session);
  else {
    const outgoing = await outgoingOf(app, session);
    if (outgoing) await saveByDownload(session, outgoing);
  }
}

export function installFileSaver(app: App): void {
  app.savers.set("file", {
    async save(session) {
      const isThere = await inTurn(session, async () =>
        session.record.peek().savedTo?.kind === "file" ? saveInPlace(app, session) : null,
      );
      // Null means that Save as gave the document another target while this waited for its turn.
      if (!isThere) await (isThere === null ? save : saveAs)(app, session);
    },
    saveAs: (session) => saveAs(app, session),
  });
}
