// Makes the colleague's edits in the writer's Markdown. Each is read back, and one that does not read right is left out.
import { ChangeSet } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import { difference } from "../../text/difference";
import { splitFrontMatter } from "../../text/front-matter";
import type { Span } from "../../text/literal";
import { type Atom, meaningOf } from "./atoms";
import { type Edit, findEdits, shapeKey, type Versions } from "./edits";
import { Habits } from "./habits";
import { layOut, type Piece, type Placed } from "./layout";
import { type Leaf, marginOf, sourceOf } from "./leaves";
import { hasCutFormula, lostInConversion } from "./losses";
import { Moves } from "./moved";
import { type Rewording, reword } from "./reword";
import { spell, WITH_THEIR_ESCAPES, withSpacesSettled } from "./spell";
import { Version } from "./version";

/** An edit that was not made: where it belongs, and the passage before and after it as Word has them. */
export interface Missed extends Span {
  was: string;
  becomes: string;
  /** Where that is in the colleague's text. */
  theirs?: Span;
}

export interface Carried {
  text: string;
  missed: Missed[];
  /** Where a range of the colleague's text is in `text`. */
  locate(span: Span): Span;
}

/** After so many readings, whatever still reads wrong is given up together with all else. */
const MOST_ROUNDS = 20;
const CLOSES_WRAPPER = /^\s*(?:<\/|:{3,}\s*$)/;

interface Attempt extends Edit {
  /** Null once it is given up. */
  rewording: Rewording | null;
  step: number;
}

interface Drafted extends Piece {
  attempt?: Attempt;
  meaning?: string;
}

