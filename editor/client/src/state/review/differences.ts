// Restates an edit as whole words and whole paragraphs, which can be taken back one by one without gluing text together.
import type { Text } from "@codemirror/state";
import type { ChangedRange } from "../../text/position-map";
import { FRESH_LINE } from "../../text/sentences";
import { SPACED } from "../../text/words";
import { BLANK_LINES, PARAGRAPH, type Whole } from "./marks";

/** Only its identity counts: differences that share a `Place` become one change. */
export type Place = object;

/** Positions are in the old text. A difference of whole paragraphs either removes or inserts, never both. */
export interface Difference {
  from: number;
  to: number;
  insert: string;
  place: Place;
  whole?: Whole;
  /** Shared by the two ends of a move. `inner` is how the text changed on its way. */
  move?: { inner: Difference[] };
}

/** How far a span grows at most, over letters or over blank lines. */
const REACH = 200;
const LETTERS = String.raw`[${SPACED}\p{M}]`;
const STARTS_WITH_LETTERS = new RegExp(`^${LETTERS}*`, "v");
const LETTERS_BEFORE_END = new RegExp(`(?<=(${LETTERS}*))$`, "vy");
const GAP = new RegExp(
  String.raw`\n(?:(?:[ \t]*\n)+|(?=${FRESH_LINE})|(?<=^ {0,3}#{1,6}[ \t][^\n]{0,500}\n))`,
  "gm",
);

export function lettersAtEnd(text: string): number {
  LETTERS_BEFORE_END.lastIndex = text.length;
  return LETTERS_BEFORE_END.exec(text)?.[1]?.length ?? 0;
}
export const lettersAtStart = (text: string) => STARTS_WITH_LETTERS.exec(text)?.[0].length ?? 0;

