// A Word file that has come back. It needs no DOM, so it runs in a worker.
//
//   the exported Markdown ─ write, read ─> as it was sent ─┐
//   the returned file ───────────── read ─> as they have it ┴ carry.ts ─> their text, our spelling ─ landing.ts ─> changes
import { checksum, pictureMark } from "../contents";
import { type Origin, originsIn } from "../origin";
import { openDocx, type Picture, type WordText } from "../read";
import { Draft, type Needs, type Resources } from "../write";
import { BLANK } from "../write/drawing";
import { partsOf } from "./parts";
import { type Candidate, closest, type Resemblance } from "./resemblance";
import { accepted, type ReturnedText, returnedText } from "./returned-text";
import { originalOf } from "./same-picture";

type Opened = Awaited<ReturnType<typeof openDocx>>;

const FOR_COMPARING = { forComparing: true };
const isSame = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, index) => byte === b[index]);

/** Its methods are called in the order in which they stand. */
export class ReturnedFile {
  private bases: string[] = [];
  private draft?: Draft;
  private sent?: Opened;
  /** Of the pictures in either file, by their names. */
  private readonly addresses = new Map<string, string>();
  private readonly theirs: WordText;
  readonly origins: Origin[];

  private constructor(
    private readonly file: Opened,
    readonly author: string,
  ) {
    this.theirs = file.text(FOR_COMPARING);
    this.origins = originsIn(file.properties);
  }

  static async open(bytes: Uint8Array, name: string): Promise<ReturnedFile> {
    const file = await openDocx(bytes);
    return new ReturnedFile(file, file.lastModifiedBy ?? name);
  }

  closest(candidates: Candidate[]): Resemblance {
    return closest(accepted(this.theirs).text, candidates);
  }

  /** `bases` are the texts that it was exported from. Gives what is needed to export them again. */
  needs(bases: string[]): Needs {
    this.bases = bases;
    this.draft = new Draft(bases.map((before) => ({ before, changes: [], threads: [] })));
    return this.draft.needs();
  }

  private parts(addresses?: Map<string, string>) {
    const sent = (this.sent as Opened).text({ ...FOR_COMPARING, addresses });
    const theirs = addresses ? this.file.text({ ...FOR_COMPARING, addresses }) : this.theirs;
    const bookmarked = (text: WordText) => ({ ...accepted(text), bookmarks: text.bookmarks });
    return { ...partsOf(bookmarked(sent), bookmarked(theirs), this.bases.length), lost: sent.leftOut };
  }

  /** A picture may have been replaced or deleted since the export, or have turned up: the file then has words for it. */
  private asExported(now: Resources["pictures"], exported: string[]): Resources["pictures"] {
    if (!now) return now;
    const { text } = accepted(this.theirs);
    const pictures = new Map(now);
    const inFile = this.file.pictures.map(({ bytes }) => ({ bytes, sum: checksum(bytes) }));
    for (const need of this.draft?.needs().pictures ?? []) {
      const original = inFile.find(({ sum }) => exported.includes(pictureMark(need, sum)));
      // Only its bytes are compared.
      if (original) pictures.set(need.key, { ...BLANK, bytes: original.bytes });
      const bytes = pictures.get(need.key)?.bytes;
      if (!bytes || this.file.pictures.some((each) => isSame(each.bytes, bytes))) continue;
      const standIn = need.alt ? `[Picture: ${need.alt}]` : "[Picture]";
      if (text.replaceAll("\\", "").includes(standIn)) pictures.delete(need.key);
    }
    return pictures;
  }

  /** Exports the texts again. `exported` has the marks of their pictures. Gives those that the colleague has added to each. */
  async newPictures(resources: Resources, exported: string[] = []): Promise<Picture[][]> {
    const draft = this.draft as Draft;
    const pictures = this.asExported(resources.pictures, exported);
    this.sent = await openDocx(draft.write({ ...resources, pictures }).bytes);
    const originals = this.sent.pictures;
    for (const need of draft.needs().pictures) {
      const { bytes } = pictures?.get(need.key) ?? BLANK;
      const name = originals.find((each) => isSame(each.bytes, bytes))?.name;
      if (name) this.addresses.set(name, need.kind === "picture" ? need.address : name);
    }
    const missing = originals.filter(({ name }) => !this.file.pictures.some((each) => each.name === name));
    const added: Picture[] = [];
    for (const picture of this.file.pictures.filter(({ name }) => !this.addresses.has(name))) {
      const original = await originalOf(picture, missing);
      if (original) this.addresses.set(picture.name, this.addresses.get(original.name) ?? original.name);
      else added.push(picture);
    }
    if (!added.length) return this.bases.map(() => []);
    return this.parts().theirs.map(({ text }) => added.filter(({ name }) => text.includes(name)));
  }

  /** `stored` has the addresses of the new pictures. `leftOut` is what the colleague added that Markdown can't hold. */
  texts(stored: Map<string, string> = new Map()): { texts: ReturnedText[]; leftOut: string[] } {
    const names = this.file.pictures.map(({ name }) => [name, name] as const);
    const addresses = new Map([...names, ...this.addresses, ...stored]);
    const { sent, theirs, lost } = this.parts(addresses.size ? addresses : undefined);
    return {
      texts: this.bases.map((base, index) =>
        returnedText(
          base,
          sent[index]?.text ?? "",
          theirs[index] as (typeof theirs)[number],
          this.author,
          !this.origins.length,
        ),
      ),
      leftOut: this.theirs.leftOut.filter((each) => !lost.includes(each)),
    };
  }
}
