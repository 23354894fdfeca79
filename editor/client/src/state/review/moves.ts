// Finds the sections and paragraphs that an edit removed in one place and inserted in another.

import type { Text } from "@codemirror/state";
import { titleOf } from "../../text/blocks";
import { changesBetween, differenceDeadline } from "../../text/difference";
import { toText } from "../../text/lines";
import { changedRanges } from "../../text/position-map";
import { likeness, vocabulary } from "../../text/words";
import { type Difference, differencesOf, isEmpty, levelOf, paragraphsIn } from "./differences";
import { BLANK_LINES, PARAGRAPH, type Whole } from "./marks";

/** Sections of the same title that share fewer of their words are two sections. */
const SAME_SECTION = 0.5;
const HEADING_MARKS = /^[#=\s-]*$/;

/** A paragraph that a difference removes or inserts, with its gap. */
interface Paragraph {
  text: string;
  of: Difference;
  /** The paragraphs that it moved with, and what they are at the other end. */
  pair?: Pair;
}

type Pair = [removed: Paragraph[], inserted: Paragraph[]];

const textOf = (paragraphs: Paragraph[]) => paragraphs.map(({ text }) => text).join("");

/** Cuts a list before each item that `startsAnew`. */
function cut<Item>(items: Item[], startsAnew: (item: Item, previous: Item) => boolean): Item[][] {
  const groups: Item[][] = [];
  items.forEach((item, index) => {
    if (!index || startsAnew(item, items[index - 1] as Item)) groups.push([]);
    groups.at(-1)?.push(item);
  });
  return groups;
}

function sectionsIn(paragraphs: Paragraph[]): Paragraph[][] {
  const isHeading = ({ text }: Paragraph) => levelOf(text) < PARAGRAPH;
  return cut(paragraphs, (each, previous) => isHeading(each) || each.of !== previous.of).filter(([first]) =>
    isHeading(first as Paragraph),
  );
}

/** Pairs the groups that are the only ones with their key, on both sides. */
function pairBy(removed: Paragraph[][], inserted: Paragraph[][], keyOf: (text: string) => string): void {
  const byKey = (groups: Paragraph[][]) =>
    Map.groupBy(
      groups.filter((group) => !group[0]?.pair),
      (group) => keyOf(textOf(group).trim()),
    );
  const arrivals = byKey(inserted);
  for (const [key, [from, twin]] of byKey(removed)) {
    const [to, otherTwin] = arrivals.get(key) ?? [];
    if (!from || !to || twin || otherTwin || from[0]?.of.place === to[0]?.of.place) continue;
    if (likeness(vocabulary(textOf(from)), vocabulary(textOf(to))) < SAME_SECTION) continue;
    const pair: Pair = [from, to];
    for (const paragraph of [...from, ...to]) paragraph.pair = pair;
  }
}

/** Neighbours that stay neighbours are one move. */
function joinPairs(removed: Paragraph[], inserted: Paragraph[]): void {
  const following = new Map(inserted.map((each, index) => [each, inserted[index + 1]]));
  removed.forEach(({ pair, of }, index) => {
    const previous = removed[index - 1];
    if (!pair || !previous?.pair || previous.pair === pair || previous.of !== of) return;
    const [end, start] = [previous.pair[1].at(-1) as Paragraph, pair[1][0] as Paragraph];
    if (following.get(end) !== start || end.of !== start.of) return;
    for (const side of [0, 1] as const) {
      for (const paragraph of pair[side]) {
        previous.pair[side].push(paragraph);
        paragraph.pair = previous.pair;
      }
    }
  });
}

/** Paragraphs as the gap before them, their text, and the gap after. */
function withoutGaps(text: string): [string, string, string] {
  const start = text.lastIndexOf("\n", text.length - text.trimStart().length) + 1;
  const end = text.indexOf("\n", text.trimEnd().length);
  return end < 0
    ? [text.slice(0, start), text.slice(start), ""]
    : [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** How the text changed as it moved. A new level belongs to the move, and new words are changes of their own. */
function innerDifferences([removed, inserted]: Pair, offset: number, move: object, deadline: number) {
  const [old, now] = [withoutGaps(textOf(removed))[1], withoutGaps(textOf(inserted))[1]];
  const spans = changedRanges(changesBetween(old, now, deadline));
  return differencesOf(spans, toText(old), toText(now)).map((each) => ({
    ...each,
    from: each.from + offset,
    to: each.to + offset,
    place: HEADING_MARKS.test(old.slice(each.from, each.to) + each.insert) ? move : each.place,
  }));
}

/** The differences, with each move set apart from what was removed or inserted beside it. */
export function withMoves(differences: Difference[], before: Text): Difference[] {
  const wholes = differences.filter(({ whole }) => whole && whole.level !== BLANK_LINES);
  if (!wholes.some(({ insert }) => insert) || wholes.every(({ insert }) => insert)) return differences;
  const paragraphs = wholes.flatMap((of) =>
    paragraphsIn(of.insert || before.sliceString(of.from, of.to), (of.whole as Whole).gap).map(
      (text): Paragraph => ({ text, of }),
    ),
  );
  const [removed, inserted] = [
    paragraphs.filter(({ of }) => !of.insert),
    paragraphs.filter(({ of }) => of.insert),
  ];
  for (const keyOf of [String, titleOf]) pairBy(sectionsIn(removed), sectionsIn(inserted), keyOf);
  const singly = (some: Paragraph[]) => some.map((each) => [each]);
  pairBy(singly(removed), singly(inserted), String);
  joinPairs(removed, inserted);

  const moves = new Map<Pair, { inner: Difference[] }>();
  const deadline = differenceDeadline();
  /** What is left of a span besides its moves, by its place. Blank lines alone go with a move. */
  const leftovers = new Map<object, object>();
  const byDifference = Map.groupBy(paragraphs, ({ of }) => of);

  function split(each: Difference, own: Paragraph[]): Difference[] {
    let { from } = each;
    function next(text: string, fields: Partial<Difference>): Difference {
      if (each.insert) return { ...each, ...fields, insert: text };
      from += text.length;
      return { ...each, ...fields, from: from - text.length, to: from };
    }
    return cut(own, (paragraph, previous) => paragraph.pair !== previous.pair).flatMap((group) => {
      const [text, pair] = [textOf(group), group[0]?.pair];
      const { gap } = each.whole as Whole;
      const whole: Whole = { level: levelOf(text), gap: gap === "none" && text[0] === "\n" ? "before" : gap };
      if (!pair) return next(text, { whole });
      const move = moves.get(pair) ?? { inner: [] };
      moves.set(pair, move);
      leftovers.set(each.place, move);
      const [lead, core, trail] = withoutGaps(text);
      if (!each.insert) move.inner = innerDifferences(pair, from + lead.length, move, deadline);
      const fields = { whole, place: move };
      return [next(lead, fields), next(core, { ...fields, move }), next(trail, fields)];
    });
  }

  const all = differences.flatMap((each) => {
    const own = byDifference.get(each);
    return own ? split(each, own) : each;
  });
  return all
    .filter((each) => !isEmpty(each))
    .map((each) =>
      each.whole?.level === BLANK_LINES ? { ...each, place: leftovers.get(each.place) ?? each.place } : each,
    );
}
