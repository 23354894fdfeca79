import { invertedEffects } from "@codemirror/commands";
import {
  type ChangeDesc,
  type EditorState,
  type Extension,
  MapMode,
  RangeSet,
  RangeValue,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { changedRanges } from "../text/position-map";

/** The editor holds every line break as "\n". This field knows how the file spelled each one. */
interface LineEndings {
  usual: string;
  exceptions: RangeSet<Ending>;
}

/** A line break that is spelled unlike most. */
export type Exception = [position: number, spelling: string];

class Ending extends RangeValue {
  override startSide = 1;
  override endSide = 1;
  override mapMode = MapMode.TrackAfter;
  constructor(readonly spelling: string) {
    super();
  }
}

const toRanges = (exceptions: Exception[]) =>
  exceptions.map(([at, spelling]) => new Ending(spelling).range(at));

export function listedEndings(
  { exceptions }: LineEndings,
  from = 0,
  to = Number.POSITIVE_INFINITY,
): Exception[] {
  const found: Exception[] = [];
  for (const cursor = exceptions.iter(from); cursor.value && cursor.from < to; cursor.next()) {
    found.push([cursor.from, cursor.value.spelling]);
  }
  return found;
}

export function endingsIn(state: EditorState, from?: number, to?: number): Exception[] {
  return listedEndings(state.field(lineEndingsField), from, to);
}

/** The unusual endings in a range, at offsets from its start. */
export function endingsWithin(state: EditorState, from: number, to: number): Exception[] {
  return placedEndings(endingsIn(state, from, to), (position) => position - from);
}

/** Moves each ending to where `place` says, or drops it if that gives null. */
export function placedEndings(endings: Exception[], place: (position: number) => number | null): Exception[] {
  return endings.flatMap(([position, spelling]): Exception[] => {
    const placed = place(position);
    return placed === null ? [] : [[placed, spelling]];
  });
}

function movedEndings(endings: Exception[], changes: ChangeDesc): Exception[] {
  return placedEndings(endings, (position) => changes.mapPos(position, 1, MapMode.TrackAfter));
}

/** Spells line breaks that the transaction puts in, which would otherwise take the usual ending. */
export const restoreEndings = StateEffect.define<Exception[]>({ map: movedEndings });

/** How a text spells all of its line breaks. */
export interface Spelling {
  usual: string;
  exceptions: Exception[];
}

/** Spells every line break anew. */
export const respell = StateEffect.define<Spelling>({
  map: ({ usual, exceptions }, changes) => ({ usual, exceptions: movedEndings(exceptions, changes) }),
});

export function respelledBy({ effects }: Transaction): Spelling | undefined {
  return effects.find((effect) => effect.is(respell))?.value;
}

export function restoredBy(transaction: Transaction): Exception[] {
  return (
    respelledBy(transaction)?.exceptions ??
    transaction.effects.flatMap((effect) => (effect.is(restoreEndings) ? effect.value : []))
  );
}

export function endingsOf(usual: string, exceptions: Exception[]): LineEndings {
  return { usual, exceptions: RangeSet.of(toRanges(exceptions)) };
}

/** The endings of `doc`, which is the result of `changes`. A new `usual` ending replaces all the earlier ones. */
export function endingsAfter(
  earlier: LineEndings,
  changes: ChangeDesc,
  restored: Exception[],
  doc: Text,
  usual?: string,
): LineEndings {
  const before = usual ? endingsOf(usual, []) : earlier;
  let exceptions = before.exceptions.map(changes);
  if (restored.length) {
    const given = new Map(restored.filter(([at]) => doc.sliceString(at, at + 1) === "\n"));
    exceptions = exceptions.update({ add: toRanges([...given]), sort: true, filter: (at) => !given.has(at) });
  }
  return exceptions === before.exceptions ? before : { ...before, exceptions };
}

export const lineEndingsField = StateField.define<LineEndings>({
  create: () => endingsOf("\n", []),
  update: (value, transaction) =>
    endingsAfter(
      value,
      transaction.changes,
      restoredBy(transaction),
      transaction.newDoc,
      respelledBy(transaction)?.usual,
    ),
});

/** The effects with which undoing `changes` restores the unusual endings in the text that they deleted. */
export function endingsFor(state: EditorState, changes: ChangeDesc): StateEffect<Exception[]>[] {
  const endings = changedRanges(changes).flatMap(({ fromA, toA }) => endingsIn(state, fromA, toA));
  return endings.length ? [restoreEndings.of(endings)] : [];
}

export const undoableLineEndings: Extension = invertedEffects.of((transaction) => {
  const { changes, startState } = transaction;
  if (!respelledBy(transaction)) return endingsFor(startState, changes);
  return [respell.of({ usual: startState.field(lineEndingsField).usual, exceptions: endingsIn(startState) })];
});

export function spellingOf(text: string): Spelling {
  if (!text.includes("\r")) return { usual: "\n", exceptions: [] };
  const endings: Exception[] = [];
  const counts = new Map<string, number>();
  let dropped = 0;
  for (const { 0: spelling, index } of text.matchAll(/\r\n?|\n/g)) {
    endings.push([index - dropped, spelling]);
    counts.set(spelling, (counts.get(spelling) ?? 0) + 1);
    dropped += spelling.length - 1;
  }
  const [usual] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  return { usual, exceptions: endings.filter(([, spelling]) => spelling !== usual) };
}

/** Remembers the line endings of a file's text, for a state created from that text. */
export function lineEndingsOf(text: string): Extension {
  const { usual, exceptions } = spellingOf(text);
  return lineEndingsField.init(() => endingsOf(usual, exceptions));
}

export function withLineEndings(doc: Text, usual: string, exceptions: Exception[]): string {
  let text = "";
  let start = 0;
  for (const [position, spelling] of exceptions) {
    text += doc.sliceString(start, position, usual) + spelling;
    start = position + 1;
  }
  return text + doc.sliceString(start, doc.length, usual);
}
