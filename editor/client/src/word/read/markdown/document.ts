// Writes one version of a whole document: its body, and then the notes that it cites.
import Slugger from "github-slugger";
import type { Findings } from "../findings";
import {
  type Accepts,
  type Block,
  bookmarkStartedBy,
  cleaned,
  type Link,
  type Loss,
  paragraphsIn,
} from "../model";
import type { Numbering } from "../numbering";
import { versionOf } from "../version";
import { writeBlocks } from "./blocks";
import type { Context } from "./context";
import { placeMark, takePlaces } from "./places";

/** Scripts and files of the computer that the text came from lead nowhere here. */
const DEAD_END = /^(?:javascript|vbscript|data|file|blob|about|[a-z]):|^\\\\/i;

export interface Content {
  body: Block[];
  /** By the IDs that their references give. */
  notes: Map<string, Block[]>;
  numbering: Numbering;
  findings: Findings;
}

export interface Style {
  forComparing: boolean;
  /** Undefined for a picture that can't be shown. */
  addressOf(part: string): string | undefined;
}

export interface Version {
  text: string;
  /** The positions of bookmarks' and comments' ends, by their names. */
  places: Map<string, number>;
  losses: Loss[];
}

/** For each bookmark, the anchor of the heading that it is in or right above, or else null. */
function anchorsIn(body: Block[]): Map<string, string | null> {
  const anchors = new Map<string, string | null>();
  const slugger = new Slugger();
  let waiting: string[] = [];
  for (const { layout, pieces } of paragraphsIn(versionOf(body, () => true))) {
    for (const piece of pieces) {
      const name = bookmarkStartedBy(piece);
      if (name) waiting.push(name);
    }
    if (pieces.every(({ kind }) => kind === "place")) continue;
    const words = () =>
      pieces
        .map((piece) =>
          piece.kind === "text" ? piece.text.replaceAll("\t", " ") : piece.kind === "break" ? " " : "",
        )
        .join("");
    const anchor = layout.heading ? slugger.slug(words().trim()) : null;
    for (const name of waiting) anchors.set(name, anchor);
    waiting = [];
  }
  return anchors;
}

export class DocumentWriter {
  private readonly anchors: Map<string, string | null>;
  /** Deleted notes are counted too, so that every version gives a note the same label. */
  private readonly labels = new Map<string, string>();
  private readonly names: string[] = [];
  private readonly written: Context["written"] = new WeakMap();

  constructor(readonly content: Content) {
    this.anchors = anchorsIn(content.body);
    for (const { pieces } of paragraphsIn([content.body, ...content.notes.values()].flat()))
      for (const piece of pieces)
        if (piece.kind === "note" && content.notes.has(piece.id) && !this.labels.has(piece.id))
          this.labels.set(piece.id, String(this.labels.size + 1));
  }

  write(accepts: Accepts, style: Style): Version {
    const { body, notes, numbering, findings } = this.content;
    const { names, written } = this;
    const [cited, losses] = [new Set<string>(), [] as Loss[]];
    const context: Context = {
      accepts,
      written,
      numbering,
      fontsMeanCode: findings.fontsMeanCode,
      forComparing: style.forComparing,
      place: (name) => placeMark(names.push(name) - 1),
      cite: (id) => {
        if (notes.has(id)) cited.add(id);
        return this.labels.get(id);
      },
      link: (link) => this.linkFor(link, context),
      picture: (source, isExternal) => {
        const address = isExternal ? /^https?:\S*$/i.exec(cleaned(source))?.[0] : style.addressOf(source);
        if (!address) losses.push(isExternal ? "linkedPictures" : "pictures");
        return address;
      },
      lose: (loss) => losses.push(loss),
    };
    const parts = [writeBlocks(versionOf(body, accepts), context)];
    // A note that cites another adds to the set while it is gone through.
    for (const id of cited) {
      const note = writeBlocks(versionOf(notes.get(id) ?? [], accepts), context);
      parts.push(`[^${this.labels.get(id)}]: ${note.replace(/\n(?=.)/g, "\n    ")}`.trimEnd());
    }
    const { text, places } = takePlaces(parts.join("\n\n"), names);
    return { text: text && `${text}\n`, places, losses };
  }

  private linkFor({ address: given, title }: Link, { lose, forComparing }: Context): Link | undefined {
    const address = cleaned(given).trim();
    const anchor = address.startsWith("#") ? this.anchors.get(address.slice(1)) : undefined;
    const link = { address, title: forComparing ? "" : cleaned(title ?? "") };
    if (anchor) return forComparing ? link : { ...link, address: `#${anchor}` };
    if (anchor === null || address.startsWith("#_")) return void lose("innerLinks");
    // A word processor may have made a relative address absolute.
    if (forComparing && address.startsWith("file:")) return link;
    return DEAD_END.test(address.replace(/\s/g, "")) ? void lose("links") : link;
  }
}
