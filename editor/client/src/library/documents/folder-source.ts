import { takingTurns } from "../../base/turns";
import type { Entry, Source } from "../entry";
import { FILE_URL_PREFIX } from "../urls";
import { entryOfFile, type FolderFile } from "./entry";

const READ_AT_ONCE = 100;

/** The open folder, which only the page can read. */
export interface FolderReader {
  /** The paths that may have changed since the last time. The first time, all. */
  takeChanged(): Promise<string[]>;
  /** Reads these documents, leaving out any that are gone or that agents may not reach. */
  read(paths: string[]): Promise<FolderFile[]>;
}

/** What agents search while a folder is open: its documents and, if they are shared, the loose ones. */
export class FolderSource implements Source {
  entries: ReadonlyMap<string, Entry> = new Map();
  private readonly files = new Map<string, Entry>();
  private readonly stale = new Set<string>();
  private readonly inTurn = takingTurns();

  constructor(
    private readonly reader: FolderReader,
    private readonly loose: Source,
    public isShared = false,
  ) {}

  find(address: string): Entry | undefined {
    const found = this.files.get(address.trim()) ?? this.files.get(FILE_URL_PREFIX + address.trim());
    return this.entries.get((found ?? this.loose.find(address))?.id ?? "");
  }

  refresh(): Promise<void> {
    return this.inTurn(() => this.catchUp());
  }

  private async catchUp(): Promise<void> {
    for (const path of await this.reader.takeChanged()) this.stale.add(path);
    const paths = [...this.stale];
    for (let start = 0; start < paths.length; start += READ_AT_ONCE) {
      const some = paths.slice(start, start + READ_AT_ONCE);
      const read = new Map((await this.reader.read(some)).map((file) => [file.path, entryOfFile(file)]));
      for (const path of some) {
        const [entry, known] = [read.get(path), this.files.get(FILE_URL_PREFIX + path)];
        this.stale.delete(path);
        if (!entry) this.files.delete(FILE_URL_PREFIX + path);
        // An entry that reads the same stays, and so is not indexed again.
        else this.files.set(entry.id, known?.version === entry.version ? Object.assign(known, entry) : entry);
      }
    }
    const { isShared } = this;
    if (isShared) await this.loose.refresh();
    this.entries = new Map([...this.files, ...(isShared ? this.loose.entries : [])]);
  }
}
