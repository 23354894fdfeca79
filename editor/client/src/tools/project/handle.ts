import { holdingAll, type Lender } from "../../base/holding";
import type { Folder } from "../../project/folder/folder";
import type { OpenOptions } from "../../project/folder/host";
import { InAnotherTab, ProjectError } from "../../project/loading";
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { ToolError } from "../../protocol/errors";
import type { DocumentRecord } from "../../storage/database";
import { storedText } from "../../storage/documents";
import { HomeError } from "../../storage/home";
import { storageFailed } from "../commit";
import { addressOf } from "../naming";

/** A reference to a document that an agent may work on. It need not be open, or ever have been. */
export interface DocumentHandle {
  /** What results call it. */
  document: string;
  /** Null for a loose document. */
  folder: Folder | null;
  /** False for a loose document while a folder is open, since globs then cover only the folder. */
  matchesGlobs: boolean;
  /** A file that this browser has never opened has none. */
  record?: DocumentRecord;
  /** Reads the text without opening a session. Null if the file is gone, or is not plain text. */
  text(): Promise<string | null>;
  withSession<Result>(action: (session: DocumentSession) => Promise<Result>): Promise<Result>;
  /** Brings it into view. */
  open(options: OpenOptions): Promise<DocumentSession>;
}

export function folderDocument(folder: Folder, path: string): DocumentHandle {
  return {
    document: path,
    folder,
    matchesGlobs: true,
    record: folder.listing.records.get(path),
    text: () => folder.textAt(path).catch(() => null),
    withSession: (action) => folder.withDocument(path, action),
    open: (options) => folder.open(path, options),
  };
}

export function looseDocument(project: Project, record: DocumentRecord): DocumentHandle {
  const { id } = record;
  return {
    document: addressOf(project, record),
    folder: null,
    matchesGlobs: !project.folders.current.peek(),
    record,
    async text() {
      const session = project.sessions.find((each) => each.id === id);
      if (session) return session.state.doc.toString();
      const stored = await project.documents.load(id);
      return stored && storedText(stored);
    },
    withSession: (action) => project.withDocument(id, action),
    open: (options) => project.open(id, options),
  };
}

/** Turns a storage or file error into a `ToolError` about `document`. Any other error is returned as it is. */
export function asDocumentError(error: unknown, document: string): unknown {
  if (error instanceof DOMException) return storageFailed();
  if (!(error instanceof ProjectError || error instanceof HomeError)) return error;
  const advice = error instanceof InAnotherTab ? " Pass that tab as editor_session." : "";
  const message = `"${document}" can't be worked on, and nothing changed. ${error.message}${advice}`;
  return new ToolError("DOCUMENT_UNAVAILABLE", message, { document });
}

/** Holds all of them open for `action`, which does not run if one can't be opened. */
export async function withSessions<Result>(
  handles: DocumentHandle[],
  action: (sessions: DocumentSession[]) => Promise<Result>,
): Promise<Result> {
  const lenders = handles.map(
    ({ withSession, document }): Lender<DocumentSession> =>
      (use) =>
        withSession(use).catch((error: unknown) => Promise.reject(asDocumentError(error, document))),
  );
  return holdingAll(lenders, action);
}

const READ_AT_ONCE = 128;

/** Yields each document with its text, in order, while reading ahead. */
export async function* withTexts(handles: DocumentHandle[]): AsyncGenerator<[DocumentHandle, string | null]> {
  const reading = handles.slice(0, READ_AT_ONCE).map((handle) => handle.text());
  for (const [index, handle] of handles.entries()) {
    const next = handles[index + READ_AT_ONCE];
    if (next) reading.push(next.text());
    yield [handle, (await reading.shift()) ?? null];
  }
}

export function unreadWarnings(documents: string[]): string[] {
  if (!documents.length) return [];
  const others = documents.length > 5 ? ` and ${documents.length - 5} more` : "";
  return [
    `These could not be read as text, and were left out: ${documents.slice(0, 5).join(", ")}${others}.`,
  ];
}
