// Merges a document's threads with those in its notes, in both directions.
import type { EditorState, StateEffect } from "@codemirror/state";
import {
  addThread,
  type Conversation,
  commentsField,
  findThread,
  removeThread,
  type Thread,
} from "../../../state/comments";
import type { Span } from "../../../text/literal";
import {
  inOrder,
  keyOf,
  type MessageNote,
  type Note,
  type NotedThread,
  type Notes,
  type Signer,
} from "./format";
import { type Passage, Searchable } from "./passages";
import { attributed, signed } from "./signing";

type Threads = Notes["threads"];

/** Of a longer passage, only this much of each end is noted. */
const END_LENGTH = 200;
const NOWHERE = { from: 0, to: 0 };

function passageOf(text: Searchable, { from, to }: Span): Passage[] {
  if (from === to) return [];
  if (to - from <= 2 * END_LENGTH) return [text.passageAt({ from, to })];
  return [text.passageAt({ from, to: from + END_LENGTH }), text.passageAt({ from: to - END_LENGTH, to })];
}

function locate(text: Searchable, messages: MessageNote[], how: "exactly" | "roughly"): Span | null {
  for (const { passage } of messages) {
    const ends = passage.map((end) => text.exactly(end) ?? text[how](end));
    const [first, last] = [ends[0], ends.at(-1)];
    if (first && last && first.from < last.to) return { from: first.from, to: last.to };
  }
  return null;
}

const placeOf = (text: Searchable, messages: MessageNote[]) =>
  locate(text, messages, "exactly") ?? locate(text, messages, "roughly");

const isSamePlace = (a: Span | null, b: Span) => a?.from === b.from && a.to === b.to;
const keysOf = (thread?: NotedThread) => new Set(thread?.messages.map(({ message }) => keyOf(message)));

/** Merges one thread three ways. Null if one side deleted it, and the other has added no message since. */
function merged(
  own: Signer,
  ours: Conversation | undefined,
  base?: NotedThread,
  theirs?: NotedThread,
): Conversation | null {
  const [known, here] = [keysOf(base), new Set(ours?.messages.map(keyOf))];
  const unsent = ours?.messages.filter((message) => !known.has(keyOf(message))) ?? [];
  if (!theirs) return ours && unsent.length ? ours : null;
  const arrived = theirs.messages.filter(({ message }) => !here.has(keyOf(message)));
  if (!ours && arrived.every(({ message }) => known.has(keyOf(message)))) return null;
  const isChanged = arrived.length > 0 || (base && base.resolved !== theirs.resolved);
  if (ours && !isChanged) return ours;

  const noted = new Map(
    [...(base?.messages ?? []), ...theirs.messages].map((note) => [keyOf(note.message), note]),
  );
  const notes = [...noted.values()].sort(inOrder);
  const messages = [
    ...notes.map((note) => attributed(note, own)),
    ...unsent.filter((each) => !noted.has(keyOf(each))),
  ];
  const reach = (count = 0) => {
    const covered = new Set(ours?.messages.slice(0, count).map(keyOf));
    return messages.findLastIndex((message) => covered.has(keyOf(message))) + 1;
  };
  const { thread: id, quote, change } = notes[0] as MessageNote;
  // Whoever can write to the folder can write such a request, so only the writer's Send to AI passes it on.
  const isNote = ours?.isNote || arrived.some(({ message }) => message.from_writer);
  const resolved = theirs.resolved && theirs.resolutions.some((each) => each.messages >= messages.length);
  const progress = { seen: reach(ours?.seen), answered: reach(ours?.answered) };
  const { takenBy, isWithAssistant, failure } = ours ?? {};
  const taken = takenBy && { takenBy, isWithAssistant, failure };
  return { id, quote, ...(change && { change }), ...taken, messages, ...progress, resolved, isNote };
}

/**
 * The effects that take in what `theirs` has changed since `base`. With `isTextNew` the text has changed outside too,
 * and may have brought a passage that a thread came without.
 */
export function threadEffects(
  state: EditorState,
  base: Threads,
  theirs: Threads,
  isTextNew: boolean,
  own: Signer,
): StateEffect<unknown>[] {
  const text = new Searchable(state.doc.toString());
  return [...new Set([...base.keys(), ...theirs.keys()])].flatMap((id): StateEffect<unknown>[] => {
    const [ours, noted] = [findThread(state, id), theirs.get(id)];
    const conversation = merged(own, ours?.conversation, base.get(id), noted);
    if (!conversation) return ours ? [removeThread.of(id)] : [];
    let anchor = ours?.anchor ?? NOWHERE;
    if (noted && (isTextNew || JSON.stringify(noted.messages) !== JSON.stringify(base.get(id)?.messages))) {
      const isLost = anchor.from === anchor.to;
      anchor = (isLost ? placeOf(text, noted.messages) : locate(text, noted.messages, "exactly")) ?? anchor;
    }
    if (ours?.conversation === conversation && isSamePlace(anchor, ours.anchor)) return [];
    return [removeThread.of(id), addThread.of({ anchor, conversation })];
  });
}

function notesOfThread(
  text: Searchable,
  { anchor, conversation }: Thread,
  noted: NotedThread | undefined,
  mayRewrite: boolean,
  own: Signer,
): Note[] {
  const { id: thread, quote, change, resolved } = conversation;
  const written = new Map(noted?.messages.map((note) => [keyOf(note.message), note]));
  let number = -1;
  const messages = conversation.messages.map((message): MessageNote => {
    const note = written.get(keyOf(message));
    number = note?.number ?? number + 1;
    return (
      note ?? {
        kind: "message",
        thread,
        number,
        ...signed(message, own),
        quote,
        passage: passageOf(text, anchor),
        change,
      }
    );
  });
  if (mayRewrite && anchor.from < anchor.to && !isSamePlace(placeOf(text, messages), anchor))
    messages[0] = { ...(messages[0] as MessageNote), passage: passageOf(text, anchor) };

  const resolutions = noted?.resolutions ?? [];
  const outdated = resolutions.filter((each) => each.messages < messages.length);
  if (!resolved) return [...messages, ...outdated];
  if (outdated.length < resolutions.length) return [...messages, ...resolutions];
  return [...messages, ...outdated, { kind: "resolved", thread, messages: messages.length }];
}

/** What the notes should say of the threads. A passage is noted anew only if `mayRewrite`, and it would be missed. */
export function threadNotes(
  state: EditorState,
  noted: Threads,
  isLeftOut: (thread: Thread) => boolean,
  mayRewrite: boolean,
  own: Signer,
): Note[] {
  const text = new Searchable(state.doc.toString());
  return state
    .field(commentsField)
    .filter((thread) => !isLeftOut(thread))
    .flatMap((thread) => notesOfThread(text, thread, noted.get(thread.conversation.id), mayRewrite, own));
}
