import { reader } from "../../text/dialect";
import { type Atom, atomsOf, type Definitions, type Format } from "./atoms";
import { type Leaf, leavesOf } from "./leaves";

const NOTE_REFERENCE = /\[\^([^\]\s]+)\]/g;

/** One of the texts that are compared. Most leaves are never looked into, so atoms are read on demand. */
export class Version implements Definitions {
  readonly leaves: Leaf[];
  /** Footnote labels to write otherwise. Set before any atom is read. */
  readonly labels = new Map<string, string>();
  private definitions?: Definitions["links"];
  private readonly read = new Map<Leaf, Atom[]>();

  /** Its atoms lack the formats that `isIgnored` picks. */
  constructor(
    readonly text: string,
    private readonly isIgnored?: (format: Format) => boolean,
  ) {
    this.leaves = leavesOf(text);
  }

  get links(): Definitions["links"] {
    if (!this.definitions) {
      const found = { references: Object.create(null) };
      for (const { kind, body } of this.leaves)
        if (kind === "hidden" && /^\s*\[/.test(body)) reader.parse(body, found);
      this.definitions = found.references as Definitions["links"];
    }
    return this.definitions;
  }

  labelOf(label: string): string {
    return this.labels.get(label) ?? label;
  }

  atoms(leaf: Leaf): Atom[] {
    const { read, isIgnored } = this;
    if (!read.has(leaf)) {
      const atoms = atomsOf(leaf, this);
      if (isIgnored) for (const atom of atoms) atom.formats = atom.formats.filter((each) => !isIgnored(each));
      read.set(leaf, atoms);
    }
    return read.get(leaf) as Atom[];
  }

  /** What a reader sees, without the footnotes. */
  body(): Leaf[] {
    return this.leaves.filter((leaf) => leaf.kind !== "hidden" && noteOf(leaf) === undefined);
  }

  /** The leaves of each footnote that is referred to, by its label, in the order of the references. */
  notes(): Map<string, Leaf[]> {
    const all = Map.groupBy(this.leaves, noteOf);
    const notes = new Map<string, Leaf[]>();
    for (const { kind, body } of all.size > 1 ? this.leaves : []) {
      for (const [, label = ""] of kind === "code" || kind === "hidden"
        ? []
        : body.matchAll(NOTE_REFERENCE)) {
        const leaves = all.get(label)?.filter((leaf) => leaf.kind !== "hidden");
        if (leaves) notes.set(label, leaves);
      }
    }
    return notes;
  }
}

/** The label of the footnote that a leaf is in. */
export function noteOf({ path }: Leaf): string | undefined {
  return path.findLast(({ kind }) => kind === "note")?.marker.match(/\^([^\]]*)/)?.[1];
}
