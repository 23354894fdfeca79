import type { ChangeDesc, Text } from "@codemirror/state";
import { changesBetween } from "../../text/difference";
import type { Span } from "../../text/literal";
import { changedRanges } from "../../text/position-map";
import { wordCountOf } from "../../text/word-count";

/** The lines of one text from `first` up to `end`, and the words in them that differ. */
export interface Side {
  first: number;
  end: number;
  spans: Span[];
}

export interface Hunk {
  removed: Side;
  added: Side;
}

function extend(side: Side, doc: Text, span: Span): void {
  side.end = doc.lineAt(span.to).number + 1;
  if (span.to > span.from) side.spans.push(span);
}

/** A change that ends at the start of a line, or begins at the end of one, has not touched that line. */
function trim({ removed, added }: Hunk, before: Text, after: Text): void {
  const same = (a: number, b: number) =>
    removed.first < removed.end && added.first < added.end && before.line(a).text === after.line(b).text;
  for (; same(removed.end - 1, added.end - 1); added.end--) removed.end--;
  for (; same(removed.first, added.first); added.first++) removed.first++;
}

export function hunksBetween(
  before: Text,
  after: Text,
  changes: ChangeDesc = changesBetween(before, after),
): Hunk[] {
  const hunks: Hunk[] = [];
  for (const { fromA, toA, fromB, toB } of changedRanges(changes)) {
    const first = before.lineAt(fromA).number;
    let hunk = hunks.at(-1);
    if (!hunk || first > hunk.removed.end) {
      const startingAt = (line: number): Side => ({ first: line, end: line, spans: [] });
      hunk = { removed: startingAt(first), added: startingAt(after.lineAt(fromB).number) };
      hunks.push(hunk);
    }
    extend(hunk.removed, before, { from: fromA, to: toA });
    extend(hunk.added, after, { from: fromB, to: toB });
  }
  for (const hunk of hunks) trim(hunk, before, after);
  return hunks;
}

export function changedWords(doc: Text, sides: Side[]): number {
  const spans = sides.flatMap(({ spans }) => spans);
  return spans.reduce((sum, { from, to }) => sum + wordCountOf(doc.sliceString(from, to)), 0);
}
