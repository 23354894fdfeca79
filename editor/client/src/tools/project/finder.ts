// The documents that agents may reach, and which of them a path, a name, a glob or an ID means.

import picomatch from "picomatch/posix";
import { checkShared } from "../../library";
import { Library, type LibraryServices } from "../../library/library";
import { DOCUMENT_URL_PREFIX, FILE_URL_PREFIX } from "../../library/urls";
import { folded, indexOf } from "../../links/file-index";
import type { Folder } from "../../project/folder/folder";
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { ToolError } from "../../protocol/errors";
import type { Caller } from "../../protocol/generated";
import type { DocumentRecord } from "../../storage/database";
import { latestCheckpoint } from "../../storage/documents";
import { isDocumentPath, LOOSE, nameIn } from "../../storage/paths";
import { withoutEnding } from "../../text/file-names";
import { type DocumentHandle, folderDocument, looseDocument } from "./handle";

const LISTED = 10;

/** As a path in the project, however a model has spelled its start. */
export function plainPath(given: string): string {
  const text = given.trim();
  return text.startsWith(FILE_URL_PREFIX) ? text.slice(FILE_URL_PREFIX.length) : text.replace(/^\.?\//, "");
}

/** Tells whether a path fits the glob. One that ends in a slash means all that is below. */
export function globMatcher(glob: string): (path: string) => boolean {
  const pattern = plainPath(glob).replace(/\/$/, "/**") || "**";
  // To picomatch round brackets are a group, and in a file's name they are just brackets.
  return pattern === "**" ? () => true : picomatch(pattern.replace(/[()]/g, "\\$&"), { nocase: true });
}

export class DocumentFinder {
  readonly folder: Folder | null;
  private readonly project: Project;
  private readonly library: Library;

  /** `lastRead` is the ID of the document that the agent last read. */
  constructor(
    services: LibraryServices,
    private readonly lastRead: string | null = null,
    private readonly caller?: Caller,
  ) {
    this.project = services.project;
    this.folder = services.project.folders.current.peek();
    this.library = Library.of(services);
  }

  private get isShared(): boolean {
    return this.library.shared.peek();
  }

  /**
   * A hint for the agent if it can reach only the document in view, so that it doesn't conclude that there are no
   * others.
   */
  get limitation(): string | null {
    return this.folder || this.isShared
      ? null
      : "No folder is open and Share with agents is off, so only the document in view is within reach.";
  }

  /** Throws unless the writer shares the loose documents. */
  checkShared(): void {
    checkShared(this.library);
  }

  /** Brackets and braces may also be part of a file's name. */
  async isGlob(given: string): Promise<boolean> {
    if (!/[*?[{]|\/$/.test(given)) return false;
    return !(await this.named(plainPath(given))).length;
  }

  /**
   * The project's documents that fit a glob, sorted: those of the open folder, or else the loose ones. With `words`, it
   * may leave out those that lack one.
   */
  async matching(glob: string, words: string[] = []): Promise<DocumentHandle[]> {
    const { folder } = this;
    const fits = globMatcher(glob);
    if (!folder) return (await this.loose()).filter(({ document }) => fits(document));
    const paths = await folder.documentsWith(words);
    this.checkListed();
    return paths.flatMap((path) =>
      folder.isOpenToAgents(path) && fits(path) ? folderDocument(folder, path) : [],
    );
  }

  /**
   * Throws if no document fits the glob. That is a mistake in the call, and must not look like a search with no
   * results.
   */
  async checkFitsAny(glob: string): Promise<void> {
    const { folder } = this;
    const fits = globMatcher(glob);
    const isThere = (path: string) => folder?.isOpenToAgents(path) && fits(path);
    if (folder ? [...folder.listing.files.keys()].some(isThere) : (await this.matching(glob)).length) return;
    if (!folder) this.checkShared();
    const message = 'No document fits that glob. "*" stays within one folder, and "**" goes into all.';
    throw new ToolError("DOCUMENT_NOT_FOUND", message, { suggestions: [] });
  }

  sessionAt({ record }: DocumentHandle): DocumentSession | undefined {
    return record && this.project.sessions.find(({ id }) => id === record.id);
  }

  /** The one document with this path or name. */
  async find(given: string): Promise<DocumentHandle> {
    const name = plainPath(given);
    const found = await this.named(name);
    if (found.length === 1) return found[0] as DocumentHandle;
    if (found.length) {
      const matches = found.slice(0, LISTED).map(({ document }) => document);
      const message = `${found.length} documents have that name. Give the path of one.`;
      throw new ToolError("DOCUMENT_AMBIGUOUS", message, { matches });
    }
    if (/[*?]/.test(name))
      throw new ToolError(
        "INVALID_REQUEST",
        "Only list_documents, search_document, and replace_text with options.all take a glob. Give one path.",
      );
    this.checkListed();
    // Whether such a loose document exists is not for the agent to learn.
    if (!this.folder && !name.includes("/")) this.checkShared();
    const stem = folded(withoutEnding(nameIn(name)));
    const alike = (await this.matching("**")).filter(({ document }) => folded(document).includes(stem));
    throw new ToolError(
      "DOCUMENT_NOT_FOUND",
      "No document that you can reach has that path or name. list_documents gives them. The tab reads no other " +
        "local files: ask the writer to open the file.",
      { suggestions: alike.slice(0, LISTED).map(({ document }) => document) },
    );
  }

  /** The document whose section IDs start with this number. */
  async withNumber(number: number): Promise<DocumentHandle | undefined> {
    return (await this.known()).find(({ record }) => record?.number === number);
  }

  async withThread(id: string): Promise<DocumentHandle | undefined> {
    const openThreads = ({ record }: DocumentHandle) => record?.counts?.comments ?? 0;
    for (const handle of (await this.known()).sort((a, b) => openThreads(b) - openThreads(a))) {
      const stored = await this.project.documents.load((handle.record as DocumentRecord).id);
      // Replaying the journal is needed only where the ID occurs at all.
      if (!stored || !JSON.stringify(stored).includes(id)) continue;
      if (latestCheckpoint(stored).threads.some(({ conversation }) => conversation.id === id)) return handle;
    }
  }

  /** The handle of a document that is open. */
  handleOf(record: DocumentRecord): DocumentHandle {
    const { folder } = this;
    return folder?.id === record.project
      ? folderDocument(folder, record.path)
      : looseDocument(this.project, record);
  }

  /** Throws if the folder can't be read, so that it isn't mistaken for an empty one. */
  private checkListed(): void {
    const failure = this.folder?.listing.failure.peek();
    if (failure) throw new ToolError("DOCUMENT_UNAVAILABLE", `The folder can't be read. ${failure}`);
  }

  /**
   * The assistant's runs in which the writer asked this agent about the document. They give it access without
   * sharing.
   */
  private runsOn({ askedAgents }: DocumentSession) {
    return [...askedAgents.values()].filter(({ id }) => id === this.caller?.id);
  }

  private async loose(): Promise<DocumentHandle[]> {
    const { project } = this;
    const isGiven = (session: DocumentSession) =>
      session === project.shown.peek() || this.runsOn(session).length > 0;
    const given = project.sessions.filter(isGiven).map(({ record }) => record.peek());
    const records = this.isShared
      ? await project.documents.list()
      : given.filter((each) => each.project === LOOSE);
    return records.sort((a, b) => (a.path < b.path ? -1 : 1)).map((record) => looseDocument(project, record));
  }

  /** The documents that this browser has opened before. Only those have section and thread IDs. */
  private async known(): Promise<DocumentHandle[]> {
    const { folder } = this;
    await folder?.listing.ready;
    const paths = [...(folder?.listing.records.keys() ?? [])].filter((path) => folder?.isOpenToAgents(path));
    return [...paths.map((path) => folderDocument(folder as Folder, path)), ...(await this.loose())];
  }

  /** An exact path comes first, then a file's name in any case, and then a name without its ending. */
  private async named(name: string): Promise<DocumentHandle[]> {
    const { folder, project } = this;
    await folder?.listing.ready;
    const asked = project.sessions.find((each) =>
      this.runsOn(each).some(
        ({ session, document }) => session === this.caller?.session && document === name,
      ),
    );
    if (asked) return [this.handleOf(asked.record.peek())];
    if (folder?.isOpenToAgents(name)) return [folderDocument(folder, name)];
    const loose = await this.loose();
    const exact = loose.filter(({ document, record }) =>
      [document, DOCUMENT_URL_PREFIX + record?.id].includes(name),
    );
    if (exact.length) return exact;
    // The agent means the loose document that it read, which has left the view, and not one with a like name.
    const lastRead = await project.documents.get(this.lastRead ?? "");
    if (lastRead?.project === LOOSE && [lastRead.path, DOCUMENT_URL_PREFIX + lastRead.id].includes(name))
      this.checkShared();

    for (const wanted of (isDocumentPath(name) ? [name] : [name, `${name}.md`]).map(folded)) {
      const paths = [...(folder ? indexOf(folder.listing).withSameName(wanted) : [])].filter(
        (path) => folder?.isOpenToAgents(path) && (!wanted.includes("/") || folded(path) === wanted),
      );
      const found = [
        ...paths.sort().map((path) => folderDocument(folder as Folder, path)),
        ...loose.filter(({ record }) => folded(record?.name ?? "") === wanted),
      ];
      if (found.length) return found;
    }
    return [];
  }
}
