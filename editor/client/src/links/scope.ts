import type { Folder } from "../project/folder/folder";
import type { Project } from "../project/project";
import type { DocumentSession } from "../project/session";
import type { Home } from "../storage/home";
import { isHidden } from "../storage/paths";
import { type Address, pictureType } from "./address";
import { type FileIndex, indexOf } from "./file-index";
import { joinPath, resolve, type Target } from "./resolve";

/** What one document's links can reach. A loose document has only the pictures that were pasted into one. */
export class LinkScope {
  readonly folder: Folder | null;
  readonly home: Home;
  readonly ready: Promise<void>;
  private index: FileIndex | null = null;
  /** A cache of targets. It is cleared when `asOf` changes: when the document moves, or a file comes or goes. */
  private readonly known = new Map<string, Target | null>();
  private asOf = "";

  constructor(
    project: Project,
    readonly session: DocumentSession,
  ) {
    const current = project.folders.current.peek();
    const folder = current?.pathOf(session) ? current : null;
    this.folder = folder;
    this.home = project.homeOf(session);
    this.ready = Promise.resolve(folder?.listing.ready).then(() => {
      this.index = folder && indexOf(folder.listing);
    });
  }

  get path(): string {
    return this.session.record.peek().path;
  }

  /** Null without a folder, or while its files are not known. */
  get files(): FileIndex | null {
    return this.folder?.listing.failure.peek() ? null : this.index;
  }

  /** Null if the link is broken, and undefined if that can't be told. */
  targetOf(address: Address): Target | null | undefined {
    return this.files ? this.lastKnownTarget(address) : undefined;
  }

  private lastKnownTarget(address: Address): Target | null | undefined {
    const { index: files, path, known } = this;
    if (!files) return undefined;
    const [asOf, key] = [`${files.version} ${path}`, `${address.isWiki} ${address.path}`];
    if (asOf !== this.asOf) known.clear();
    this.asOf = asOf;
    if (!known.has(key)) known.set(key, resolve(address, path, files));
    return known.get(key);
  }

  /** Why a link opens nothing, in the writer's words. */
  whyNot(address: Address): string {
    const [{ folder }, target, name] = [this, this.targetOf(address), `“${address.path}”`];
    if (!folder) return `${name} is out of reach, since this document is in no open folder.`;
    if (target === undefined) return `The files of ${folder.name} could not be read.`;
    if (target?.kind === "folder") return `${name} is a folder.`;
    return target ? `${name} is hidden, or outside ${folder.name}.` : `${name} is not in ${folder.name}.`;
  }

  /** The only path that may be read for a picture with this address. */
  picturePath(address: Address): string | null {
    // A picture that has been read stays on the page while its folder is out of reach.
    const target = this.lastKnownTarget(address);
    const path = this.folder ? target?.kind === "file" && target.path : joinPath("", address.path);
    return path && pictureType(path) && !isHidden(path) ? path : null;
  }

  /** The media type is taken from the file's name, so that a file can never be run as HTML. */
  async readPicture(path: string): Promise<Blob | null> {
    const file = await this.home.read(path);
    return file && new Blob([file.bytes], { type: pictureType(path) });
  }

  /** Calls `listener` with each file that changes, or without a path if any may have. */
  watch(listener: (path?: string) => void): () => void {
    return this.folder?.listing.changed.add(listener) ?? this.home.watch(listener);
  }
}
