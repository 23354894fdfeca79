// Moves the colleague's edits from the text that was exported to the text as it is now.
import { ChangeSet } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import { offsetsOf } from "../../text/alignment";
import { applied, type Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";
import { PositionMap } from "../../text/position-map";
import { passagesOf } from "../../text/sentences";
import { compare, exactDifference } from "./compare";

/** A passage in which both changed the same words. It stays as the writer has it. */
export interface Clash extends Span {
  was: string;
  becomes: string;
}

interface Group extends Span {
  edits: Replacement[];
}

/** A shorter passage may be somewhere else by chance. */
const SHORTEST_MOVED = 20;

/** Room for a blank line and a bullet. */
const LEEWAY = 8;
const PAIRED_MARK = /\*+|_+|`+|~~|==|[[\]]/g;
const SENTENCE_END = /[.!?](?=\s)|[。！？]/;
const MARK = /[*_`~=[\]#>]/;

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** Those of `edits`, which are in order, that overlap or meet a range. */
export function meeting<Each extends Span>(edits: Each[], { from, to }: Span): Each[] {
  return edits.slice(
    countBelow(edits, from, (each) => each.to),
    countBelow(edits, to + 1, (each) => each.from),
  );
}

/** What is only added or removed fits in several places, such as before a blank line or after it. */
export function near<Each extends Span>(edits: Each[], { from, to }: Span): Each[] {
  return meeting(edits, { from: from - LEEWAY, to: to + LEEWAY });
}

/** Whether one of `edits` does the same to `base` as `edit`. */
export function isAmong(edits: Replacement[], edit: Replacement, base: string): boolean {
  return near(edits, edit).some((other) => {
    const [from, to] = [Math.min(edit.from, other.from), Math.max(edit.to, other.to)];
    const made = (each: Replacement) => applied(base.slice(from, to), [each], from).replace(/\s+/g, " ");
    return made(edit) === made(other);
  });
}

/** Of two edits that overlap or meet. */
function clash(a: Replacement, b: Replacement, base: string): boolean {
  if (a.from < b.to && b.from < a.to) return true;
  // Marks that meet could pair with the wrong partner.
  const changesMarks = ({ from, to, insert }: Replacement) =>
    !insert.includes("\n") && MARK.test(base.slice(from, to) + insert);
  if (changesMarks(a) || changesMarks(b)) return true;
  const [added, other] = a.from === a.to ? [a, b] : [b, a];
  if (added.from < added.to) return false;
  // One addition that holds the other is the same thought, taken further.
  const [one, two] = [squeezed(added.insert), squeezed(other.insert)];
  if (other.from === other.to) return one.includes(two) || two.includes(one);
  if (one && two.includes(one)) return true;
  // Words added to a line that the other side took out would end up on a different one.
  return !added.insert.includes("\n") && !two && base.slice(other.from, other.to).includes("\n");
}

/** The edits of a passage stand or fall together, since one may open a mark that another closes. */
function byPassage(base: string, edits: Replacement[]): Group[] {
  const starts = offsetsOf(passagesOf(base));
  const groups: Group[] = [];
  for (const edit of edits) {
    const from = starts[
      Math.max(0, countBelow(starts, edit.from + Number(edit.to > edit.from)) - 1)
    ] as number;
    const to = starts[countBelow(starts, edit.to)] ?? base.length;
    const last = groups.at(-1);
    const isNext = last && !base.slice(last.edits.at(-1)?.to, edit.from).trim();
    if (last && (from < last.to || isNext))
      Object.assign(last, { to: Math.max(to, last.to), edits: [...last.edits, edit] });
    else groups.push({ from, to, edits: [edit] });
  }
  return groups;
}

function leavesMarkOpen(base: string, edits: Replacement[]): boolean {
  const marks = edits.flatMap(
    ({ from, to, insert }) => `${base.slice(from, to)} ${insert}`.match(PAIRED_MARK) ?? [],
  );
  return marks.length % 2 > 0;
}

/** Cuts a passage where a sentence ends between two edits, so that a clash holds back no other sentence. */
function bySentence(base: string, { from, to, edits }: Group): Group[] {
  const groups: Group[] = [{ from, to, edits: [] }];
  for (const edit of edits) {
    const last = groups.at(-1) as Group;
    const start = last.edits.at(-1)?.to ?? edit.from;
    const end = SENTENCE_END.exec(base.slice(start, edit.from));
    if (end && !leavesMarkOpen(base, last.edits)) {
      last.to = start + end.index + end[0].length;
      groups.push({ from: last.to, to, edits: [edit] });
    } else last.edits.push(edit);
  }
  return groups;
}

/** `edits` are in `base`. Gives them, and the clashes, at positions in `present`. */
export function catchUp(
  base: string,
  edits: Replacement[],
  present: string,
): { edits: Replacement[]; clashes: Clash[] } {
  const map = new PositionMap(ChangeSet.of(exactDifference(base, present), base.length));
  const ours = compare(base, present);
  const [moved, clashes]: [Replacement[], Clash[]] = [[], []];
  for (const { from, to, edits: all } of byPassage(base, edits).flatMap((each) => bySentence(base, each))) {
    const fresh = all.filter((edit) => !isAmong(ours, edit, base));
    const placed = fresh.map((edit) => placeOf(edit, base, present, map));
    const isClear = fresh.every((edit) => !meeting(ours, edit).some((each) => clash(each, edit, base)));
    if (isClear && placed.every(Boolean)) {
      moved.push(...(placed as Replacement[]));
      continue;
    }
    const [was, becomes] = [base.slice(from, to), applied(base.slice(from, to), all, from)];
    const place = { from: map.map(from, -1), to: map.map(to, 1) };
    if (becomes.trim() && squeezed(present.slice(place.from, place.to)).includes(squeezed(becomes))) continue;
    // The writer may only have moved the passage.
    const [at, start] = [present.indexOf(was.trim()), from + was.search(/\S/)];
    const isWithin = all.every((edit) => edit.from >= start && edit.to <= start + was.trim().length);
    const isOnce = (text: string) => text.indexOf(was.trim()) === text.lastIndexOf(was.trim());
    if (at >= 0 && was.length >= SHORTEST_MOVED && isWithin && isOnce(base) && isOnce(present))
      moved.push(...all.map((edit) => ({ ...edit, from: edit.from - start + at, to: edit.to - start + at })));
    else clashes.push({ ...place, was: was.trim(), becomes: becomes.trim() });
  }
  return { edits: moved.sort((a, b) => a.from - b.from || a.to - b.to), clashes };
}

/** Where the words that an edit replaces are now, whichever side of a changed line break they end at. */
function placeOf(edit: Replacement, base: string, present: string, map: PositionMap): Replacement | null {
  const old = base.slice(edit.from, edit.to);
  if (!old) {
    const [before, after] = [map.map(edit.from, -1), map.map(edit.from, 1)];
    // Of two additions at one place, what continues the line goes before new lines, and what leads into it after them.
    const ours = present.slice(before, after);
    const goesFirst = ours.startsWith("\n")
      ? !edit.insert.startsWith("\n")
      : !ours.endsWith("\n") && /^[^\s]|\n$/.test(edit.insert) && !/^\n/.test(edit.insert);
    const range = map.changeOver(edit.from);
    const isFirst = range ? range.fromA === edit.from : map.changeOver(edit.from - 1) ? false : goesFirst;
    return { ...edit, from: isFirst ? before : after, to: isFirst ? before : after };
  }
  const wordsOf = (text: string) => text.replace(/\s*\n[ \t>]*/g, " ");
  for (const from of [map.map(edit.from, 1), map.map(edit.from, -1)])
    for (const to of [map.map(edit.to, -1), map.map(edit.to, 1)])
      if (from <= to && wordsOf(present.slice(from, to)) === wordsOf(old)) return { ...edit, from, to };
  return null;
}
