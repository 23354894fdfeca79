// Cuts a Word file that was made of several documents into one part for each.
import { countBelow } from "../../base/sorted";
import type { Span } from "../../text/literal";
import { startBookmark } from "../origin";
import type { Leaf } from "./leaves";
import { byWords, twinsOf } from "./pairing";
import type { Accepted } from "./returned-text";
import { noteOf, Version } from "./version";

type Bookmarked = Accepted & { bookmarks: Map<string, Span> };

/** The index of the leaf that each document starts with, or -1 where its bookmark is gone. */
function bookmarkedLeaves({ bookmarks }: Bookmarked, leaves: Leaf[], count: number): number[] {
  return Array.from({ length: count }, (_, index) => {
    const place = bookmarks.get(startBookmark(index));
    return !index ? 0 : place ? countBelow(leaves, place.from, ({ to }) => to) : -1;
  });
}

/** The ranges of a text, one after another, with the changes and comments that start in them. */
function excerpt(whole: Accepted, ranges: Span[]): Accepted {
  const part: Accepted = { text: "", credits: [], threads: [] };
  for (const { from, to } of ranges) {
    const shift = part.text.length - from;
    const within = <Each extends Span>(all: Each[]) =>
      all
        .filter((each) => from <= each.from && (each.from < to || to === whole.text.length))
        .map((each) => ({ ...each, from: each.from + shift, to: Math.min(each.to, to) + shift }));
    part.credits.push(...within(whole.credits));
    part.threads.push(...within(whole.threads));
    part.text += `${whole.text.slice(from, to)}\n\n`;
  }
  return part;
}

/** Each part has the footnotes that it refers to. */
function cut(whole: Accepted, version: Version, starts: number[]): Accepted[] {
  const [body, notes] = [version.body(), version.notes()];
  const end = version.leaves.find((leaf) => noteOf(leaf) !== undefined)?.from ?? whole.text.length;
  const positionOf = (leaf = body.length) => body[leaf]?.from ?? end;
  return starts.map((start, index) => {
    const range = { from: index ? positionOf(start) : 0, to: positionOf(starts[index + 1]) };
    const text = whole.text.slice(range.from, range.to);
    const own = [...notes].filter(([label]) => text.includes(`[^${label}]`));
    return excerpt(whole, [
      range,
      ...own.map(([, leaves]) => ({ from: leaves[0]?.from ?? 0, to: leaves.at(-1)?.to ?? 0 })),
    ]);
  });
}

export function partsOf(
  sent: Bookmarked,
  theirs: Bookmarked,
  count: number,
): { sent: Accepted[]; theirs: Accepted[] } {
  if (count === 1) return { sent: [sent], theirs: [theirs] };
  const [sentVersion, theirVersion] = [new Version(sent.text), new Version(theirs.text)];
  const [sentBody, theirBody] = [sentVersion.body(), theirVersion.body()];
  const sentStarts = bookmarkedLeaves(sent, sentBody, count);
  const twins = twinsOf(
    sentBody.map((leaf) => byWords([leaf])),
    theirBody.map((leaf) => byWords([leaf])),
  );
  let last = 0;
  // A bookmark can be deleted, or move with its paragraph, so it only decides where new text between two documents goes.
  const theirStarts = bookmarkedLeaves(theirs, theirBody, count).map((marked, index) => {
    const start = sentStarts[index] as number;
    const first = twins.findIndex((twin) => twin >= start);
    const [earliest, latest] = [
      twins.findLastIndex((twin) => twin >= 0 && twin < start) + 1,
      first < 0 ? twins.length : first,
    ];
    last = Math.max(last, earliest <= marked && marked <= latest ? marked : latest);
    return last;
  });
  return { sent: cut(sent, sentVersion, sentStarts), theirs: cut(theirs, theirVersion, theirStarts) };
}
