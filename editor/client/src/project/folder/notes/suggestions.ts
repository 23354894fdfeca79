// Merges a document's suggestions with those in its notes, in both directions.
import type { EditorState } from "@codemirror/state";
import { addThread, findThread, removeThread, type Thread } from "../../../state/comments";
import {
  latestEdit,
  marksOf,
  type PendingChange,
  pendingChanges,
  revertChanges,
} from "../../../state/review";
import type { LiveState } from "../../live-state";
import { dispatchFromFiles, setAside, standIn, standInId } from "../outside-change";
import { hashOf, type Notes, type SuggestedEdit, type Suggestion } from "./format";
import { ordersOf } from "./ordering";
import { marksInFile, type OwnMark } from "./pieces";
import { placing } from "./placing";
import { described, FileText, type FoundMark, inFileOrder } from "./suggested-edits";

type Suggestions = Notes["suggestions"];

/** By the ID of each suggestion in the notes, the change that stands for it here. Several may have folded into one. */
export type Held = Map<string, { change: string; signature: string }>;

const QUOTED = 2000;

function suggestionsIn(state: EditorState): Map<string, PendingChange> {
  return new Map(
    pendingChanges(state).flatMap((change) => (change.isSuggestion ? [[change.id, change]] : [])),
  );
}

/** Changes when more is suggested there, or less. */
function signatureOf(state: EditorState, change: PendingChange): string {
  const marks = marksOf(state, change).filter(({ suggested }) => suggested);
  return hashOf([
    marks.map(({ from, to }) => state.sliceDoc(from, to)).join(""),
    marks.map((mark) => (mark.kind === "deleted" ? mark.text : "move" in mark ? mark.move : "")).join(""),
  ]);
}

function hold(held: Held, state: EditorState, id: string, changeId: string): void {
  const change = suggestionsIn(state).get(changeId);
  if (change) held.set(id, { change: changeId, signature: signatureOf(state, change) });
}

/** A stand-in is the comment shown for a suggestion that doesn't fit the text. Until it is answered it is not saved as a note. */
export const isUnanswered = ({ conversation }: Thread) =>
  conversation.messages.length === 1 && !conversation.resolved;

const substanceOf = (note?: Suggestion) =>
  JSON.stringify(note?.marks.map(({ kind, text, order }) => [kind, text, order]));

export function dropStandIn(live: LiveState, id: string): void {
  const thread = findThread(live.state, standInId(id));
  if (thread && isUnanswered(thread)) dispatchFromFiles(live, { effects: removeThread.of(standInId(id)) });
}

function addStandIn(live: LiveState, file: FileText, { id, author, edits }: Suggestion): void {
  const quote = (side: "text" | "becomes") =>
    edits
      .map((edit) => edit[side].trim())
      .join(" … ")
      .slice(0, QUOTED)
      .toWellFormed();
  const place = file.roughly(edits[0] as SuggestedEdit);
  const line = place && live.state.doc.lineAt(file.fromDocument.invertedDesc.mapPos(place.from));
  const thread = standIn(
    live.state,
    id,
    line ?? { from: 0, to: 0 },
    { before: quote("text"), after: quote("becomes") },
    author,
  );
  dispatchFromFiles(live, { effects: addThread.of(thread) });
}

/** Lets go of the suggestions that this change stands for, and gives their IDs. */
function release(held: Held, changeId: string): string[] {
  const ids = [...held].flatMap(([id, { change }]) => (change === changeId ? id : []));
  for (const id of ids) held.delete(id);
  return ids;
}

/** Takes out those that were decided or changed elsewhere. What was kept comes with the file. Gives those to place anew. */
function withdraw(live: LiveState, base: Suggestions, theirs: Suggestions, held: Held): string[] {
  return [...base].flatMap(([id, old]) => {
    if (substanceOf(theirs.get(id)) === substanceOf(old)) return [];
    const { change: changeId = id, signature } = held.get(id) ?? {};
    const change = held.has(id) ? suggestionsIn(live.state).get(changeId) : undefined;
    if (change && signatureOf(live.state, change) !== signature) return [];
    if (change) dispatchFromFiles(live, revertChanges(live.state, [change], { isSilent: true }));
    const wasSetAside = held.has(id) && findThread(live.state, standInId(changeId));
    dropStandIn(live, id);
    if (wasSetAside) dropStandIn(live, changeId);
    if (change || wasSetAside) return [id, ...release(held, changeId)];
    held.delete(id);
    return [id];
  });
}

/** The notes' marks if they are just these, and otherwise false. Null if one of them does not fit the file. */
function matching(file: FileText, notes: Suggestion[], marks: OwnMark[] = []): FoundMark[] | false | null {
  const found = notes.map((note) => file.marksOf(note));
  if (found.includes(null)) return null;
  const noted = (found as FoundMark[][]).flat().sort(inFileOrder);
  const spelled = (all: Array<FoundMark | OwnMark>) =>
    JSON.stringify(all.map(({ kind, at, text }) => [kind, at, text]));
  return spelled(noted) === spelled(marks) && noted;
}

const byChange = (marks: OwnMark[]) => Map.groupBy(marks, ({ change }) => change.id);
const byHolder = (notes: Suggestions, held: Held) =>
  Map.groupBy([...notes.values()], ({ id }) => held.get(id)?.change);

