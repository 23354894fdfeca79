// Three-way merge, sentence by sentence. `base` is the common ancestor, `kept` ("ours") is the document as it is now,
// and `incoming` ("theirs") is the version that an agent or another program made from `base`.
import { differingRanges, unpairedRanges } from "./alignment";
import { applied, asReplacements, difference, differenceDeadline, type Replacement } from "./difference";
import type { ChangedRange } from "./position-map";
import { passagesOf, sentencesOf } from "./sentences";
import { likeness, vocabulary } from "./words";

const LONG_TEXT = 10_000;

function changedSentences(base: string[], text: string): Replacement[] {
  const sentences = sentencesOf(text);
  const ranges = unpairedRanges(base, sentences).flatMap((range) => differingRanges(base, sentences, range));
  return asReplacements(base, sentences, ranges).flatMap((change, index) => {
    const last = base[(ranges[index] as ChangedRange).toA - 1];
    return last?.trim() && change.from < change.to ? splitOffAddedLines(change, last) : [change];
  });
}

/**
 * Makes lines that were added below a changed sentence a separate change, so that they don't conflict with text that
 * the other side added to the end of that sentence's line.
 */
function splitOffAddedLines(change: Replacement, lastSentence: string): Replacement[] {
  const passages = passagesOf(change.insert);
  if (passages.length < 2) return [change];
  const words = vocabulary(lastSentence);
  const scores = passages.map((passage) => likeness(words, vocabulary(passage)));
  const end = scores.indexOf(scores.reduce((best, score) => Math.max(best, score))) + 1;
  if (end === passages.length) return [change];
  return [
    { ...change, insert: passages.slice(0, end).join("") },
    { from: change.to, to: change.to, insert: passages.slice(end).join("") },
  ];
}

const isInsertion = ({ from, to }: Replacement) => from === to;
const isSame = (a: Replacement, b: Replacement) =>
  a.from === b.from && a.to === b.to && a.insert === b.insert;

/** Whether one side added text to a line that the other removed. Merging would put it on a different line. */
function addsToRemovedLine(added: Replacement, removed: Replacement, base: string): boolean {
  if (!isInsertion(added) || removed.insert || !base.slice(removed.from, removed.to).includes("\n"))
    return false;
  if (added.from === removed.to) return base[removed.to - 1] !== "\n" && !added.insert.startsWith("\n");
  return base[removed.from] !== "\n" && !added.insert.endsWith("\n");
}

/** Whether two changes, which overlap or touch, can't both be applied. */
function conflicts(a: Replacement, b: Replacement, base: string): boolean {
  if (a.from < b.to && b.from < a.to) return true;
  if (!isInsertion(a) || !isInsertion(b))
    return addsToRemovedLine(a, b, base) || addsToRemovedLine(b, a, base);
  // If one insertion contains the other, they are two drafts of the same sentence.
  const [one, other] = [a.insert.trim(), b.insert.trim()];
  return one !== "" && other !== "" && (one.includes(other) || other.includes(one));
}

/**
 * Sorts insertions at the same position. One that continues the text before it goes first, and one that leads into
 * the text after it goes last.
 */
function orderAtSamePlace({ from, to, insert }: Replacement, base: string): number {
  if (from < to) return 6;
  if (/^\s/.test(insert)) return insert.startsWith("\n") ? 2 : 1;
  if (/\s$/.test(insert)) return insert.endsWith("\n") ? 3 : 4;
  return /\S/.test(base[from - 1] ?? "") ? 0 : 5;
}

/**
 * Trims from the edges of `change` any sentences that the other side inserted there too. An agent may have seen them
 * in an excerpt and copied them.
 */
function withoutRepeatedInsertions(change: Replacement, others: Replacement[]): Replacement {
  let { insert } = change;
  for (const other of others.filter((each) => isInsertion(each) && !isInsertion(change))) {
    const [own, added] = [sentencesOf(insert), sentencesOf(other.insert).length];
    if (own.length <= added) continue;
    if (other.from === change.to && own.slice(-added).join("") === other.insert)
      insert = own.slice(0, -added).join("");
    if (other.from === change.from && own.slice(0, added).join("") === other.insert)
      insert = own.slice(added).join("");
  }
  return { ...change, insert };
}

