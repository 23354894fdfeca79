import type { App } from "../app";
import { openDropped, openZip } from "../folders/opening";
import { addPictures, isPicture } from "../links/add-pictures";
import { isWordPath, openWordFile } from "../word/open";
import { decodeFile } from "./decode-file";
import { documentsOf } from "./disk";
import { detachedFile, FILE_TYPES, type FileTarget, fileTarget, hasFilePickers } from "./targets";
import { lookAtFile } from "./trouble";

/** A file that the writer chose. Reading it can take long, as on a network drive. */
interface Chosen {
  name: string;
  read(): Promise<{ file: File; handle?: FileSystemFileHandle }>;
  /** Set if it is a folder. */
  folder?: { entry: FileSystemEntry; handle?: Promise<FileSystemHandle | null> };
}

class Interrupted extends Error {}

/** A file that is already a document here goes back to that one, with its history and comments. */
async function openFile(app: App, chosen: Chosen, allowed: () => void): Promise<void> {
  const { project, dialogs } = app;
  if (chosen.folder) return openDropped(app, chosen.folder.entry, await chosen.folder.handle);
  const { file, handle } = await chosen.read();
  if (/\.zip$/i.test(file.name)) return openZip(app, file);
  if (isWordPath(file.name)) return openWordFile(app, file);
  const [known] = handle ? await documentsOf(project, handle) : [];
  if (known) {
    const session = await project.open(known.id, { allowed });
    // Only the new handle is sure to have permission.
    const savedTo = { ...(session.record.peek().savedTo as FileTarget), handle };
    await session.update({ savedTo });
    void lookAtFile(session);
  } else {
    const decoded = await decodeFile(dialogs, file.name, file, { allowed });
    if (!decoded) return;
    const savedTo = handle ? fileTarget(handle, file) : detachedFile(file.name);
    await project.create({ ...decoded, name: file.name, savedTo }, allowed);
  }
  app.view.focus();
}

/** Stops if the writer goes back to typing, whose next keys would land in the wrong document. */
async function openFiles(app: App, files: Chosen[]): Promise<void> {
  const { project, shell } = app;
  const began = Date.now();
  const allowed = () => {
    if (project.activity.hasTypedSince(began)) throw new Interrupted();
  };
  const waiting: Chosen[] = [];
  for (const chosen of files) {
    await shell.attempt(() =>
      openFile(app, chosen, allowed).catch((error: unknown) => {
        if (!(error instanceof Interrupted)) throw error;
        waiting.push(chosen);
      }),
    );
  }
  if (!waiting.length) return;
  const names = new Intl.ListFormat("en").format(waiting.map(({ name }) => `“${name}”`));
  shell.notify(`You were typing, so ${names} did not open.`, "info", {
    label: "Open now",
    run: () => openFiles(app, waiting),
  });
}

/** Gives the function that asks the writer for a file. */
export function fileChooser(app: App): () => Promise<void> {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  document.body.prepend(input);
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) void openFiles(app, [{ name: file.name, read: async () => ({ file }) }]);
  };
  return async () => {
    if (!hasFilePickers()) return input.click();
    const accept: FilePickerAcceptType["accept"] = {
      ...FILE_TYPES[0]?.accept,
      "application/zip": [".zip", ".docx"],
    };
    const [handle] = await showOpenFilePicker({ types: [{ description: "Markdown, Word or zip", accept }] });
    await openFiles(app, [
      { name: handle.name, read: async () => ({ file: await handle.getFile(), handle }) },
    ]);
  };
}

/** An item can be read only during the event. */
function chosenByDrop(item: DataTransferItem): Chosen[] {
  const file = item.getAsFile();
  if (!file) return [];
  const entry = item.webkitGetAsEntry();
  const handle = item.getAsFileSystemHandle?.().catch(() => null);
  const read = async () => {
    return { file, handle: ((await handle) ?? undefined) as FileSystemFileHandle | undefined };
  };
  return [{ name: file.name, read, folder: entry?.isDirectory ? { entry, handle } : undefined }];
}

/**
 * Files dropped anywhere on the page open as documents, and a folder or zip as a project. Pictures go into the
 * document in view. Dragged text is left to the editor.
 */
export function acceptDrops(app: App): void {
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const arePictures = items.length > 0 && items.every(isPicture);
    const isOverText = app.view.dom.contains(event.target as Node);
    // Left to itself, the browser shows where in the text they would land.
    if (event.type === "drop" || !arePictures || !app.view.contentDOM.contains(event.target as Node))
      event.preventDefault();
    event.stopPropagation();
    const hasLeft = event.type === "drop" || (event.type === "dragleave" && !event.relatedTarget);
    document.body.classList.toggle("dropping", !hasLeft && !arePictures);
    if (event.type !== "drop") return;
    const pictures = items.filter(isPicture).flatMap((item) => item.getAsFile() ?? []);
    const others = items.filter((item) => !isPicture(item)).flatMap(chosenByDrop);
    if (arePictures)
      addPictures(
        app,
        pictures,
        isOverText ? app.view.posAtCoords(event, false) : app.view.state.selection.main.to,
      );
    else if (pictures.length)
      app.shell.notify("The pictures were left out. Drop them by themselves into a document.");
    void openFiles(app, others);
  }
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, true);
}
