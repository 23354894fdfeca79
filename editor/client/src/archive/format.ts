// What an export holds besides the documents' own files and their pictures.
import type { EditorState } from "@codemirror/state";
import {
  byKind,
  count,
  fields,
  flag,
  listOf,
  nullable,
  oneOf,
  optional,
  shape,
  text,
  time,
} from "../base/shape";
import type { Caller } from "../protocol/generated";
import type { AgentEdit } from "../state/authorship";
import type { Conversation, Thread } from "../state/comments";
import type { Anchor } from "../state/comments/anchor";
import { createState, restoreState } from "../state/document";
import type { Exception } from "../state/line-endings";
import type { Change, Deleted, Inserted, Mark, OfMove, Whole } from "../state/review/marks";
import { type Checkpoint, toCheckpoint } from "../state/stored/checkpoint";
import type { DocumentRecord, FolderRecord, SnapshotRecord } from "../storage/database";
import { DISCUSSED_CHANGE, MESSAGE } from "../storage/json-file";
import { NOTES_FOLDER } from "../storage/paths";
import { CHARSETS, type Encoding } from "../text/charsets";

export const ORIGIN_PATH = `${NOTES_FOLDER}/export.json`;
export const historyPath = (path: string) => `${NOTES_FOLDER}/history/${path}.json`;

export interface Origin {
  /** Null for the loose documents. */
  folder: Pick<FolderRecord, "id" | "name"> | null;
}

/** The part of a document's state that means the same in another browser. Section IDs and locks do not. */
export type Content = Pick<
  Checkpoint,
  "doc" | "usualEnding" | "endings" | "marks" | "markPositions" | "threads"
>;

export type Snapshot = Pick<SnapshotRecord, "id" | "label" | "source" | "author" | "timestamp"> & {
  text: string;
};

export interface History
  extends Pick<DocumentRecord, "name" | "encoding" | "tags" | "createdAt" | "updatedAt"> {
  content: Content;
  snapshots: Snapshot[];
}

const ENDINGS = ["\n", "\r\n", "\r"];
const ending = shape<Exception>(
  "a line ending",
  (value) => Array.isArray(value) && Number.isSafeInteger(value[0]) && ENDINGS.includes(value[1]),
);

const edit = fields<AgentEdit>({
  id: text,
  caller: fields<Caller>({ id: text, session: text, name: text }),
  note: nullable(text),
  batchNote: optional(text),
  suggests: optional(flag),
});
const whole = optional(fields<Whole>({ level: count, gap: oneOf("before", "after", "none") }));
const ofEveryMark = {
  change: fields<Change>({ id: text, edits: listOf(edit, 1), isSuggestion: flag, isTouched: flag }),
  length: count,
  whole,
  suggested: optional(flag),
};
const ofMove = fields<OfMove>({ kind: oneOf("opens", "closes", "departed"), ...ofEveryMark, move: text });
const mark = byKind<Mark>({
  inserted: fields<Inserted>({ kind: oneOf("inserted"), ...ofEveryMark }),
  deleted: fields<Deleted>({
    kind: oneOf("deleted"),
    ...ofEveryMark,
    text,
    endings: optional(listOf(ending)),
    wasAdded: optional(fields<Pick<Inserted, "whole">>({ whole })),
  }),
  opens: ofMove,
  closes: ofMove,
  departed: ofMove,
});

const thread = fields<Thread>({
  anchor: fields<Omit<Anchor, "trail">>({ from: count, to: count }),
  conversation: fields<Conversation>({
    id: text,
    quote: text,
    messages: listOf(MESSAGE, 1),
    seen: count,
    answered: count,
    resolved: flag,
    takenBy: optional(text),
    hasLateReply: optional(flag),
    isNote: optional(flag),
    change: optional(DISCUSSED_CHANGE),
  }),
});

const CONTENT = fields<Content>({
  doc: shape("text with plain line breaks", (value) => typeof value === "string" && !value.includes("\r")),
  usualEnding: oneOf(...ENDINGS),
  endings: listOf(ending),
  marks: listOf(mark),
  markPositions: listOf(count),
  threads: listOf(thread),
});

export const HISTORY = fields<History>({
  name: text,
  encoding: oneOf(
    ...(Object.keys(CHARSETS) as Encoding[]),
    "utf-8-bom",
    "utf-16le-no-bom",
    "utf-16be-no-bom",
  ),
  tags: listOf(text),
  createdAt: count,
  updatedAt: count,
  content: CONTENT,
  snapshots: listOf(
    fields<Snapshot>({
      id: text,
      label: text,
      source: oneOf("writer", "agent", "automatic"),
      author: nullable(text),
      timestamp: time,
      text,
    }),
  ),
});

export const ORIGIN = fields<Origin>({ folder: nullable(fields({ id: text, name: text })) });

export const contentOf = (checkpoint: Checkpoint): Content => CONTENT(checkpoint, "");

/** Throws if the content contradicts itself. */
export function stateOf(content: Content): EditorState {
  return restoreState({ ...toCheckpoint(createState(content.doc, 0)), ...content }, 0);
}
