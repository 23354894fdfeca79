import type { DocumentRecord } from "../../storage/database";
import type { Home, HomeFile } from "../../storage/home";
import { DELETED_FOLDER, isDocumentPath, nameIn } from "../../storage/paths";
import type { DecodedText } from "../../text/charsets";
import { decode } from "../../text/encoding";
import { MAX_FILE_BYTES } from "../../text/size";
import { lockDocument, ProjectError, storeDocument } from "../loading";
import type { Host, OpenOptions } from "./host";
import type { Listing } from "./listing";

/** The browser's records of a folder's documents. */
export class WorkingCopies {
  private readonly adopting = new Map<string, Promise<DocumentRecord>>();

  constructor(
    private readonly folder: { id: string; name: string; isOnDisk: boolean; home: Home; listing: Listing },
    private readonly host: Host,
  ) {}

  /** Moves a working copy out of the way, to where a deletion can still be undone. `first` runs under its lock. */
  async setAside(record: DocumentRecord, first?: () => Promise<void>): Promise<void> {
    const unlock = await lockDocument(this.host, record.id);
    try {
      await first?.();
      await this.place(record.id, `${DELETED_FOLDER}/${Date.now()}/${record.path}`);
    } finally {
      await unlock();
    }
  }

  async place(id: string, path: string): Promise<void> {
    await this.host.documents.place(id, path);
    await this.folder.listing.readRecord(id);
  }

  /** The working copy of a document, which is made from its file if there is none yet. */
  async recordAt(path: string, options: OpenOptions = {}): Promise<DocumentRecord> {
    if (!isDocumentPath(path)) throw new ProjectError(`“${path}” is not a Markdown or text file.`);
    const known = await this.host.documents.at(this.folder.id, path);
    if (known) return known;
    const adopted =
      this.adopting.get(path) ?? this.adopt(path, options).finally(() => this.adopting.delete(path));
    this.adopting.set(path, adopted);
    return adopted;
  }

  private async adopt(path: string, { askEncoding }: OpenOptions): Promise<DocumentRecord> {
    const file = await this.folder.home.read(path);
    if (!file) throw new ProjectError(`“${path}” is not in ${this.folder.name}.`);
    if (file.bytes.length > MAX_FILE_BYTES)
      throw new ProjectError(`“${path}” is too large to be a document.`);
    const decoded = decode(file.bytes) ?? (await askEncoding?.(file.bytes));
    if (!decoded)
      throw new ProjectError(`“${path}” is not in UTF-8. The writer must open it and choose its encoding.`);
    // Another tab may have been quicker.
    return this.store(path, decoded, this.folder.isOnDisk ? file : undefined).catch(
      async (error: unknown) => {
        return (await this.host.documents.at(this.folder.id, path)) ?? Promise.reject(error);
      },
    );
  }

  store(path: string, content: DecodedText, file?: HomeFile): Promise<DocumentRecord> {
    const name = nameIn(path);
    const savedTo = file ? { kind: "folder", label: this.folder.name, documentName: name } : null;
    const fields = { ...content, name, savedTo, project: this.folder.id, path, openedAt: 0 };
    return storeDocument(this.host, fields, file && { text: content.text, version: file.version });
  }
}