export function levelOf(paragraphs: string): number {
  const [, hashes, underline] = /^\s*(?:(#{1,6})(?:\s|$)|.+\n {0,3}(=+|-+) *(?:\n|$))/.exec(paragraphs) ?? [];
  return hashes?.length ?? (underline ? Number(underline[0] === "-") + 1 : PARAGRAPH);
}

const grown = ({ fromA, toA, fromB, toB }: ChangedRange, left: number, right: number): ChangedRange => ({
  fromA: fromA - left,
  toA: toA + right,
  fromB: fromB - left,
  toB: toB + right,
});

/** Takes in the rest of each word that a span cuts and, if it has a line break, the blank space around it. */
function widened(spans: ChangedRange[], before: Text, after: Text): ChangedRange[] {
  const result: ChangedRange[] = [];
  spans.forEach((span, index) => {
    const [low, high] = [spans[index - 1]?.toA ?? 0, spans[index + 1]?.fromA ?? before.length];
    const left = before.sliceString(Math.max(low, span.fromA - REACH), span.fromA);
    const right = before.sliceString(span.toA, Math.min(high, span.toA + REACH));
    const sides = [before.sliceString(span.fromA, span.toA), after.sliceString(span.fromB, span.toB)];
    const hasBreak = sides.some((side) => side.includes("\n"));
    const toLeft = sides.some((side) => lettersAtStart(side + right)) ? lettersAtEnd(left) : 0;
    const toRight = sides.some((side) => lettersAtEnd(left + side.slice(-2))) ? lettersAtStart(right) : 0;
    const wide = grown(
      span,
      toLeft || (hasBreak ? left.length - left.trimEnd().length : 0),
      toRight || (hasBreak ? right.length - right.trimStart().length : 0),
    );
    const last = result.at(-1);
    if (last && last.toA >= wide.fromA) Object.assign(last, { toA: wide.toA, toB: wide.toB });
    else result.push(wide);
  });
  return result;
}

/** The gaps between paragraphs in a range, at offsets into it. The document's ends count, however narrow. */
function gapsIn(doc: Text, from: number, to: number): Array<[from: number, to: number]> {
  const lead = doc.sliceString(Math.max(doc.lineAt(from).from, from - REACH), from);
  const text = doc.sliceString(from, to);
  // A letter at the end keeps the end of the sample from passing for an empty line.
  const sample = `${lead}${text}${doc.sliceString(to, to + 20)}x`;
  const gaps = [...sample.matchAll(GAP)]
    .map(({ 0: gap, index }): [number, number] => [index - lead.length, index - lead.length + gap.length])
    .filter(([start]) => start < text.length)
    .map(([start, end]): [number, number] => [start, Math.min(end, text.length)]);
  const textEnd = text.trimEnd().length;
  if (to === doc.length) {
    const start = text.indexOf("\n", textEnd);
    while ((gaps.at(-1)?.[0] ?? -1) >= textEnd) gaps.pop();
    gaps.push([start < 0 ? text.length : start, text.length]);
  }
  if (from === 0 && gaps[0]?.[0] !== 0) gaps.unshift([0, 0]);
  return gaps;
}

/** `text` cut at its gaps, as paragraphs that each keep the gap on one side. */
export function paragraphsIn(text: string, gap: Whole["gap"]): string[] {
  const cuts = [...`${text}x`.matchAll(GAP)].map(({ 0: found, index }) =>
    gap === "after" ? index + found.length : index,
  );
  const ends = [...cuts.filter((cut) => cut > 0 && cut < text.length), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

/** Leaves out the blank space that both sides start or end with. */
function trimmed(from: number, old: string, now: string): Pick<Difference, "from" | "to" | "insert"> {
  const isShared = (a?: string, b?: string) => a === b && /\s/.test(a ?? "");
  const shorter = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  if (old === now) start = shorter;
  while (start < shorter && isShared(old[start], now[start])) start++;
  while (start + end < shorter && isShared(old.at(-1 - end), now.at(-1 - end))) end++;
  return { from: from + start, to: from + old.length - end, insert: now.slice(start, now.length - end) };
}

/** Cuts old or new text in four: the end of a paragraph, whole paragraphs and a gap in either order, and the start of the next. */
function partsOf(text: string, gaps: Array<[number, number]>, gapIsAfter: boolean) {
  const [first, last] = [gaps[0], gaps.at(-1)] as [[number, number], [number, number]];
  const middle = gapIsAfter ? first[1] : last[0];
  const [one, two] = [text.slice(first[0], middle), text.slice(middle, last[1])];
  return [text.slice(0, first[0]), one, two, text.slice(last[1])] as const;
}

function differencesIn(span: ChangedRange, before: Text, after: Text, isMixed: boolean): Difference[] {
  const { fromA, toA, fromB, toB } = span;
  const [old, now, place] = [before.sliceString(fromA, toA), after.sliceString(fromB, toB), {}];
  const asWords = () => [{ ...trimmed(fromA, old, now), place }];
  if (!old.includes("\n") && !now.includes("\n")) return asWords();
  const [oldGaps, newGaps] = [gapsIn(before, fromA, toA), gapsIn(after, fromB, toB)];
  if (!oldGaps.length || !newGaps.length) return asWords();

  const gapIsAfter = fromA === 0 && toA < before.length;
  const newParts = partsOf(now, newGaps, gapIsAfter);
  let from = fromA;
  return partsOf(old, oldGaps, gapIsAfter).flatMap((was, index): Difference[] => {
    const [start, is] = [from, newParts[index] as string];
    from += was.length;
    if (index === 0 || index === 3) return [{ ...trimmed(start, was, is), place }];
    const gap = gapIsAfter ? "after" : "before";
    if (index === (gapIsAfter ? 1 : 2))
      return [
        {
          // The gap that stayed in the text may be another one, whose line breaks the file spells differently.
          ...(isMixed ? { from: start, to: from, insert: is } : trimmed(start, was, is)),
          place,
          whole: { level: BLANK_LINES, gap },
        },
      ];
    const whole = (text: string): Whole => ({
      level: levelOf(text),
      gap: gapIsAfter || text.startsWith("\n") ? gap : "none",
    });
    return [
      { from: start, to: from, insert: "", place, whole: whole(was) },
      { from, to: from, insert: is, place, whole: whole(is) },
    ];
  });
}

export const isEmpty = ({ from, to, insert }: Difference) => from === to && !insert;

export function differencesOf(
  spans: ChangedRange[],
  before: Text,
  after: Text,
  hasUnusualEndings = (_span: ChangedRange) => false,
): Difference[] {
  return widened(spans, before, after)
    .flatMap((span) => differencesIn(span, before, after, hasUnusualEndings(span)))
    .filter((difference) => !isEmpty(difference));
}
