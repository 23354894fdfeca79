// A tracked change can alter marks far from itself, such as a list's numbers. So the text is written once for each
// author, with one more author's changes accepted each time, and what differs is theirs.
import { difference, type Replacement } from "../../text/difference";
import type { TrackedChange } from "../types";

/** After this long, large passages that differ are replaced whole. */
const TIME_LIMIT_MS = 5000;

/** A change, and where its new text lies in the latest version. */
interface Placed extends TrackedChange {
  start: number;
}

/** Adds one author's edits of `text` to the changes that led to it. Those that overlap become one. */
function withEdits(
  changes: TrackedChange[],
  text: string,
  edits: Replacement[],
  author: string,
): TrackedChange[] {
  let shift = 0;
  const placed = changes.map((change): Placed => {
    const start = change.from + shift;
    shift += change.insert.length - (change.to - change.from);
    return { ...change, start };
  });
  const all = [
    ...placed.map((change) => ({
      from: change.start,
      to: change.start + change.insert.length,
      change,
      insert: "",
    })),
    ...edits.map((edit) => ({ ...edit, change: undefined })),
  ].sort((a, b) => a.from - b.from || a.to - b.to);

  const result: TrackedChange[] = [];
  shift = 0;
  for (let index = 0; index < all.length; ) {
    const { from } = all[index] as Replacement;
    const start = from - shift;
    const authors = new Set<string>();
    let [to, copied, insert] = [from, from, ""];
    for (let next = all[index]; next && (!authors.size || next.from < to); next = all[++index]) {
      const { change } = next;
      to = Math.max(to, next.to);
      authors.add(change?.author ?? author);
      if (change) shift += change.insert.length - (change.to - change.from);
      else [insert, copied] = [insert + text.slice(copied, next.from) + next.insert, next.to];
    }
    result.push({
      from: start,
      to: to - shift,
      insert: insert + text.slice(copied, to),
      author: together(authors),
    });
  }
  return result;
}

const together = (authors: Set<string>) =>
  [...new Set([...authors].flatMap((each) => each.split(" & ")))].join(" & ");

/** `textWith` gives the text that has the changes of the first so many authors. */
export function changesBetween(
  authors: string[],
  textWith: (count: number) => string,
): { before: string; changes: TrackedChange[] } {
  const before = textWith(0);
  let [text, changes] = [before, [] as TrackedChange[]];
  let timeLeft = TIME_LIMIT_MS;
  for (const [index, author] of authors.entries()) {
    const next = textWith(index + 1);
    const began = performance.now();
    changes = withEdits(changes, text, difference(text, next, 0, began + timeLeft), author);
    timeLeft -= performance.now() - began;
    text = next;
  }
  return { before, changes: changes.filter(({ from, to, insert }) => before.slice(from, to) !== insert) };
}