const withoutQuoteStyle = (meaning: string) => meaning.replace(/['"‘’“”„«»\u00a0\u202f]/g, "");

class Carrier {
  readonly attempts: Attempt[];
  readonly places: Map<Leaf, Leaf | undefined>;
  private readonly habits: Habits;
  private readonly moves: Moves;

  constructor(private readonly versions: Versions) {
    const { edits, places } = findEdits(versions);
    this.places = places;
    this.attempts = edits.map((edit) => ({ ...edit, rewording: this.rewordingOf(edit), step: 0 }));
    this.habits = new Habits(versions.own);
    this.moves = new Moves(
      this.attempts.flatMap(({ rewording, own }) => (own?.kind !== "code" && rewording?.removals) || []),
    );
  }

  private ownAtoms({ own }: Edit): Atom[] {
    return own ? this.versions.own.atoms(own) : [];
  }

  private rewordingOf(edit: Edit): Rewording | null {
    const { sent, theirs, own } = edit;
    if (sent && !own) return null;
    const atoms = [
      sent ? this.versions.sent.atoms(sent) : [],
      theirs ? this.versions.theirs.atoms(theirs) : [],
    ] as const;
    if (hasCutFormula(...atoms)) return null;
    const rewording = reword(this.ownAtoms(edit), ...atoms);
    if (theirs || !rewording) return rewording;
    // Of a removed paragraph only what the colleague could not see stays, such as a hidden comment.
    const hidden =
      own?.kind === "paragraph" || own?.kind === "heading" ? rewording.atoms.filter(({ text }) => !text) : [];
    return { ...rewording, atoms: hidden.map((atom) => ({ ...atom, formats: [] })) };
  }

  private tableOf({ own, after, theirs }: Edit): { model: string; dashes: string } | undefined {
    const row = own ?? (theirs?.kind === "row" && !theirs.level ? after : undefined);
    if (row?.kind !== "row" && row?.kind !== "dashes") return undefined;
    const { leaves } = this.versions.own;
    const header = leaves.findLastIndex(
      ({ from, kind, level }) => from <= row.from && kind === "row" && level,
    );
    return { model: (own ?? (leaves[header] as Leaf)).body, dashes: leaves[header + 1]?.body ?? "" };
  }

  private pieceOf(attempt: Attempt): Drafted[] {
    const { sent, theirs, own, after, above, label, isReshaped, rewording, step } = attempt;
    if (!rewording) return own ? [{ leaf: own, own }] : [];
    if (!theirs && !rewording.atoms.length) return [];
    const host = (own ?? theirs) as Leaf;
    const moved =
      host.kind === "code" || step
        ? rewording.atoms
        : this.moves.respelled(rewording.atoms, marginOf(host.path));
    const atoms = withSpacesSettled(moved, this.ownAtoms(attempt));
    const setting = {
      host,
      isOwn: Boolean(own),
      position: (own ?? after)?.from ?? 0,
      habits: this.habits,
      step,
    };
    const leaf = {
      ...host,
      body: spell(atoms, this.ownAtoms(attempt), { ...setting, table: this.tableOf(attempt) }),
    };
    if (own && sent && theirs && (sent.kind !== theirs.kind || sent.level !== theirs.level)) {
      Object.assign(leaf, { kind: theirs.kind, level: theirs.level });
      if (theirs.kind !== "row") Object.assign(leaf, reheaded(leaf, theirs));
    }
    if (!theirs) Object.assign(leaf, { kind: "paragraph", level: 0, opening: "", closing: "" });
    const wanted = theirs && isReshaped ? { shape: theirs, above } : undefined;
    return [
      {
        leaf,
        own,
        wanted,
        label,
        isLeftOver: !theirs,
        attempt,
        meaning: withoutQuoteStyle(meaningOf(atoms)),
      },
    ];
  }

  /** New leaves go below what belongs to the leaf before them, such as a closing tag. */
  private anchorOf({ after, theirs, label }: Edit): Leaf | undefined {
    const { leaves, text } = this.versions.own;
    if (!after) return splitFrontMatter(text).frontMatter ? leaves[0] : undefined;
    let index = countBelow(leaves, after.from, ({ from }) => from);
    const belongsAbove = (leaf?: Leaf) =>
      leaf?.kind === "hidden" && (leaf.gap === "\n" || CLOSES_WRAPPER.test(leaf.body));
    while (!theirs?.shared && (label || !theirs?.path.length) && belongsAbove(leaves[index + 1])) index++;
    return leaves[index];
  }

  pieces(): Drafted[] {
    const ofLeaf = new Map(this.attempts.flatMap((each) => (each.own ? [[each.own, each] as const] : [])));
    const added = Map.groupBy(
      this.attempts.filter(({ sent }) => !sent),
      (each) => this.anchorOf(each),
    );
    const addedAfter = (leaf?: Leaf) => added.get(leaf)?.flatMap((each) => this.pieceOf(each)) ?? [];
    const pieces = this.versions.own.leaves.flatMap((leaf): Drafted[] => {
      const attempt = ofLeaf.get(leaf);
      return [...(attempt ? this.pieceOf(attempt) : [{ leaf, own: leaf }]), ...addedAfter(leaf)];
    });
    return [...addedAfter(), ...pieces];
  }

  /** The attempts that keep the text from reading as it was meant to. */
  private faults(pieces: Drafted[], placed: Placed[], text: string): Set<Attempt> {
    const read = new Version(text);
    const leaves = new Map(read.leaves.map((leaf) => [leaf.from, leaf]));
    const live = this.attempts.filter(({ rewording }) => rewording);
    const faults = new Set<Attempt>();
    let wasWrong = false;
    for (const [index, { leaf, own, attempt, meaning }] of pieces.entries()) {
      const place = placed[index] as Placed;
      const found = leaves.get(place.from);
      const isWrong =
        found?.to !== place.to ||
        (found.kind !== leaf.kind && meaning !== "") ||
        found.level !== leaf.level ||
        shapeKey(found) !== shapeKey(place) ||
        (meaning !== undefined && withoutQuoteStyle(meaningOf(read.atoms(found))) !== meaning);
      // One fault can spoil all that follows it.
      if (isWrong && !wasWrong) {
        const distance = (edit: Edit) => Math.abs(((edit.own ?? edit.after)?.from ?? 0) - (own?.from ?? 0));
        faults.add(attempt ?? live.reduce((best, each) => (distance(each) < distance(best) ? each : best)));
      }
      wasWrong = isWrong;
    }
    return faults;
  }

  draft(): { pieces: Drafted[]; placed: Placed[]; text: string } {
    for (let round = 0; ; round++) {
      const pieces = this.pieces();
      const { text, placed } = layOut(pieces, this.versions.own, this.habits);
      if (!this.attempts.some(({ rewording }) => rewording))
        return { pieces, placed, text: this.versions.own.text };
      const faults = this.faults(pieces, placed, text);
      if (!faults.size) return { pieces, placed, text };
      for (const attempt of round < MOST_ROUNDS ? faults : this.attempts)
        if (++attempt.step > WITH_THEIR_ESCAPES || round >= MOST_ROUNDS) attempt.rewording = null;
    }
  }
}

/** The marks of a leaf that has become a heading, another heading or a paragraph. */
function reheaded({ body, closing }: Leaf, theirs: Leaf): Partial<Leaf> {
  if (theirs.kind !== "heading") return { opening: "", closing: "" };
  const attributes = /[ \t]*\{.*\}/.exec(closing)?.[0] ?? "";
  return {
    opening: `${"#".repeat(theirs.level)} `,
    body: body.replace(/[ \t]*\n[ \t>]*/g, " "),
    closing: attributes,
  };
}

/** `own` is the Markdown that was exported, `sent` how its Word file reads, and `theirs` how the returned one does. */
export function carry(own: string, sent: string, theirs: string, isConverted = false): Carried {
  const ignored = isConverted ? lostInConversion.format : undefined;
  const versions = {
    own: new Version(own),
    sent: new Version(sent, ignored),
    theirs: new Version(theirs, ignored),
    isConverted,
  };
  const carrier = new Carrier(versions);
  const { pieces, placed, text } = carrier.draft();
  const spans = new Map<Leaf | undefined, Span>([[undefined, { from: 0, to: 0 }]]);
  for (const [index, { own, attempt }] of pieces.entries())
    for (const leaf of [own, attempt?.theirs]) if (leaf) spans.set(leaf, placed[index] as Span);
  // A leaf that is gone is where the one before it is.
  let last = spans.get(undefined) as Span;
  for (const leaf of versions.own.leaves) {
    last = spans.get(leaf) ?? last;
    spans.set(leaf, last);
  }

  const positionOf = (position: number, side: -1 | 1) => {
    const { leaves } = versions.theirs;
    const leaf = leaves[Math.max(0, countBelow(leaves, position + Number(side > 0), ({ from }) => from) - 1)];
    if (!leaf) return 0;
    const { from, to } = (spans.get(leaf) ?? spans.get(carrier.places.get(leaf))) as Span;
    const source = theirs.slice(leaf.from, leaf.to);
    const changes = ChangeSet.of(difference(source, text.slice(from, to)), source.length);
    return from + changes.mapPos(Math.max(0, Math.min(position - leaf.from, source.length)), side);
  };
  const locate = (span: Span) => {
    const from = positionOf(span.from, 1);
    return { from, to: Math.max(from, positionOf(span.to, -1)) };
  };
  const quoted = (leaf?: Leaf) => (leaf ? leaf.prefix.trimStart() + sourceOf(leaf) : "");
  const missed = carrier.attempts.flatMap(({ rewording, sent, theirs, own, after }) => {
    const { from, to } = spans.get(own ?? after) as Span;
    const place = theirs && { from: theirs.from, to: theirs.to };
    return rewording ? [] : { from, to, was: quoted(sent), becomes: quoted(theirs), theirs: place };
  });
  return { text, missed, locate };
}
