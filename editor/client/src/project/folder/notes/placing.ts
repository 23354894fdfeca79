// Puts the marks that notes hold into a document. Nothing is guessed, so every computer gets the same text.

import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, type EditorState, type Text, type TransactionSpec } from "@codemirror/state";
import { randomId } from "../../../base/random-id";
import { type AgentEdit, agentEdit } from "../../../state/authorship";
import { endingsWithin } from "../../../state/line-endings";
import {
  type Change,
  latestEdit,
  type Mark,
  pendingChanges,
  reviewField,
  withoutSuggestions,
} from "../../../state/review";
import { rewriting } from "../../../state/review/decide";
import { belongTogether } from "../../../state/review/dependence";
import { Folding } from "../../../state/review/folding";
import { type Marks, placedMark, withChanges } from "../../../state/review/marks";
import { goesAfter } from "../../../state/review/record";
import { type Reversal, Rewriter } from "../../../state/review/revert";
import { laidOut, movedBack } from "../../../state/review/runs";
import { changesBetween } from "../../../text/difference";
import { isTooLarge } from "../../../text/size";
import type { Suggestion } from "./format";
import { type Piece, type PlacedPiece, piecesOf, placed, shown, textInFile } from "./pieces";
import { FileText, type FoundMark, inFileOrder } from "./suggested-edits";

type Arrival = FoundMark & { change: Change };

export interface Placing {
  spec: TransactionSpec;
  /** By IDs: each change that holds some of the notes, and the suggestions that were there and have folded into it. */
  changes: Array<{ change: string; arrived: string[]; folded: string[] }>;
}

function changeFor({ id, author: name, call, note }: Suggestion): Change {
  const caller = { id: `notes:${name}`, session: `notes:${name}`, name };
  const edit: AgentEdit = { id: call, caller, note, suggests: true };
  return { id, edits: [edit], isSuggestion: true, isTouched: false };
}

function pieceFor({ kind, text, whole, move = "", change }: Arrival): Piece {
  const common = { change, whole, suggested: true };
  const mark: Mark =
    kind === "inserted"
      ? { kind, ...common, length: text.length }
      : { kind: kind === "arrives" ? "opens" : "departed", ...common, length: 0, move };
  return { kind, text: kind === "inserted" ? text : "", mark, from: null };
}

function deleted(state: EditorState, { text, mark, from }: Piece, { change, whole }: Arrival): Piece {
  const start = from as number;
  const endings = endingsWithin(state, start, start + text.length);
  const own = { ...(endings.length && { endings }), ...(mark && { wasAdded: { whole: mark.whole } }) };
  const made: Mark = { kind: "deleted", change, length: 0, whole, text, suggested: true, ...own };
  return { kind: "deleted", text, mark: made, from: null };
}

/** Gives the test of whether a new mark comes before a piece at its own position. */
function precedence(pieces: PlacedPiece[], present: FoundMark[]) {
  const unmatched = Map.groupBy(present.sort(inFileOrder), ({ at, kind, text }) => `${at} ${kind} ${text}`);
  const noted = new Map<Piece, FoundMark>();
  for (const piece of pieces) {
    const found = piece.kind !== "text" && unmatched.get(`${piece.at} ${piece.kind} ${piece.text}`)?.shift();
    if (found && found.kind !== "deleted") noted.set(piece, found);
  }
  const ordered = new Set([...noted.values()].map(({ at }) => at));
  return (arrival: Arrival, piece: PlacedPiece): boolean => {
    if (textInFile(piece)) return true;
    const found = noted.get(piece);
    if (found) return inFileOrder(arrival, found) < 0;
    if (arrival.kind === "deleted" || piece.kind !== "text" || ordered.has(piece.at)) return false;
    return !goesAfter(piece.mark as Mark, arrival.whole);
  };
}

/** Null if two suggestions are about the same words. What lies in or takes away undecided text folds with that. */
function merged(
  state: EditorState,
  own: Piece[],
  arrivals: Arrival[],
  present: FoundMark[],
  folding: Folding,
): Piece[] | null {
  const endOf = ({ kind, at, text }: Arrival) => at + (kind === "deleted" ? text.length : 0);
  const pieces = placed(
    own,
    arrivals.flatMap((each) => [each.at, endOf(each)]),
  );
  const comesBefore = precedence(pieces, present);
  const ahead = arrivals.toSorted(inFileOrder).reverse();
  const result: Piece[] = [];
  let [deleting, previous]: [Arrival?, Piece?] = [];
  for (const piece of pieces) {
    const isDeleted = () => deleting !== undefined && piece.at < endOf(deleting);
    const isCut = piece.mark !== null && piece.mark === previous?.mark && Boolean(piece.text);
    if (isCut && piece.kind === "deleted") return null;
    for (let next = ahead.at(-1); next?.at === piece.at && comesBefore(next, piece); next = ahead.at(-1)) {
      if (isDeleted()) return null;
      if (isCut) folding.join((piece.mark as Mark).change, next.change);
      if (next.kind === "deleted") deleting = next;
      else result.push(pieceFor(next));
      ahead.pop();
    }
    previous = piece;
    if (!deleting || !isDeleted()) result.push(piece);
    else if (piece.kind !== "text") return null;
    else {
      if (piece.mark) folding.join(piece.mark.change, deleting.change);
      result.push(piece.text ? deleted(state, piece, deleting) : piece);
    }
  }
  if (ahead.some(({ kind }) => kind === "deleted")) return null;
  return [...result, ...ahead.reverse().map(pieceFor)];
}

