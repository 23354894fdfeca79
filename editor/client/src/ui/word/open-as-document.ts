// Makes a new document of a Word file. The file itself is only read.

import { Transaction } from "@codemirror/state";
import type { Remote } from "comlink";
import { startThread } from "../../base/threads";
import { LinkScope } from "../../links/scope";
import { storeBesideDocument } from "../../links/store-picture";
import type { Folder } from "../../project/folder/folder";
import { storeDocument } from "../../project/loading";
import type { DocumentSession } from "../../project/session";
import { folderOf, nameIn, pathIn, takePath } from "../../storage/paths";
import type { Picture, WordText } from "../../word/read";
import type { WordReader } from "../../word/read/word-reader";
import readerAddress from "../../word/read/word-reader.ts?worker";
import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { counted } from "../common/words";
import { applyReviewed } from "./apply";
import { reportLeftOut } from "./open-report";
import { sayIfSlow } from "./waiting";

export interface Options {
  /** Where the file lies. Without it, the document is a loose one. */
  beside?: { folder: Folder; path: string };
  /** May throw while nothing has been made yet. */
  allowed?(): void;
}

type Use = (session: DocumentSession) => Promise<void>;

/** It replaces no other. */
async function withNewDocument({ project }: App, name: string, text: string, { beside }: Options, use: Use) {
  if (!beside) {
    // No file holds this text yet, so it counts as unsaved.
    const { id } = await storeDocument(project, { name, text, savedHash: "" });
    return project.withDocument(id, use);
  }
  const { folder } = beside;
  const parent = folderOf(beside.path);
  const siblings = [...folder.listing.files.keys()].filter((path) => folderOf(path) === parent);
  const taken = new Set(siblings.map((path) => nameIn(path).toLowerCase()));
  const path = pathIn(parent, takePath(name, taken));
  await folder.create(path, { text, encoding: "utf-8" });
  return folder.withDocument(path, use);
}

/** Stores the pictures as pasted ones are, and then puts in the text, above anything that was typed meanwhile. */
async function withPictures(
  app: App,
  session: DocumentSession,
  reader: Remote<WordReader>,
  pictures: Picture[],
): Promise<WordText> {
  const scope = new LinkScope(app.project, session);
  const addresses = new Map<string, string>();
  const failures: string[] = [];
  for (const { name, type, bytes } of pictures) {
    await storeBesideDocument(scope, new File([bytes], "", { type }), addresses.size + 1).then(
      ({ address }) => addresses.set(name, address),
      (error: Error) => failures.push(error.message),
    );
  }
  const read = await reader.text({ addresses });
  session.dispatch({
    changes: { from: 0, insert: read.before },
    annotations: Transaction.addToHistory.of(false),
    filter: false,
  });
  if (failures.length)
    read.leftOut.unshift(`${counted(failures.length, "picture")} that could not be stored. ${failures[0]}`);
  return read;
}

async function show(app: App, session: DocumentSession, began: number): Promise<void> {
  const { project, shell } = app;
  const open = async () => {
    await project.open(session.id);
    returnToText(app);
  };
  // The writer's next keys would land in the wrong document.
  if (!project.activity.hasTypedSince(began)) await open();
  else shell.notify(`“${session.record.peek().name}” is ready.`, "info", { label: "Open", run: open });
}

export async function openAsDocument(app: App, file: File, began: number, options: Options): Promise<void> {
  const { api: reader, worker } = await startThread<WordReader>(readerAddress);
  const done = sayIfSlow(app, `Opening “${file.name}”…`);
  const refuse = ({ message }: Error): never => {
    throw new Error(`“${file.name}” can't be opened. ${message}`);
  };
  try {
    const { pictures } = await reader.open(file).catch(refuse);
    const first = await reader.text().catch(refuse);
    options.allowed?.();
    const name = `${file.name.replace(/\.\w+$/, "")}.md`;
    // The pictures' addresses depend on the document, so the text waits for them.
    await withNewDocument(app, name, pictures.length ? "" : first.before, options, async (session) => {
      const read = pictures.length ? await withPictures(app, session, reader, pictures) : first;
      applyReviewed(session, read, { isUndoable: false });
      reportLeftOut(session.id, file.name, read.leftOut);
      await show(app, session, began);
    });
  } finally {
    worker.terminate();
    done();
  }
}
