// Each note is a file of its own, so that what two computers add and remove merges without a conflict.
import * as v from "valibot";
import { byKind, count, fields, plainText } from "../../../base/shape";
import type { CommentMessage, DiscussedChange } from "../../../protocol/generated";
import type { Whole } from "../../../state/review/marks";
import { DISCUSSED_CHANGE, MESSAGE, WHOLE } from "../../../storage/json-file";
import { hashText } from "../../../text/hash";
import { toText } from "../../../text/lines";
import type { Passage } from "./passages";

/** A random ID of the browser, and the name that its writer chose to sign with, if any. */
export interface Signer {
  browser: string;
  name: string;
}

/** It holds all that a thread needs, so a reply is not lost when the rest was deleted elsewhere. */
export interface MessageNote {
  kind: "message";
  thread: string;
  /** Orders a thread's messages, whatever the computers' clocks say. */
  number: number;
  message: CommentMessage;
  /** Of a person's message. */
  by?: Signer;
  quote: string;
  /** The passage, or the start and the end of a long one. Empty if it was deleted. */
  passage: Passage[];
  change?: DiscussedChange;
}

export interface Resolution {
  kind: "resolved";
  thread: string;
  /** How many messages the thread had. A further one reopens it. */
  messages: number;
}

export interface SuggestedEdit extends Passage {
  becomes: string;
}

/** A suggestion's mark as the file sees it. Moved text lies between `leaves` and `left`, and goes to `arrives`. */
export interface FileMark {
  kind: "inserted" | "deleted" | "leaves" | "left" | "arrives";
  /** Empty for those of a move. */
  text: string;
  whole?: Whole;
  move?: string;
}

export interface NotedMark extends FileMark {
  /** It is `offset` characters on from the start of the edit with this index. */
  edit: number;
  offset: number;
  /** Among the marks of all suggestions at the same place. */
  order: number;
}

export interface Suggestion {
  kind: "suggestion";
  id: string;
  author: string;
  call: string;
  note: string | null;
  /** What keeping it alone does to the document's file. They say where it is, and whether it has been made. */
  edits: SuggestedEdit[];
  /** What it is made of, which also says how it lies among the others. */
  marks: NotedMark[];
}

export type Note = MessageNote | Resolution | Suggestion;

const id = v.pipe(v.string(), v.regex(/^[\w-]{1,60}$/, "an ID"));
const PASSAGE = { before: plainText, text: plainText, after: plainText };

const MARK = fields<NotedMark>({
  kind: v.picklist(["inserted", "deleted", "leaves", "left", "arrives"]),
  edit: count,
  offset: v.pipe(v.number(), v.safeInteger("a whole number")),
  order: v.number(),
  text: plainText,
  whole: v.optional(WHOLE),
  move: v.optional(id),
});

export const NOTE = byKind<Note>([
  fields<MessageNote>({
    kind: v.literal("message"),
    thread: id,
    number: count,
    message: MESSAGE,
    by: v.optional(fields<Signer>({ browser: v.string(), name: v.string() })),
    quote: v.string(),
    passage: v.array(fields<Passage>(PASSAGE)),
    change: v.optional(DISCUSSED_CHANGE),
  }),
  fields<Resolution>({ kind: v.literal("resolved"), thread: id, messages: count }),
  fields<Suggestion>({
    kind: v.literal("suggestion"),
    id,
    author: v.string(),
    call: v.string(),
    note: v.nullable(v.string()),
    edits: v.pipe(
      v.array(fields<SuggestedEdit>({ ...PASSAGE, becomes: plainText })),
      v.nonEmpty("a list of one or more"),
    ),
    marks: v.pipe(v.array(MARK), v.nonEmpty("a list of one or more")),
  }),
]);

export const hashOf = (value: unknown) => hashText(toText(JSON.stringify(value)));

/** A person's message is the same one under whatever name a computer shows it. */
export const keyOf = ({ author, from_writer, timestamp, text }: CommentMessage) =>
  hashOf([from_writer || author, timestamp, text]);

/** The name that its file is given. A sync program may add a copy under another. */
export function fileNameOf(note: Note): string {
  if (note.kind === "suggestion") return `${note.id}.json`;
  return `${note.thread}.${note.kind === "message" ? keyOf(note.message) : `resolved-${note.messages}`}.json`;
}

export interface NotedThread {
  /** In order, and never none. */
  messages: MessageNote[];
  resolutions: Resolution[];
  resolved: boolean;
}

/** A document's notes, by ID. */
export interface Notes {
  threads: Map<string, NotedThread>;
  suggestions: Map<string, Suggestion>;
}

export function inOrder(a: MessageNote, b: MessageNote): number {
  const stampOf = ({ message }: MessageNote) => message.timestamp + keyOf(message);
  return a.number - b.number || (stampOf(a) < stampOf(b) ? -1 : 1);
}

/** From notes by the names of their files. Of two copies, the one with the proper name counts. */
export function gathered(files: Iterable<[name: string, note: Note]>): Notes {
  const distinct = new Map<string, Note>();
  for (const [name, note] of files) {
    const proper = fileNameOf(note);
    if (name === proper || !distinct.has(proper)) distinct.set(proper, note);
  }
  const all = [...distinct.values()];
  const resolved = Map.groupBy(
    all.filter((note) => note.kind === "resolved"),
    ({ thread }) => thread,
  );
  const said = Map.groupBy(
    all.filter((note) => note.kind === "message").sort(inOrder),
    ({ thread }) => thread,
  );
  const threads = new Map<string, NotedThread>();
  for (const [thread, messages] of said) {
    const resolutions = resolved.get(thread) ?? [];
    threads.set(thread, {
      messages,
      resolutions,
      resolved: resolutions.some((each) => each.messages >= messages.length),
    });
  }
  const suggestions = all.filter((note) => note.kind === "suggestion");
  return { threads, suggestions: new Map(suggestions.map((note) => [note.id, note])) };
}