/** Whether a sentence that both sides added has ended up in the merged text twice. */
function duplicatesSentence(
  base: string[],
  ours: Replacement[],
  versions: [kept: string, incoming: string, merged: string],
): boolean {
  const old = new Set(base);
  const added = ours
    .flatMap((change) => (isInsertion(change) ? sentencesOf(change.insert) : []))
    .filter((sentence) => !old.has(sentence) && /^[^`~]*\p{L}/u.test(sentence));
  const counts = added.length ? versions.map((text) => Map.groupBy(sentencesOf(text), (each) => each)) : [];
  return added.some((sentence) => {
    const [kept = 0, incoming = 0, merged = 0] = counts.map((each) => each.get(sentence)?.length);
    return incoming > 0 && merged > Math.max(kept, incoming);
  });
}

function mergeSentences(base: string, kept: string, incoming: string): string | null {
  if (kept === base || kept === incoming) return incoming;
  if (incoming === base) return kept;
  const sentences = sentencesOf(base);
  const ours = changedSentences(sentences, kept);
  const deadline = differenceDeadline();
  const theirs: Replacement[][] = [];
  let next = 0;
  for (const change of changedSentences(sentences, incoming)) {
    while ((ours[next]?.to ?? change.from) < change.from) next++;
    let last = next;
    while ((ours[last]?.from ?? Number.POSITIVE_INFINITY) <= change.to) last++;
    const near = ours.slice(next, last);
    if (near.some((other) => isSame(other, change))) continue;
    if (near.some((other) => conflicts(other, change, base))) return null;
    const { from, to, insert } = withoutRepeatedInsertions(change, near);
    theirs.push(difference(base.slice(from, to), insert, from, deadline));
  }
  const all = ours
    .concat(theirs.flat())
    .sort((a, b) => a.from - b.from || orderAtSamePlace(a, base) - orderAtSamePlace(b, base));
  const merged = applied(base, all);
  return duplicatesSentence(sentences, ours, [kept, incoming, merged]) ? null : merged;
}

/** `base` with the changes of both `kept` and `incoming`. Null if they changed the same sentence differently. */
export function merge(base: string, kept: string, incoming: string): string | null {
  if (kept === base) return incoming;
  if (base.length < LONG_TEXT) return mergeSentences(base, kept, incoming);
  // Finding sentences is slow, so a long text is first cut down to the passages that either side changed.
  return mergePassages(base, kept, incoming, () => null);
}

function mergePassages(
  base: string,
  kept: string,
  incoming: string,
  onClash: (ours: string, theirs: string) => string | null,
): string | null {
  const passages = passagesOf(base);
  const sides = [kept, incoming].map((text) => {
    const theirs = passagesOf(text);
    return asReplacements(passages, theirs, unpairedRanges(passages, theirs));
  });
  const merged: Replacement[] = [];
  for (const { from, to, changes } of clusters(sides)) {
    const part = base.slice(from, to);
    const [ours = part, theirs = part] = changes.map((each) => applied(part, each, from));
    const insert = mergeSentences(part, ours, theirs) ?? onClash(ours, theirs);
    if (insert === null) return null;
    merged.push({ from, to, insert });
  }
  return applied(base, merged);
}

/** Like `merge`, but where both changed the same sentence, that passage is there twice: as kept, then as it came. */
export function mergeKeepingBoth(
  base: string,
  kept: string,
  incoming: string,
): { text: string; hasClash: boolean } {
  if (kept === base || kept === incoming) return { text: incoming, hasClash: false };
  let hasClash = false;
  const text = mergePassages(base, kept, incoming, (ours, theirs) => {
    hasClash = true;
    if (!ours.trim() || !theirs.trim()) return ours.trim() ? ours : theirs;
    // An item or a row comes with its line break, and a paragraph with its blank line.
    const isItem = /^\n[ \t>]*([-+*|]|\d+[.)])/.test(theirs);
    return isItem ? ours + theirs : `${ours.trimEnd()}\n\n${theirs.replace(/^\n+/, "")}`;
  });
  return { text: text as string, hasClash };
}

/** Groups changes that overlap or meet, keeping those of each side apart. */
function clusters(sides: Replacement[][]) {
  const found: Array<{ from: number; to: number; changes: Replacement[][] }> = [];
  const all = sides.flatMap((changes, side) => changes.map((change) => ({ change, side })));
  for (const { change, side } of all.sort((a, b) => a.change.from - b.change.from)) {
    let cluster = found.at(-1);
    if (!cluster || cluster.to < change.from) {
      cluster = { from: change.from, to: change.to, changes: sides.map(() => []) };
      found.push(cluster);
    }
    cluster.to = Math.max(cluster.to, change.to);
    cluster.changes[side]?.push(change);
  }
  return found;
}