function rewritten(state: EditorState, pieces: Piece[]): Reversal | null {
  const inOrder = shown(pieces);
  if (!inOrder) return null;
  const rewriter = new Rewriter(state);
  for (const { kind, text, mark, from, hasMoved } of inOrder) {
    if (kind === "deleted" || !text) rewriter.keep({ mark, from, length: 0 });
    else if (from === null) rewriter.put(text, [], mark);
    else rewriter.keep({ mark, from, length: text.length, hasMoved });
  }
  rewriter.skipTo(state.doc.length);
  // A suggested move may cut across an undecided one.
  if (!movedBack(rewriter.left, () => true)) return null;
  const changes = ChangeSet.of(rewriter.edits, state.doc.length);
  const { list, at } = laidOut(rewriter.left);
  const [endings, { moved }] = [rewriter.endings.flat(), rewriter];
  return { changes, doc: changes.apply(state.doc), marks: { list, at }, endings, moved };
}

/** False if the words of one suggestion run into another's, which one computer would have made a single change. */
function foldNeighbours(marks: Marks, doc: Text, isNew: (change: Change) => boolean, folding: Folding) {
  for (let index = 1; index < marks.list.length; index++) {
    const [left, right] = [placedMark(marks, index - 1), placedMark(marks, index)];
    const meet = left.change.id !== right.change.id && (isNew(left.change) || isNew(right.change));
    if (!meet || !belongTogether(left, right, doc)) continue;
    const isRunOn = left.to === right.from && !(left.whole && right.whole);
    if (isRunOn && left.suggested && right.suggested) return false;
    folding.join(left.change, right.change);
  }
  return true;
}

/** Null unless all of `notes` fit the file, each other, and the suggestions that are there, of which `held` are noted. */
export function placing(state: EditorState, notes: Suggestion[], held: Suggestion[]): Placing | null {
  const made = new Map(notes.map((note) => [note.id, changeFor(note)]));
  // An undecided edit keeps the ID of a suggestion that had folded with it, and that may now be back.
  const namesakes = pendingChanges(state).filter(({ id }) => made.has(id));
  if (namesakes.some(({ isSuggestion }) => isSuggestion)) return null;
  const renamed = namesakes.map(({ id, edits, isTouched }): [string, Change] => [
    id,
    { id: randomId("chg"), edits, isSuggestion: false, isTouched },
  ]);
  const pieces = piecesOf(state, withChanges(state.field(reviewField), new Map(renamed)));
  const [file, folding] = [new FileText(state), new Folding()];
  // The pieces lack what is mended in the file, around suggestions that the writer has typed in.
  const toPieces = changesBetween(file.text, pieces.map(textInFile).join(""));
  const find = (note: Suggestion) =>
    file.marksOf(note)?.map((mark) => ({ ...mark, at: toPieces.mapPos(mark.at, 1) }));
  const found = notes.map(find);
  if (found.includes(undefined)) return null;
  const arrivals = (found as FoundMark[][])
    .flat()
    .map((mark) => ({ ...mark, change: made.get(mark.id) as Change }));
  const all = merged(
    state,
    pieces,
    arrivals,
    held.flatMap((note) => find(note) ?? []),
    folding,
  );
  const result = all && rewritten(state, all);
  if (!result || !foldNeighbours(result.marks, result.doc, ({ id }) => made.has(id), folding)) return null;

  const joined = folding.result();
  const suggested = pendingChanges(state).flatMap(({ id, isSuggestion }) => (isSuggestion ? id : []));
  const groups = Map.groupBy([...suggested, ...made.keys()], (id) => joined.get(id) ?? id);
  // A suggestion gives the change its ID and its latest edit, as it did on the other computer.
  const renewed = new Map(
    [...joined].map(([id, change]): [string, Change] => {
      const edits = change.edits.toSorted((a, b) => Number(a.suggests ?? 0) - Number(b.suggests ?? 0));
      return [id, { ...change, id: groups.get(change)?.[0] ?? change.id, edits }];
    }),
  );
  const edit = latestEdit((arrivals[0] as Arrival).change);
  const spec = {
    ...rewriting(state, { ...result, marks: withChanges(result.marks, renewed) }),
    // Outside the history, undoing an earlier step would drop its marks and leave its words.
    annotations: [agentEdit.of(edit), isolateHistory.of("full")],
    filter: false,
  };
  const trial = state.update(spec).state;
  if (isTooLarge(trial.doc) || withoutSuggestions(trial).toString() !== file.text) return null;
  const changes = [...groups.values()].map((ids) => ({
    change: ids[0] as string,
    arrived: ids.filter((id) => made.has(id)),
    folded: ids.filter((id) => !made.has(id)),
  }));
  return { spec, changes: changes.filter(({ arrived }) => arrived.length) };
}
