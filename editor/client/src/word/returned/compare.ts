// The differences between two Markdown texts, in which a line break within a paragraph is a space like any other.
import { ChangeSet } from "@codemirror/state";
import { applied, difference, type Replacement } from "../../text/difference";
import { PositionMap } from "../../text/position-map";
import { leavesOf, marginLength } from "./leaves";

/** Not one after two spaces or a backslash, which a reader sees. */
const SOFT_BREAK = /(?<![ \\]) ?\n(.*)/g;
const MOST_ROUNDS = 10;
const PRIVATE_USE = 0xe000;

/** The text with each paragraph on one line, and the way back from its positions. */
function unwrapped(text: string): { text: string; back: PositionMap } {
  const [joins, quoted]: [Replacement[], Replacement[]] = [[], []];
  for (const { kind, from, prefix, opening, body, path } of leavesOf(text)) {
    const start = from + prefix.length + opening.length;
    // A line that enters or leaves a quote needs other marks, so spaces match only at the same depth.
    const depth = kind === "paragraph" ? path.filter((each) => each.kind === "quote").length : 0;
    const space = depth ? String.fromCharCode(PRIVATE_USE + depth) : " ";
    if (depth) quoted.push({ from: start, to: start + body.length, insert: body.replaceAll(" ", space) });
    for (const { 0: whole, 1: line = "", index } of kind === "paragraph" ? body.matchAll(SOFT_BREAK) : []) {
      const words = line.slice(marginLength(line, path)).trimStart();
      joins.push({ from: start + index, to: start + index + whole.length - words.length, insert: space });
    }
  }
  // A join's first character stands for it, so only the rest shifts positions.
  const shifts = joins.map(({ from, to }) => ({ from: from + 1, to }));
  return {
    text: applied(applied(text, quoted), joins),
    back: new PositionMap(ChangeSet.of(shifts, text.length).invertedDesc),
  };
}

/** Without a time limit, since it runs in a worker and a coarse result would claim edits that nobody made. */
export const exactDifference = (before: string, after: string) =>
  difference(before, after, 0, Number.POSITIVE_INFINITY);

function unwrappedDifference(ours: string, theirs: string): Replacement[] {
  const [one, other] = [unwrapped(ours.trimEnd()), unwrapped(theirs.trimEnd())];
  let shift = 0;
  return exactDifference(one.text, other.text).map(({ from, to, insert }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return {
      from: one.back.map(from, 1),
      to: one.back.map(to, 1),
      insert: theirs.slice(other.back.map(start, 1), other.back.map(start + insert.length, 1)),
    };
  });
}

/** What to replace in `ours` so that it says what `theirs` does. Both have plain line breaks. */
export function compare(ours: string, theirs: string): Replacement[] {
  const edits = unwrappedDifference(ours, theirs);
  let result = applied(ours, edits);
  // A line break that stayed may now be in a heading, or come before words that start a block.
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const more = edits.length ? unwrappedDifference(result, theirs) : [];
    if (!more.length) return round ? exactDifference(ours, result) : edits;
    result = applied(result, more);
  }
  return exactDifference(ours, theirs);
}
