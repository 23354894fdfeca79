// What the colleague did to each leaf, and which of the writer's leaves that is about.
import { likeness, vocabulary } from "../../text/words";
import { atomKey } from "./atoms";
import { type Leaf, sourceOf } from "./leaves";
import { lostInConversion } from "./losses";
import { byWords, type Comparable, familyOf, twinsOf, wordsOf } from "./pairing";
import type { Version } from "./version";

/** Without `sent` it adds a leaf, and without `theirs` it removes one. */
export interface Edit {
  sent?: Leaf;
  theirs?: Leaf;
  /** The writer's leaf for `sent`, if it is known. */
  own?: Leaf;
  /** The writer's leaf that it comes after. */
  after?: Leaf;
  /** The colleague's leaf before it. */
  above?: Leaf;
  /** Of the footnote that it is in. */
  label?: string;
  /** It is in other containers than it was. */
  isReshaped?: boolean;
}

/** The writer's text, how an untouched Word file of it reads, and how the colleague's does. */
export interface Versions {
  own: Version;
  sent: Version;
  theirs: Version;
  /** The colleague's file has been through a converter. */
  isConverted: boolean;
}

const LEAST_LIKENESS_TO_REMOVE = 0.5;

export const shapeKey = ({ path, shared }: Pick<Leaf, "path" | "shared">) =>
  `${shared} ${path.map(({ kind }) => kind)}`;

/** One program spells both sides, so what differs in spelling has been edited. Labels count on, though. */
function bySource(leaf: Leaf): Comparable {
  return {
    family: familyOf(leaf),
    key: leaf.body.replace(/\[\^[^\]]*\]/g, "[^]"),
    words: () => wordsOf(leaf),
  };
}

class Finder {
  readonly edits: Edit[] = [];
  /** For each of the colleague's leaves, the writer's that it is or comes after. */
  readonly places = new Map<Leaf, Leaf | undefined>();

  constructor(private readonly versions: Versions) {}

  /** `isNext` says that it follows the leaf that it did, without which it can't go on in that one's containers. */
  private isReshaped(sent: Leaf, theirs: Leaf, isNext: boolean): boolean {
    if (this.versions.isConverted && (isNext || !sent.shared) && lostInConversion.shape(sent, theirs))
      return false;
    return shapeKey(sent) !== shapeKey(theirs);
  }

  private differ(sent: Leaf, theirs: Leaf): boolean {
    if (sent.kind !== theirs.kind || sent.level !== theirs.level) return true;
    if (this.versions.isConverted && lostInConversion.marks(sent, theirs)) return false;
    if (sourceOf(sent) === sourceOf(theirs) && !sent.body.includes("[^")) return false;
    const keysOf = (version: Version, leaf: Leaf) => version.atoms(leaf).map(atomKey).join("\u0001");
    return keysOf(this.versions.sent, sent) !== keysOf(this.versions.theirs, theirs);
  }

  /** Compares the main text, or one footnote. */
  compare(own: Leaf[], sent: Leaf[], theirs: Leaf[], label?: string, start?: Leaf): void {
    const [ownWords = [], sentWords = []] = [own, sent].map((side) => side.map((leaf) => byWords([leaf])));
    const owners = twinsOf(ownWords, sentWords);
    const twins = twinsOf(sent.map(bySource), theirs.map(bySource));
    const ownAt = (index: number) => own[owners[index] as number];
    let [after, next] = [start, 0];
    const removeUpTo = (end: number) => {
      for (; next < end; next++) {
        const [leaf, twin] = [sent[next] as Leaf, ownAt(next)];
        const [one, other] = [leaf, twin ?? leaf].map((each) => vocabulary(wordsOf(each))) as [
          Set<string>,
          Set<string>,
        ];
        const isSure = !(one.size + other.size) || likeness(one, other) >= LEAST_LIKENESS_TO_REMOVE;
        after = twin ?? after;
        if (this.versions.isConverted && lostInConversion.leaf(leaf)) continue;
        this.edits.push({ sent: leaf, own: isSure ? twin : undefined, after, label });
      }
    };
    for (const [index, leaf] of theirs.entries()) {
      const [twin, above] = [twins[index] as number, theirs[index - 1]];
      if (twin < 0) this.edits.push({ theirs: leaf, after, above, label, isReshaped: true });
      else {
        removeUpTo(twin);
        const [was, ours] = [sent[next] as Leaf, ownAt(next++)];
        after = ours ?? after;
        const isReshaped = this.isReshaped(was, leaf, twins[index - 1] === twin - 1);
        if (isReshaped || this.differ(was, leaf))
          this.edits.push({ sent: was, theirs: leaf, own: ours, after, above, label, isReshaped });
      }
      this.places.set(leaf, after);
    }
    removeUpTo(sent.length);
  }

