// Text that the writer cuts, drags or moves takes its undecided changes along. Otherwise they would count as kept.
import type { Text, Transaction } from "@codemirror/state";
import { changedRanges } from "../../text/position-map";
import type { Marks } from "./marks";
import { type Run, RunReader } from "./runs";

export interface Clipping {
  /** Trimmed, because moving a line shifts its line break from one end to the other. */
  text: string;
  runs: Run[];
}

function textWithin(doc: Text, from: number, to: number): [text: string, from: number] {
  const text = doc.sliceString(from, to);
  return [text.trim(), to - text.trimStart().length];
}

/** What the transaction cuts, if that has marks. */
export function clippingOf(marks: Marks, transaction: Transaction): Clipping | undefined {
  const cut = changedRanges(transaction.changes).find(({ fromA, toA }) => toA > fromA);
  if (!cut) return undefined;
  const [text, from] = textWithin(transaction.startState.doc, cut.fromA, cut.toA);
  const reader = new RunReader(marks, from, from + text.length);
  reader.upTo(from);
  // The marks at the edge of a deletion stay where they are, and so do those of moves.
  if (from === cut.fromA) reader.pointsWhile();
  const runs = reader
    .upTo(from + text.length)
    .filter(({ mark }) => !mark || mark.kind === "inserted" || (mark.kind === "deleted" && mark.text.trim()))
    .map((run) =>
      run.mark ? { ...run, mark: { ...run.mark, change: { ...run.mark.change, isTouched: true } } } : run,
    );
  return runs.some(({ mark }) => mark) ? { text, runs } : undefined;
}

/** Adds the clipping's marks to `marks` where the transaction pasted its text. Null if it pasted other text. */
export function withPasted(marks: Marks, { text, runs }: Clipping, transaction: Transaction): Marks | null {
  for (const { fromB, toB } of changedRanges(transaction.changes)) {
    if (toB - fromB < text.length) continue;
    const [pasted, from] = textWithin(transaction.newDoc, fromB, toB);
    if (pasted !== text) continue;
    const reader = new RunReader(marks, from, from + text.length);
    const before = [...reader.upTo(from), ...reader.pointsWhile()];
    reader.upTo(from + text.length);
    return reader.replacedBy([...before, ...runs, ...reader.rest()]);
  }
  return null;
}
