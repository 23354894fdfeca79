// One document as a colleague sent it back, spelled as the writer spells it.
import { applied } from "../../text/difference";
import type { Span } from "../../text/literal";
import type { ReviewedText, WordThread } from "../types";
import { carry, type Missed } from "./carry";
import { meeting } from "./catch-up";

/** Where a tracked change was. */
export interface Credit extends Span {
  author: string;
  removed: string;
}

/** Its positions are in `text`. */
export interface ReturnedText {
  /** The Markdown that was exported. */
  base: string;
  text: string;
  /** Of the edits that were not tracked. */
  author: string;
  credits: Credit[];
  threads: WordThread[];
  missed: Array<Missed & { author: string }>;
}

/** What a Word file reads as with every tracked change accepted. */
export type Accepted = Pick<ReturnedText, "text" | "credits" | "threads">;

export function accepted({ before, changes, threads }: ReviewedText): Accepted {
  let shift = 0;
  const credits = changes.map(({ from, to, insert, author }) => {
    const start = from + shift;
    shift += insert.length - (to - from);
    return { from: start, to: start + insert.length, author, removed: before.slice(from, to) };
  });
  return { text: applied(before, changes), credits, threads };
}

/** `sent` is how an untouched Word file of `base` reads. */
export function returnedText(
  base: string,
  sent: string,
  returned: Accepted,
  author: string,
  isConverted = false,
): ReturnedText {
  const { text: theirs, credits: tracked } = returned;
  const { text, missed, locate } = carry(base, sent, theirs, isConverted);
  const trimmed = ({ from, to }: Span): Span => {
    const words = theirs.slice(from, to);
    return words.trim()
      ? { from: from + words.search(/\S/), to: from + words.trimEnd().length }
      : { from, to };
  };
  const authorOf = ({ theirs: place, was }: Missed) =>
    (place ? meeting(tracked, place)[0] : tracked.find(({ removed }) => removed.includes(was)))?.author ??
    author;
  return {
    base,
    text,
    author,
    credits: tracked.map((each) => ({ ...each, ...locate(trimmed(each)) })).sort((a, b) => a.from - b.from),
    threads: returned.threads.map((thread) => ({ ...thread, ...locate(trimmed(thread)) })),
    missed: missed.map((each) => ({ ...each, author: authorOf(each) })),
  };
}