  /** Gives each footnote in Word the writer's label for it, and each new one a label that is free. */
  compareNotes(): () => void {
    const { own, sent, theirs } = this.versions;
    const [ownNotes = [], sentNotes = [], theirNotes = []] = [own, sent, theirs].map((each) => [
      ...each.notes(),
    ]);
    const comparable = (notes: typeof ownNotes) => notes.map(([, leaves]) => byWords(leaves, "note"));
    const owners = twinsOf(comparable(ownNotes), comparable(sentNotes));
    const twins = twinsOf(comparable(sentNotes), comparable(theirNotes));
    for (const [index, [label]] of sentNotes.entries())
      sent.labels.set(label, ownNotes[owners[index] as number]?.[0] ?? `unknown-${label}`);
    const removed = new Set(sentNotes.keys());
    for (const twin of twins) removed.delete(twin);
    let number = 0;
    for (const [index, [label, leaves]] of theirNotes.entries()) {
      // A footnote moves with its sentence.
      const { key } = byWords(leaves, "note");
      if (twins[index] === -1)
        twins[index] =
          [...removed].find((each) => byWords(sentNotes[each]?.[1] ?? [], "note").key === key) ?? -1;
      removed.delete(twins[index] as number);
      const twin = sentNotes[twins[index] as number];
      if (!twin) while (own.text.includes(`[^${++number}]`));
      theirs.labels.set(label, twin ? sent.labelOf(twin[0]) : String(number));
    }
    return () => {
      const ownOf = (index: number) => ownNotes[owners[index] as number]?.[1] ?? [];
      const last = own.leaves.findLast(({ path }) => path[0]?.kind === "note") ?? own.leaves.at(-1);
      for (const [index, [label, leaves]] of theirNotes.entries()) {
        const twin = twins[index] as number;
        // LibreOffice can lose a footnote's text. Nobody means to leave one empty, so that is not carried over.
        const isEmptied = !leaves.some(({ body }) => body.trim());
        if (isEmptied) continue;
        this.compare(ownOf(twin), sentNotes[twin]?.[1] ?? [], leaves, theirs.labelOf(label), last);
      }
      for (const index of removed)
        this.compare(ownOf(index), sentNotes[index]?.[1] ?? [], [], undefined, last);
    };
  }
}

/** LibreOffice joins blocks of code that follow one another, which is no edit. Gives the blocks that each was. */
function joinedCode(sent: Leaf[], theirs: Leaf[]): Map<Leaf, Leaf[]> {
  const runs: Leaf[][] = [];
  for (const [index, leaf] of sent.entries()) {
    if (leaf.kind !== "code") continue;
    if (sent[index - 1]?.kind === "code") runs.at(-1)?.push(leaf);
    else runs.push([leaf]);
  }
  const keyOf = (leaves: Leaf[]) => leaves.map(({ body }) => body).join("\n");
  const byKey = new Map(runs.filter(({ length }) => length > 1).map((run) => [keyOf(run), run]));
  return new Map(
    theirs.flatMap((leaf) => {
      const run = leaf.kind === "code" && byKey.get(leaf.body);
      return run ? [[leaf, run] as const] : [];
    }),
  );
}

export function findEdits(versions: Versions): Pick<Finder, "edits" | "places"> {
  const finder = new Finder(versions);
  const compareNotes = finder.compareNotes();
  const [sent, theirs] = [versions.sent.body(), versions.theirs.body()];
  const joined = joinedCode(sent, theirs);
  finder.compare(
    versions.own.body(),
    sent,
    theirs.flatMap((leaf) => joined.get(leaf) ?? leaf),
  );
  for (const [leaf, [first]] of joined) finder.places.set(leaf, finder.places.get(first as Leaf));
  compareNotes();
  return finder;
}
