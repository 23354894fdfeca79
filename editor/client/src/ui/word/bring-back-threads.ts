// Tells a returned file's comments from those that the document has already.
import type { EditorState, StateEffect } from "@codemirror/state";
import type { CommentMessage } from "../../protocol/generated";
import { commentsField, type Thread, updateThread } from "../../state/comments";
import { beyond, threadMark, wording } from "../../word/contents";
import type { WordComment, WordThread } from "../../word/types";
import { messageFrom } from "./apply";

/** The writer's own went out under whatever name they gave. */
function isSame(ours: CommentMessage | undefined, theirs: WordComment | undefined): boolean {
  if (!ours || !theirs || wording(ours.text) !== wording(theirs.text)) return false;
  return ours.from_writer || ours.author === messageFrom(theirs).author || ours.author === theirs.author;
}

/** Several threads may start with the same word, so the nearest are paired first. */
function twinsOf(ours: Thread[], theirs: WordThread[]): Map<WordThread, Thread> {
  const pairs = theirs.flatMap((thread) =>
    ours
      .filter(({ conversation }) => isSame(conversation.messages[0], thread.messages[0]))
      .map((twin) => ({ thread, twin, distance: Math.abs(twin.anchor.from - thread.from) })),
  );
  const [twins, taken] = [new Map<WordThread, Thread>(), new Set<Thread>()];
  for (const { thread, twin } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (twins.has(thread) || taken.has(twin)) continue;
    twins.set(thread, twin);
    taken.add(twin);
  }
  return twins;
}

export interface Said {
  /** Those that the document does not have. */
  threads: WordThread[];
  /** What is new in the others. */
  effects: StateEffect<unknown>[];
  replies: number;
  resolutions: number;
}

/** `known` has the marks of threads that the document has had. One that it has no longer was deleted, and stays so. */
export function newlySaid(state: EditorState, theirs: WordThread[], known: string[]): Said {
  const twins = twinsOf(state.field(commentsField), theirs);
  const deleted = Map.groupBy(beyond(known, [...twins.keys()].map(threadMark)), (mark) => mark);
  const said: Said = {
    threads: theirs.filter((thread) => !twins.has(thread) && !deleted.get(threadMark(thread))?.pop()),
    effects: [],
    replies: 0,
    resolutions: 0,
  };
  for (const [thread, { conversation }] of twins) {
    const unpaired = new Set(conversation.messages);
    const replies = thread.messages.filter((message) => {
      const twin = [...unpaired].find((each) => isSame(each, message));
      return !twin || !unpaired.delete(twin);
    });
    // They resolved only what they had read.
    const resolves = thread.resolved && !conversation.resolved && !unpaired.size;
    if (!replies.length && !resolves) continue;
    const messages = [...conversation.messages, ...replies.map(messageFrom)];
    said.effects.push(
      updateThread.of({ id: conversation.id, messages, resolved: thread.resolved && !unpaired.size }),
    );
    said.replies += replies.length;
    said.resolutions += Number(resolves);
  }
  return said;
}
