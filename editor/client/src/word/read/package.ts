// A .docx is a zip of parts, which name each other in lists of relationships.
import { type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { percentDecoded } from "../../base/percent-decoded";
import { damaged, LIMITS, otherFormat, overSize, PASSWORD, Refusal, refuseOtherFormats } from "./refusals";
import { attribute, type Element, NOTHING, XmlReader } from "./xml";

export interface Relationship {
  /** The last word of its type, such as "styles" or "image". */
  kind: string;
  /** A part's path, or an address outside the file, which is never requested. */
  target: string;
  isExternal: boolean;
}

export type Relationships = Map<string, Relationship>;

export const partOfKind = (relationships: Relationships, kind: string) =>
  [...relationships.values()].find((each) => each.kind === kind && !each.isExternal)?.target;

/** Parts' names are told apart neither by letter case nor by escapes. */
const keyOf = (path: string) => percentDecoded(path).replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

function resolved(target: string, from: string): string {
  const names = target.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const name of target.split(/[/\\]/)) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}

export class Package {
  private readonly unpacked = { xmlBytes: 0, pictureBytes: 0 };

  private constructor(private readonly entries: Map<string, FileEntry>) {}

  static async open(bytes: Uint8Array): Promise<Package> {
    if (bytes.length > LIMITS.fileBytes) throw overSize("It is", LIMITS.fileBytes);
    refuseOtherFormats(bytes);
    const options = { useWebWorkers: false, checkCrc32: true, checkLocalDirectory: false };
    const entries = new Map<string, FileEntry>();
    let count = 0;
    try {
      for await (const entry of new ZipReader(new Uint8ArrayReader(bytes), options).getEntriesGenerator()) {
        if (++count > LIMITS.files) throw new Refusal(`It holds over ${LIMITS.files} files.`);
        if (entry.encrypted) throw new Refusal(PASSWORD);
        if (!entry.directory) entries.set(keyOf(entry.filename), entry);
      }
    } catch (error) {
      throw error instanceof Refusal ? error : damaged("it is cut short, or its list of parts is broken");
    }
    return new Package(entries);
  }

  has(path: string): boolean {
    return this.entries.has(keyOf(path));
  }

  /** The part that holds the text. */
  async mainPart(): Promise<string> {
    if (this.has("mimetype") && this.has("content.xml"))
      throw otherFormat("an OpenDocument file, such as .odt");
    if (this.has("xl/workbook.xml")) throw new Refusal("It is an Excel workbook, not a Word document.");
    if (this.has("ppt/presentation.xml")) throw new Refusal("It is a PowerPoint file, not a Word document.");
    const path = partOfKind(await this.relationships(""), "officeDocument");
    if (!path) throw new Refusal("It is a zip with no Word document in it.");
    if (!this.has(path)) throw damaged("its text is missing");
    return path;
  }

  /** Those of the package itself, for the empty path. */
  async relationships(part: string): Promise<Relationships> {
    const { children } = await this.xml(part.replace(/[^/]*$/, (name) => `_rels/${name}.rels`));
    return new Map(
      children.map((each) => {
        const [id = "", type = "", target = ""] = ["Id", "Type", "Target"].map((name) =>
          attribute(each, name),
        );
        const isExternal = attribute(each, "TargetMode") === "External";
        const kind = type.slice(type.lastIndexOf("/") + 1);
        return [
          id,
          { kind, isExternal, target: isExternal || kind === "hyperlink" ? target : resolved(target, part) },
        ];
      }),
    );
  }

  async xml(path: string | undefined, take?: (block: Element) => void): Promise<Element> {
    if (!path || !this.has(path)) return NOTHING;
    const [reader, decoder] = [new XmlReader(path, take), new TextDecoder()];
    await this.unpack(path, "xmlBytes", (chunk) => reader.write(decoder.decode(chunk, { stream: true })));
    return reader.end();
  }

  async picture(path: string): Promise<Uint8Array<ArrayBuffer>> {
    const chunks: BlobPart[] = [];
    await this.unpack(path, "pictureBytes", (chunk) => chunks.push(chunk as BlobPart));
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  }

  /** Counts the bytes as they come, because a zip can claim any size. */
  private async unpack(path: string, limit: keyof typeof this.unpacked, use: (chunk: Uint8Array) => void) {
    const entry = this.entries.get(keyOf(path)) as FileEntry;
    const tooLarge = () =>
      overSize(`Unpacked, its ${limit === "xmlBytes" ? "text is" : "pictures are"}`, LIMITS[limit]);
    if (this.unpacked[limit] + entry.uncompressedSize > LIMITS[limit]) throw tooLarge();
    let ownError: unknown;
    const write = (chunk: Uint8Array) => {
      try {
        this.unpacked[limit] += chunk.length;
        if (this.unpacked[limit] > LIMITS[limit]) throw tooLarge();
        use(chunk);
      } catch (error) {
        ownError = error;
        throw error;
      }
    };
    await entry.getData(new WritableStream({ write })).catch(() => {
      throw ownError ?? damaged(`“${path}” can't be unpacked`);
    });
  }
}
