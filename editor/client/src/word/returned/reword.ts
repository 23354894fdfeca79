// Within one leaf: makes the colleague's edits in the writer's own atoms.
import { countBelow } from "../../base/sorted";
import type { ChangedRange } from "../../text/position-map";
import { readableChanges } from "../../text/readable-changes";
import { type Atom, atomKey, type Format, formatKey, isSpace, PICTURE, wordingKey } from "./atoms";
import { differing } from "./pairing";

/** An atom of the edited leaf. */
export interface Worded extends Atom {
  /** The writer's atom that it is, unless it is new. */
  own?: Atom;
  /** The colleague's atom that it is, unless Word never showed it. */
  theirs?: Atom;
}

/** Words that the colleague took out: as Word showed them, and as the writer spelled them. */
export type Removal = Array<{ sent: Atom; own: Atom }>;

export interface Rewording {
  atoms: Worded[];
  removals: Removal[];
}

const shown = (atoms: Atom[]) => atoms.filter(({ text }) => text);
const isCode = ({ formats }: Atom) => formats.some(({ kind }) => kind === "code");
const linkOf = (atom?: Atom) => atom?.formats.find(({ kind }) => kind === "link");
const isBreak = (atom?: Atom) => isSpace(atom) && Boolean(atom?.source.includes("\n"));

/** How the atoms that Word showed lie in the writer's leaf. */
class Correspondence {
  private readonly own: Atom[];
  private readonly unlike: ChangedRange[];

  constructor(
    own: Atom[],
    readonly sent: Atom[],
  ) {
    // A hidden comment between two spaces shows as one space.
    this.own = shown(own).filter((atom, index, all) => !isSpace(atom) || !isSpace(all[index - 1]));
    const textsOf = (atoms: Atom[]) => atoms.map(({ text }) => text);
    this.unlike = differing(textsOf(sent), textsOf(this.own));
  }

  /** The writer's atom for the one that was sent, if they read the same. */
  twin(index: number): Atom | undefined {
    const range = this.unlike[countBelow(this.unlike, index + 1, ({ fromA }) => fromA) - 1];
    if (range && index < range.toA) return undefined;
    return this.own[range ? index - range.toA + range.toB : index];
  }

  /** The writer's atoms for a range of those sent, and the one before them. Null if it cuts into a part that differs. */
  range(from: number, to: number): { removed: Atom[]; before?: Atom } | null {
    const placeOf = (index: number) => {
      const range = this.unlike[countBelow(this.unlike, index, ({ fromA }) => fromA) - 1];
      return !range ? index : index < range.toA ? null : index - range.toA + range.toB;
    };
    const [start, end] = [placeOf(from), placeOf(to)];
    return start === null || end === null
      ? null
      : { removed: this.own.slice(start, end), before: this.own[start - 1] };
  }

  /** All the writer's atoms in the differing part that holds this one. */
  around(index: number): Atom[] {
    const range = this.unlike.find(({ fromA, toA }) => fromA <= index && index < toA);
    return range ? this.own.slice(range.fromB, range.toB) : [];
  }
}

/** The writer's formats, changed as the colleague changed what Word showed. */
function reformatted(
  own: Format[],
  sent: Format[],
  theirs: Format[],
  spelled: Map<Format, Format>,
): Format[] {
  const lacks = (formats: Format[]) => (format: Format) =>
    !formats.some((each) => formatKey(each) === formatKey(format));
  const [gone, added] = [sent.filter(lacks(theirs)), theirs.filter(lacks(sent))];
  if (!gone.length && !added.length) return own;
  const staying = own.filter(({ kind }) => ![...gone, ...added].some((each) => each.kind === kind));
  return [...staying, ...added.map((format) => spelled.get(format) ?? format)];
}

/** A picture with a new description keeps the writer's address. */
function redescribed(atom: Atom, removal: Removal): Atom {
  const [address, words] = atom.detail?.split("\n") ?? [];
  const old = removal.find(
    ({ sent }) => atom.text === PICTURE && sent.detail?.split("\n")[0] === address,
  )?.own;
  const rest = old?.detail && /\](?:\(.*\)|\[[^\]]+\])$/s.exec(old.source)?.[0];
  return rest
    ? { ...atom, source: `![${words}${rest}`, detail: `${old.detail?.split("\n")[0]}\n${words}` }
    : atom;
}

