import { invertedEffects } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import type { CommentMessage, CommentThread, DiscussedChange } from "../../protocol/generated";
import { type Anchor, mapAnchor, mappedEnds } from "./anchor";

/** What is said in a thread. The same object until something more is said. */
export interface Conversation {
  id: string;
  /** The start of the passage as it first read. */
  quote: string;
  messages: CommentMessage[];
  /** How many of the messages an agent has received. */
  seen: number;
  /** The value of `seen` when an agent last replied. */
  answered: number;
  /** The name of whoever last took the writer's request. */
  takenBy?: string;
  /** The built-in assistant took it, so it goes to no MCP client. */
  isWithAssistant?: boolean;
  /** Why the assistant did not answer. */
  failure?: string;
  resolved: boolean;
  /** An agent replied when it was resolved already. */
  hasLateReply?: boolean;
  /** The writer's own comment, which asks nothing of an agent until they send it. */
  isNote?: boolean;
  /** The change under review that it replies to, as that read then. */
  change?: DiscussedChange;
}

export interface Thread {
  anchor: Anchor;
  conversation: Conversation;
}

const QUOTE_LENGTH = 500;

export const addThread = StateEffect.define<Thread>();
export const updateThread = StateEffect.define<Partial<Conversation> & { id: string }>();
export const removeThread = StateEffect.define<string>();

/** The writer's removal of a resolved thread, and its opposite. Unlike the others, these are steps of the undo history. */
export const deleteThread = StateEffect.define<string>();
export const restoreThread = StateEffect.define<Thread>({
  map: (thread, changes) => ({ ...thread, anchor: mappedEnds(thread.anchor, changes) }),
});

export const undoableComments = invertedEffects.of(({ effects, startState }) =>
  effects.flatMap((effect): StateEffect<unknown>[] => {
    if (effect.is(restoreThread)) return [deleteThread.of(effect.value.conversation.id)];
    const deleted = effect.is(deleteThread) && findThread(startState, effect.value);
    return deleted ? [restoreThread.of(deleted)] : [];
  }),
);

export const commentsField = StateField.define<Thread[]>({
  create: () => [],
  update(before, transaction) {
    let threads = before;
    if (transaction.docChanged && threads.length) {
      threads = threads.map((thread) => ({ ...thread, anchor: mapAnchor(thread.anchor, transaction) }));
    }
    return transaction.effects.reduce(withEffect, threads);
  },
});

function withEffect(threads: Thread[], effect: StateEffect<unknown>): Thread[] {
  if (effect.is(updateThread)) return threads.map((thread) => updated(thread, effect.value));
  if (effect.is(removeThread)) return threads.filter(({ conversation }) => conversation.id !== effect.value);
  // Redo may come after the thread was reopened, and Undo after it was brought back in another way.
  if (effect.is(deleteThread))
    return threads.filter(({ conversation: { id, resolved } }) => id !== effect.value || !resolved);
  const added = (effect.is(addThread) || effect.is(restoreThread)) && effect.value;
  const isNew = added && !threads.some(({ conversation }) => conversation.id === added.conversation.id);
  return isNew ? [...threads, added] : threads;
}

function updated(thread: Thread, fields: Partial<Conversation>): Thread {
  const { conversation } = thread;
  return conversation.id === fields.id ? { ...thread, conversation: { ...conversation, ...fields } } : thread;
}

export const WRITER = "writer";

/** A message by `agent`, or else by the writer. */
export function message(text: string, agent?: string): CommentMessage {
  return {
    author: agent ?? WRITER,
    from_writer: agent === undefined,
    text,
    timestamp: new Date().toISOString(),
  };
}

export function newThread(
  state: EditorState,
  { from, to }: Anchor,
  first: CommentMessage,
  fields: Partial<Conversation> = {},
): Thread {
  const quote = state.sliceDoc(from, Math.min(to, from + QUOTE_LENGTH)).toWellFormed();
  const seen = first.from_writer ? 0 : 1;
  return {
    anchor: { from, to },
    conversation: {
      id: randomId("cmt"),
      quote,
      messages: [first],
      seen,
      answered: seen,
      resolved: false,
      ...fields,
    },
  };
}

export function findThread(state: EditorState, id: string): Thread | undefined {
  return state.field(commentsField).find(({ conversation }) => conversation.id === id);
}

/** Whether a thread was added, removed or updated. Threads that only moved with the text don't count. */
export function changesConversations({ startState, state }: Transaction): boolean {
  const [before, after] = [startState.field(commentsField), state.field(commentsField)];
  return (
    before.length !== after.length ||
    after.some((each, index) => each.conversation !== before[index]?.conversation)
  );
}

export function threadsInOrder(state: EditorState): Thread[] {
  return state.field(commentsField).toSorted((a, b) => a.anchor.from - b.anchor.from);
}

export function statusOf({
  messages,
  seen,
  answered,
  resolved,
  isNote,
}: Conversation): CommentThread["status"] {
  if (resolved) return "resolved";
  if (isNote) return "note";
  if (messages.slice(seen).some(({ from_writer }) => from_writer)) return "queued";
  if (messages.slice(answered).some(({ from_writer }) => from_writer)) return "seen";
  return messages.some(({ from_writer }) => from_writer) ? "answered" : "open";
}
