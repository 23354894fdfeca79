// Reads a .docx as Markdown, with its pictures, tracked changes and comments. It needs no DOM, and requests nothing.
import { buf as crc32 } from "crc-32";
import { pictureType } from "../../links/address";
import { MAX_DOCUMENT_BYTES } from "../../protocol/generated";
import type { Span } from "../../text/literal";
import type { ReviewedText, WordThread } from "../types";
import { changesBetween } from "./changes";
import { type Discussion, readDiscussions } from "./comments";
import { Findings } from "./findings";
import { describeLosses } from "./left-out";
import { DocumentWriter, type Version } from "./markdown/document";
import { type Block, BOOKMARK_START } from "./model";
import { Numbering } from "./numbering";
import { Package, partOfKind, type Relationships } from "./package";
import { Refusal, tooLong } from "./refusals";
import type { Source } from "./runs";
import { Story } from "./story";
import { Styles } from "./styles";
import { attribute, descendants, type Element } from "./xml";

/** The text is written once for each. Any further authors share a name. */
const MOST_AUTHORS = 24;
const LONGEST_WORD = 40;

export interface Picture {
  /** Made from its bytes, so it is the same in every file that has the picture. */
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface ReadOptions {
  /** Tables are not padded, a list's items all have its first number, code has no language, and links have no titles and keep their bookmarks' names. */
  forComparing?: boolean;
  /** The pictures' addresses, by their names. Without it, a picture's address is its name. */
  addresses?: Map<string, string>;
}

export interface WordText extends ReviewedText {
  /** What could not be carried over, each in a few words for the writer. */
  leftOut: string[];
  /** In the Markdown with every tracked change accepted. */
  bookmarks: Map<string, Span>;
}

export interface WordFile {
  pictures: Picture[];
  /** The custom document properties. */
  properties: Map<string, string>;
  lastModifiedBy: string | null;
}

const named = (parent: Element, ending: string) => descendants(parent, (name) => name.endsWith(`:${ending}`));

async function readNotes(
  file: Package,
  related: Relationships,
  source: Source,
): Promise<Map<string, Block[]>> {
  const notes = new Map<string, Block[]>();
  for (const kind of ["footnotes", "endnotes"]) {
    const part = partOfKind(related, kind);
    const relationships = part ? await file.relationships(part) : related;
    for (const note of (await file.xml(part)).children) {
      const story = new Story({ ...source, relationships });
      story.add(note);
      notes.set(`${note.name} ${attribute(note, "id")}`, story.finish());
    }
  }
  return notes;
}

/** Page numbers alone are no loss. */
async function hasHeaders(file: Package, related: Relationships): Promise<boolean> {
  for (const { kind, target, isExternal } of related.values()) {
    if (isExternal || (kind !== "header" && kind !== "footer")) continue;
    const contents = descendants(await file.xml(target), (name) => /^w:(?:t|drawing|pict)$/.test(name));
    if (contents.some(({ name, text }) => name !== "w:t" || /\p{L}/u.test(text))) return true;
  }
  return false;
}

/** By their parts. */
async function readPictures(file: Package, parts: Set<string>): Promise<Map<string, Picture>> {
  const pictures = new Map<string, Picture>();
  for (const part of parts) {
    const type = pictureType(part);
    if (!type || !file.has(part)) continue;
    const bytes = await file.picture(part);
    const name = `picture-${(crc32(bytes) >>> 0).toString(16)}-${bytes.length}.${type.replace(/^image\/|\+xml$/g, "")}`;
    pictures.set(part, { name, type, bytes });
  }
  return pictures;
}

function threadsIn({ places, text }: Version, discussions: Discussion[]): WordThread[] {
  return discussions.map(({ id, ...thread }) => {
    const [start, end, reference] = ["start", "end", "reference"].map((kind) =>
      places.get(`comment ${kind} ${id}`),
    );
    const to = end ?? reference ?? start ?? 0;
    const from = Math.min(start ?? to, to);
    if (from < to) return { ...thread, from, to };
    // A comment on a point takes the word beside it, as Word shows it.
    const before = /\S+ ?$/.exec(text.slice(Math.max(0, to - LONGEST_WORD), to))?.[0].length;
    const after = /^\S*/.exec(text.slice(to, to + LONGEST_WORD))?.[0].length ?? 0;
    return { ...thread, ...(before ? { from: to - before, to } : { from, to: to + after }) };
  });
}

function bookmarksIn({ places }: Version): Map<string, Span> {
  const starts = [...places].filter(([place]) => place.startsWith(BOOKMARK_START));
  return new Map(
    starts.map(([place, from]) => [
      place.slice(BOOKMARK_START.length),
      { from, to: Math.max(from, places.get(place.replace("start", "end")) ?? from) },
    ]),
  );
}

function textOf(
  writer: DocumentWriter,
  discussions: Discussion[],
  pictures: Map<string, Picture>,
  { forComparing = false, addresses }: ReadOptions,
): WordText {
  const addressOf = (part: string) => {
    const name = pictures.get(part)?.name;
    return name && addresses ? addresses.get(name) : name;
  };
  const [style, { findings }] = [{ forComparing, addressOf }, writer.content];
  const all = [...findings.authors];
  const authors = all.length > MOST_AUTHORS ? [...all.slice(0, MOST_AUTHORS - 1), "Other authors"] : all;
  const accepted = writer.write(() => true, style);
  const { before, changes } = changesBetween(authors, (count) => {
    const earlier = new Set(all.slice(0, count));
    const { text } =
      count === authors.length ? accepted : writer.write((author) => earlier.has(author), style);
    if (text.length * 3 > MAX_DOCUMENT_BYTES && new TextEncoder().encode(text).length > MAX_DOCUMENT_BYTES)
      throw tooLong();
    return text;
  });
  const leftOut = describeLosses(findings.losses, accepted.losses);
  return {
    before,
    changes,
    threads: threadsIn(accepted, discussions),
    leftOut,
    bookmarks: bookmarksIn(accepted),
  };
}

/** In two steps, for a caller that stores the pictures before it knows their addresses. Throws why a file can't be read. */
export async function openDocx(
  bytes: Uint8Array,
): Promise<WordFile & { text(options?: ReadOptions): WordText }> {
  const file = await Package.open(bytes);
  const main = await file.mainPart();
  const [outer, relationships] = [await file.relationships(""), await file.relationships(main)];
  const part = (kind: string) => file.xml(partOfKind(relationships, kind) ?? partOfKind(outer, kind));
  const numbering = new Numbering(await part("numbering"));
  const findings = new Findings();
  const source = { styles: new Styles(await part("styles"), numbering), findings, relationships };

  const story = new Story(source);
  const root = await file.xml(main, (block) => story.add(block));
  if (root.name !== "w:document") throw new Refusal("It is an Office file, but no Word document.");
  const content = {
    body: story.finish(),
    notes: await readNotes(file, relationships, source),
    numbering,
    findings,
  };
  if (await hasHeaders(file, relationships)) findings.lose("headers");
  const needed = [...relationships.values()].filter(({ kind }) =>
    /^(?:styles|numbering|(?:foot|end)notes|comments)$/.test(kind),
  );
  const lacksItsList = !relationships.size && file.has("word/styles.xml");
  if (lacksItsList || needed.some(({ target }) => !file.has(target))) findings.lose("parts");
  const discussions = readDiscussions(await part("comments"), await part("commentsExtended"), source);
  const pictures = await readPictures(file, findings.pictures);
  const properties = [
    ...named(await part("custom-properties"), "property"),
    ...named(await part("customProperties"), "property"),
  ];
  const writer = new DocumentWriter(content);
  return {
    pictures: [...new Map([...pictures.values()].map((picture) => [picture.name, picture])).values()],
    properties: new Map(
      properties.map((each) => [attribute(each, "name") ?? "", each.children[0]?.text ?? ""]),
    ),
    lastModifiedBy: named(await part("core-properties"), "lastModifiedBy")[0]?.text.trim() || null,
    text: (options = {}) => textOf(writer, discussions, pictures, options),
  };
}

export async function readDocx(bytes: Uint8Array, options?: ReadOptions): Promise<WordFile & WordText> {
  const { text, ...file } = await openDocx(bytes);
  return { ...file, ...text(options) };
}