/** Null if an edit falls in words that Word showed otherwise than the writer has them. */
export function reword(own: Atom[], sentAtoms: Atom[], theirAtoms: Atom[]): Rewording | null {
  const [sent, theirs] = [shown(sentAtoms), shown(theirAtoms)];
  const correspondence = new Correspondence(own, sent);
  const [sentKeys, theirKeys] = [sent.map(wordingKey), theirs.map(wordingKey)];
  const edits = readableChanges(differing(sentKeys, theirKeys), sentKeys, theirKeys);
  const kept: Array<[sent: number, theirs: Atom]> = [];
  let [i, j] = [0, 0];
  for (const edit of [...edits, null]) {
    for (; i < (edit?.fromA ?? sent.length); i++, j++) kept.push([i, theirs[j] as Atom]);
    if (edit) [i, j] = [edit.toA, edit.toB];
  }

  mendLinks(kept, sent);

  // A format of theirs that covers words which had it already is the writer's own, drawn out.
  const spelled = new Map<Format, Format>();
  for (const [index, { formats }] of kept) {
    for (const format of formats.filter((each) => !spelled.has(each))) {
      const wasSent = sent[index]?.formats.some((each) => formatKey(each) === formatKey(format));
      const ours = wasSent && correspondence.twin(index)?.formats.find(({ kind }) => kind === format.kind);
      if (ours) spelled.set(format, ours);
    }
  }

  const worded = new Map<Atom, Worded[]>(own.map((atom) => [atom, [{ ...atom, own: atom }]]));
  for (const [index, atom] of kept) {
    const [was, twin] = [sent[index] as Atom, correspondence.twin(index)];
    const isSame = atomKey(was) === atomKey(atom);
    for (const each of twin ? [twin] : isSame ? [] : correspondence.around(index)) {
      const formats = isSame ? each.formats : reformatted(each.formats, was.formats, atom.formats, spelled);
      const source = isCode(was) === isCode(atom) || isSpace(atom) || !twin ? each.source : atom.source;
      worded.set(each, [{ ...each, formats, source, own: each, theirs: twin && atom }]);
    }
  }

  const [start, removals]: [Worded[], Removal[]] = [[], []];
  for (const { fromA, toA, fromB, toB } of edits) {
    const place = correspondence.range(fromA, toA);
    if (!place) return null;
    const removal = sent.slice(fromA, toA).flatMap((atom, index) => {
      const twin = correspondence.twin(fromA + index);
      return twin ? { sent: atom, own: twin } : [];
    });
    // A tag or an embed would lose its size and other attributes if it were written anew for its description.
    const isTag = ({ own }: Removal[number]) => own.text === PICTURE && own.detail === undefined;
    if (removal.some(isTag) && theirs.slice(fromB, toB).some(({ text }) => text === PICTURE)) return null;
    const model = removal.find((each) => !isSpace(each.own)) ?? between(correspondence, fromA);
    const added = theirs.slice(fromB, toB).map((atom): Worded => {
      const formats = reformatted(model.own.formats, model.sent.formats, atom.formats, spelled);
      return { ...redescribed(atom, removal), formats, theirs: atom };
    });
    for (const atom of place.removed) worded.set(atom, []);
    const last = place.removed[0] ?? place.before;
    (last ? (worded.get(last) as Worded[]) : start).push(...added);
    keepLineBreak(place.removed, added, own, worded);
    removals.push(removal);
  }
  return { atoms: [...start, ...[...worded.values()].flat()], removals };
}

/** LibreOffice ends a link to a place in a page where its formatting first changes, which is no edit. */
function mendLinks(kept: Array<[sent: number, theirs: Atom]>, sent: Atom[]): void {
  let cut: { sent: Format; theirs: Format } | undefined;
  for (const [position, [index, atom]] of kept.entries()) {
    const [was, [earlier = -1, previous] = []] = [
      sent[index] as Atom,
      kept[position - (isSpace(kept[position - 1]?.[1]) ? 2 : 1)],
    ];
    const [link, theirs] = [linkOf(was), linkOf(previous)];
    if (!link?.target?.includes("#") || linkOf(atom)) continue;
    const before = sent[earlier];
    if (
      theirs &&
      linkOf(before) === link &&
      `${before?.formats.map(formatKey)}` !== `${was.formats.map(formatKey)}`
    )
      cut = { sent: link, theirs };
    if (cut?.sent === link) kept[position] = [index, { ...atom, formats: [cut.theirs, ...atom.formats] }];
  }
}

/** The formats that both neighbours of a place have. */
function between(correspondence: Correspondence, index: number): Removal[number] {
  const common = (one?: Atom, other?: Atom): Atom => {
    const formats = one?.formats.filter((format) => other?.formats.includes(format)) ?? [];
    return { text: "", source: "", formats };
  };
  const { sent } = correspondence;
  return {
    sent: common(sent[index - 1], sent[index]),
    own: common(correspondence.twin(index - 1), correspondence.twin(index)),
  };
}

/** Two lines don't become one because the words at the break were changed. */
function keepLineBreak(removed: Atom[], added: Worded[], own: Atom[], worded: Map<Atom, Worded[]>): void {
  const lineBreak = removed.find(isBreak);
  if (!lineBreak) return;
  const neighbours = [own[own.indexOf(removed.at(-1) as Atom) + 1], own[own.indexOf(removed[0] as Atom) - 1]];
  if (!added.length && neighbours.some(isBreak)) return;
  const space = [...added, ...neighbours.map((atom) => atom && worded.get(atom)?.[0])].find(isSpace);
  if (space) Object.assign(space, { source: lineBreak.source, own: space.own ?? lineBreak });
}
