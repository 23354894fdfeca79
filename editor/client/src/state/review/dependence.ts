// Says which differences can't be decided apart, because a mixture of them would be text that nobody wrote.
import type { Text } from "@codemirror/state";
import { FRESH_LINE } from "../../text/sentences";
import type { Difference, Place } from "./differences";
import { PARAGRAPH, type PlacedMark } from "./marks";

/** Differences that are further apart count as being in different sentences. */
const LONGEST_SENTENCE = 2000;
const NEW_PARAGRAPH = new RegExp(String.raw`\n(?=${FRESH_LINE})`, "m");
const SENTENCE_END = /[.!?…؟।][\p{Pe}\p{Pf}"'*_`]*\s+(?![\s\p{Ll}])|[。！？]/u;
const PAIRED = /```|~~~|:::|\*\*|__|~~|\$\$|[*`$"]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|[[\]()“”]/gu;
const OPENERS: Record<string, string> = { "]": "[", ")": "(", "”": "“" };

/** Whether the text from `from` to `to` holds a match. What follows it can tell what kind of line starts there. */
function holds(pattern: RegExp, doc: Text, from: number, to: number): boolean {
  if (to - from > LONGEST_SENTENCE) return true;
  const found = pattern.exec(`${doc.sliceString(from, to + 12)}X`);
  return found !== null && found.index + found[0].length <= to - from;
}

function textOf(mark: PlacedMark, doc: Text): string {
  return mark.kind === "deleted" ? mark.text : doc.sliceString(mark.from, mark.to);
}

/** Whether a line break starts the mark, so that the text before it can be kept or reverted by itself. */
function startsApart(mark: PlacedMark, doc: Text): boolean {
  if (mark.kind === "closes") return true;
  const first =
    mark.kind === "deleted" ? mark.text[0] : mark.length && doc.sliceString(mark.from, mark.from + 1);
  return mark.whole?.gap === "before" && first === "\n";
}

function endsApart(mark: PlacedMark, doc: Text): boolean {
  if (mark.kind === "opens") return true;
  const last =
    mark.kind === "deleted" ? mark.text.at(-1) : mark.length && doc.sliceString(mark.to - 1, mark.to);
  return mark.whole?.gap === "after" && last === "\n";
}

/** Whether two neighbouring marks must be one change. */
export function belongTogether(left: PlacedMark, right: PlacedMark, doc: Text): boolean {
  if (!left.whole && !right.whole)
    return ![NEW_PARAGRAPH, SENTENCE_END].some((pattern) => holds(pattern, doc, left.to, right.from));
  if (holds(/\S/, doc, left.to, right.from)) return false;
  // Words that split or join paragraphs change where the paragraphs beside them begin and end.
  if ([left, right].some((mark) => !mark.whole && textOf(mark, doc).includes("\n"))) return true;
  if (left.to < right.from) return false;
  const isAddedSection = left.kind === "inserted" && left.whole?.level && left.whole.level < PARAGRAPH;
  if (isAddedSection && right.kind === "inserted" && right.whole?.level === PARAGRAPH) return true;
  return !startsApart(right, doc) && !endsApart(left, doc);
}

/** Notes the brackets, quotes and emphasis marks that `text` opens or closes. */
function toggle(open: Set<string>, text: string): void {
  for (const [found] of text.matchAll(PAIRED)) {
    const name = OPENERS[found] ?? found;
    if (!open.delete(name)) open.add(name);
  }
}

/** Pairs of places in one edit that must be one change: both ends of a bracket or emphasis, or a rewrapped paragraph. */
export function tiedPlaces(differences: Difference[], before: Text): Array<[Place, Place]> {
  const tied: Array<[Place, Place]> = [];
  const open = new Set<string>();
  let since = 0;
  const isSpacing = ({ from, to, insert, whole }: Difference) =>
    !whole && !(before.sliceString(from, to) + insert).trim();
  differences.forEach((each, index) => {
    const previous = differences[index - 1];
    const isNear = previous && !previous.whole && !holds(NEW_PARAGRAPH, before, previous.to, each.from);
    if (isNear && !each.whole && (isSpacing(each) || isSpacing(previous)))
      tied.push([previous.place, each.place]);
    // Only a fence stays open from one paragraph to the next.
    if (!isNear) for (const name of open) if (name.length < 3 && name !== "$$") open.delete(name);
    if (!open.size) since = index;
    toggle(open, `${before.sliceString(each.from, each.to)} ${each.insert}`);
    if (open.size) return;
    for (const { place } of differences.slice(since, index)) tied.push([place, each.place]);
  });
  return tied;
}
