// What the paragraphs of one file share while they are written.
import type { Comments } from "./comments";
import type { Room } from "./drawing";
import type { Links } from "./links";
import type { Note, Revision } from "./model";
import { Numbering } from "./numbering";
import type { Picture } from "./resources";
import { element, Relationships } from "./xml";

export class WordFile {
  readonly numbering = new Numbering();
  readonly relationships = { text: new Relationships(), notes: new Relationships() };
  /** The path of each picture within the file. */
  readonly media = new Map<Picture, string>();
  /** In the order of their numbers. */
  readonly footnotes: string[] = [];
  readonly noteNumbers = new Map<Note, number>();
  /** The TeX of the formulas that could not be read. */
  readonly unreadFormulas = new Set<string>();
  private lastId = 0;

  constructor(
    readonly links: Links,
    readonly comments: Comments,
    readonly pictures: Map<string, Picture> | undefined,
  ) {}

  /** Bookmarks and revisions must not share one. */
  nextId(): number {
    return ++this.lastId;
  }

  /** Without content, it marks a paragraph or a row. */
  revision({ kind, author }: Revision, content = ""): string {
    return element(`w:${kind}`, { "w:id": this.nextId(), "w:author": author }, content);
  }

  bookmark(name: string, content = ""): string {
    const id = { "w:id": this.nextId() };
    return element("w:bookmarkStart", { ...id, "w:name": name }) + content + element("w:bookmarkEnd", id);
  }

  pathOf(picture: Picture): string {
    const path = this.media.get(picture) ?? `media/image${this.media.size + 1}.${picture.format}`;
    this.media.set(picture, path);
    return path;
  }
}

/** Where something is being written. */
export interface Place {
  file: WordFile;
  /** The index of its document. */
  document: number;
  story: "text" | "notes";
  room: Room;
  /** In a table that reads from the right, so does a cell that has no letters. */
  fromRight?: boolean;
  /** Gives a note its number, and writes its text. */
  addNote(note: Note, revision?: Revision): number;
}
