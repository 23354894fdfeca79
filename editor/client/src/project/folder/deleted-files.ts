import { bytesOf, toContent } from "../../storage/browser-home";
import { type DeletedRecord, DURABLE, keysOf } from "../../storage/database";
import type { DocumentStore } from "../../storage/documents";
import { ProjectError } from "../loading";

const keyOf = ({ project, deletedAt, path }: DeletedRecord): [string, number, string] => [
  project,
  deletedAt,
  path,
];

/** The browser's copies of the files that were deleted from one folder. `Folders` erases them after 30 days. */
export class DeletedFiles {
  constructor(
    private readonly project: string,
    private readonly documents: DocumentStore,
  ) {}

  /** The latest first. */
  async list(): Promise<DeletedRecord[]> {
    return (await this.documents.database.getAll("deleted", keysOf(this.project))).reverse();
  }

  /** Resolves once the copy is on the disk. */
  async keep(
    fields: Omit<DeletedRecord, "project">,
    bytes?: Uint8Array<ArrayBuffer>,
  ): Promise<DeletedRecord> {
    const record = { ...fields, project: this.project, content: bytes && toContent(bytes) };
    try {
      const { store, done } = this.documents.database.transaction("deleted", "readwrite", DURABLE);
      await Promise.all([store.add(record), done]);
    } catch (cause) {
      const problem = `“${record.path}” was not deleted, because this browser could not keep a copy of it.`;
      throw new ProjectError(`${problem} ${(cause as Error).message}`, { cause });
    }
    return record;
  }

  async has(record: DeletedRecord): Promise<boolean> {
    return (await this.documents.database.count("deleted", keyOf(record))) > 0;
  }

  async bytesOf({ content }: DeletedRecord): Promise<Uint8Array<ArrayBuffer> | undefined> {
    return content && bytesOf({ content });
  }

  drop(record: DeletedRecord): Promise<void> {
    return this.documents.database.delete("deleted", keyOf(record));
  }
}
