import type { Database } from "../../../storage/database";
import type { Home } from "../../../storage/home";
import type { Preferences } from "../../../storage/preferences";
import type { DocumentSession } from "../../session";
import type { DiskSync } from "../disk-sync";
import type { Listing } from "../listing";
import { FolderNotes, readableIn } from "./folder-notes";
import type { Note } from "./format";
import { NotesSync } from "./notes-sync";

/** Keeps a folder's comments and suggestions in its `NOTES_FOLDER`, with which they reach other computers. */
export class TravellingNotes {
  private readonly files: FolderNotes;
  private readonly syncs = new WeakMap<DocumentSession, NotesSync>();

  constructor(
    home: Home,
    listing: Listing,
    private readonly database: Database,
    private readonly preferences: Preferences,
  ) {
    this.files = new FolderNotes(home, listing);
  }

  async prepare(session: DocumentSession, disk: DiskSync | null): Promise<void> {
    const sync = new NotesSync(session, disk, this.files, this.database, this.preferences);
    this.syncs.set(session, sync);
    await sync.catchUp();
    // It may have been renamed while the folder was closed. If this fails, the notes stay where they are.
    this.files.followRenames([session.record.peek().path]).catch(() => {});
  }

  syncOf(session: DocumentSession): NotesSync | null {
    return this.syncs.get(session) ?? null;
  }

  countAll(): Promise<void> {
    return this.files.countAll();
  }

  move(from: string, to: string): Promise<void> {
    return this.files.inTurn(() => this.files.move(from, to));
  }

  /** By the names of their files. */
  of(document: string): Promise<Map<string, Note>> {
    return this.files.inTurn(() => this.files.read(document).then(readableIn));
  }

  remove(document: string, names: string[]): Promise<void> {
    return this.files.inTurn(() => this.files.removeAll(document, names));
  }

  putBack(document: string, notes: Map<string, object>): Promise<void> {
    return this.files.inTurn(() => this.files.putBack(document, notes as Map<string, Note>));
  }
}
