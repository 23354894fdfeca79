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

/** A document that an agent may reach, which need not be open or even have been. */
export interface Place {
  /** What results call it. */
  document: string;
  /** Null for a loose one. */
  folder: Folder | null;
  /** False for a loose one beside an open folder, which no glob takes in. */
  isOfProject: boolean;
  /** A file that this browser has never opened has none. */
  record?: DocumentRecord;
  /** Without opening it. Null if it is gone, or is not plain text. */
  text(): Promise<string | null>;
  withSession<Result>(action: (session: DocumentSession) => Promise<Result>): Promise<Result>;
  /** Brings it into view. */
  open(options: OpenOptions): Promise<DocumentSession>;
}

export function placeInFolder(folder: Folder, path: string): Place {
  return {
    document: path,
    folder,
    isOfProject: true,
    record: folder.listing.records.get(path),
    text: () => folder.textAt(path).catch(() => null),
    withSession: (action) => folder.withDocument(path, action),
    open: (options) => folder.open(path, options),
  };
}

export function loosePlace(project: Project, record: DocumentRecord): Place {
  const { id } = record;
  return {
    document: addressOf(project, record),
    folder: null,
    isOfProject: !project.folders.current.peek(),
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

/** What the project or its home threw about a document, as an agent is told it. Anything else stays as it is. */
export function asRefusal(error: unknown, document: string): unknown {
  if (error instanceof DOMException) return storageFailed();
  if (!(error instanceof ProjectError || error instanceof HomeError)) return error;
  const advice = error instanceof InAnotherTab ? " Pass that tab as editor_session." : "";
  const message = `"${document}" can't be worked on, and nothing changed. ${error.message}${advice}`;
  return new ToolError("DOCUMENT_UNAVAILABLE", message, { document });
}

/** Holds all of them open for `action`, which does not run if one can't be opened. */
export async function withSessions<Result>(
  places: Place[],
  action: (sessions: DocumentSession[]) => Promise<Result>,
): Promise<Result> {
  const lenders = places.map(
    ({ withSession, document }): Lender<DocumentSession> =>
      (use) =>
        withSession(use).catch((error: unknown) => Promise.reject(asRefusal(error, document))),
  );
  return holdingAll(lenders, action);
}

const READ_AT_ONCE = 128;

/** Each with its text, in order. The next few are on their way meanwhile. */
export async function* withTexts(places: Place[]): AsyncGenerator<[Place, string | null]> {
  const reading = places.slice(0, READ_AT_ONCE).map((place) => place.text());
  for (const [index, place] of places.entries()) {
    const next = places[index + READ_AT_ONCE];
    if (next) reading.push(next.text());
    yield [place, (await reading.shift()) ?? null];
  }
}

export function unreadWarnings(documents: string[]): string[] {
  if (!documents.length) return [];
  const others = documents.length > 5 ? ` and ${documents.length - 5} more` : "";
  return [
    `These could not be read as text, and were left out: ${documents.slice(0, 5).join(", ")}${others}.`,
  ];
}