/** Reverts the suggestions that are no longer where their notes put them, and gives their IDs. */
function withdrawDisplaced(live: LiveState, theirs: Suggestions, held: Held): string[] {
  const { state } = live;
  const file = new FileText(state);
  const [marks, notes] = [byChange(marksInFile(state, file.text)), byHolder(theirs, held)];
  const displaced = [...suggestionsIn(state).values()].filter((change) => {
    const own = notes.get(change.id) ?? [];
    const isAsNoted =
      own.length && own.every(({ id }) => held.get(id)?.signature === signatureOf(state, change));
    return isAsNoted && matching(file, own, marks.get(change.id)) === false;
  });
  if (displaced.length) dispatchFromFiles(live, revertChanges(state, displaced, { isSilent: true }));
  return displaced.flatMap(({ id }) => release(held, id));
}

/** Places all of them, or none. */
function place(live: LiveState, notes: Suggestion[], theirs: Suggestions, held: Held): boolean {
  const present = [...theirs.values()].filter(({ id }) => held.has(id));
  const placed = placing(live.state, notes, present);
  if (!placed) return false;
  dispatchFromFiles(live, placed.spec);
  for (const { change, arrived, folded } of placed.changes) {
    const sharing = folded.map((each) => release(held, each));
    for (const id of [...arrived, ...sharing.flat()]) hold(held, live.state, id, change);
    // The change now holds more than the notes say of it.
    if (sharing.some(({ length }) => !length)) held.set(arrived[0] as string, { change, signature: "" });
  }
  return true;
}

/** Takes in what `theirs` has changed since `base`, and whatever did not fit the text until now. */
export function takeSuggestions(
  live: LiveState,
  base: Suggestions,
  theirs: Suggestions,
  held: Held,
  isTextNew: boolean,
): void {
  const due = new Set(withdraw(live, base, theirs, held));
  if (!theirs.size) return;
  let file = new FileText(live.state);
  for (const [id, { change: changeId }] of [...held]) {
    const [note, change] = [theirs.get(id), suggestionsIn(live.state).get(changeId)];
    // Words that were kept elsewhere can arrive beside their own suggestion, and must not be kept twice.
    if (note && change && isTextNew && file.shows(note)) setAside(live, [change]);
    else if (change || !findThread(live.state, standInId(changeId))) continue;
    for (const each of release(held, changeId)) due.add(each);
    file = new FileText(live.state);
  }

  const isNoteNew = [...held.keys()].some((id) => hashOf(theirs.get(id) ?? 0) !== hashOf(base.get(id) ?? 0));
  if (isTextNew || isNoteNew) for (const id of withdrawDisplaced(live, theirs, held)) due.add(id);

  const wanted = [...theirs.values()].filter(({ id }) => {
    // The document may have it already: the tab closed just after writing its note, or Undo brought it back.
    if (!held.has(id) && !due.has(id)) hold(held, live.state, id, id);
    const thread = findThread(live.state, standInId(id));
    return !held.has(id) && (thread ? isUnanswered(thread) : !base.has(id) || due.has(id));
  });
  const fitting = wanted.filter((note) => file.marksOf(note));
  if (fitting.length && !place(live, fitting, theirs, held) && fitting.length > 1)
    for (const note of fitting) place(live, [note], theirs, held);
  for (const id of held.keys()) dropStandIn(live, id);
  file = new FileText(live.state);
  for (const note of wanted)
    if (!held.has(note.id) && !findThread(live.state, standInId(note.id))) addStandIn(live, file, note);
}

/** What the notes should say, and what will then be held. One that no longer fits is written anew only if `mayRewrite`. */
export function suggestionNotes(
  state: EditorState,
  noted: Suggestions,
  held: Held,
  mayRewrite: boolean,
): [Suggestion[], Held] {
  const [file, notesOf] = [new FileText(state), byHolder(noted, held)];
  const changes = [...suggestionsIn(state).values()];
  const all = marksInFile(state, file.text);
  const marksBy = byChange(all);
  const [outdated, known] = [new Set<string>(), new Map<OwnMark, FoundMark>()];
  for (const change of changes) {
    const [notes = [], marks = []] = [notesOf.get(change.id), marksBy.get(change.id)];
    const found = matching(file, notes, marks);
    const isSame = notes.every(({ id }) => held.get(id)?.signature === signatureOf(state, change));
    if (!notes.length || !isSame || (mayRewrite && !found)) outdated.add(change.id);
    else if (found) for (const [index, mark] of marks.entries()) known.set(mark, found[index] as FoundMark);
  }
  const orders = outdated.size || mayRewrite ? ordersOf(all, known, outdated) : null;

  const holding: Held = new Map();
  const pending = changes.flatMap((change): Suggestion[] => {
    const { id } = change;
    let notes = notesOf.get(id) ?? [];
    if (outdated.has(id)) {
      const { id: call, caller, note } = latestEdit(change);
      const marks = (marksBy.get(id) ?? []).map((mark) => ({ ...mark, order: orders?.get(mark) ?? 0 }));
      const about = { kind: "suggestion", id, author: caller.name, call, note } as const;
      notes = marks.length ? [{ ...about, ...described(state, file, change, marks) }] : [];
    }
    for (const note of notes) holding.set(note.id, { change: id, signature: signatureOf(state, change) });
    return notes;
  });
  const waiting = (notesOf.get(undefined) ?? []).filter(({ id }) => {
    const thread = findThread(state, standInId(id));
    return thread && isUnanswered(thread) && !holding.has(id);
  });
  return [[...pending, ...waiting], holding];
}
