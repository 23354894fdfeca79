// What an export holds besides the documents' own files and their pictures.
import type { EditorState } from "@codemirror/state";
import * as v from "valibot";
import { byKind, checked, count, fields, plainText, time } from "../base/shape";
import type { Caller } from "../protocol/generated";
import type { AgentEdit } from "../state/authorship";
import type { Conversation, Thread } from "../state/comments";
import type { Anchor } from "../state/comments/anchor";
import { createState, restoreState } from "../state/document";
import type { Change, Deleted, Inserted, Mark, OfMove } from "../state/review/marks";
import { type Checkpoint, toCheckpoint } from "../state/stored/checkpoint";
import type { DocumentRecord, FolderRecord, SnapshotRecord } from "../storage/database";
import { DISCUSSED_CHANGE, MESSAGE, WHOLE } from "../storage/json-file";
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
const ending = v.tuple([count, v.picklist(ENDINGS)]);

const edit = fields<AgentEdit>({
  id: v.string(),
  caller: fields<Caller>({ id: v.string(), session: v.string(), name: v.string() }),
  note: v.nullable(v.string()),
  batchNote: v.optional(v.string()),
  suggests: v.optional(v.boolean()),
});
const whole = v.optional(WHOLE);
const ofEveryMark = {
  change: fields<Change>({
    id: v.string(),
    edits: v.pipe(v.array(edit), v.nonEmpty("a list of one or more")),
    isSuggestion: v.boolean(),
    isTouched: v.boolean(),
  }),
  length: count,
  whole,
  suggested: v.optional(v.boolean()),
};
const ofMove = fields<OfMove>({
  kind: v.picklist(["opens", "closes", "departed"]),
  ...ofEveryMark,
  move: v.string(),
});
const mark = byKind<Mark>([
  fields<Inserted>({ kind: v.literal("inserted"), ...ofEveryMark }),
  fields<Deleted>({
    kind: v.literal("deleted"),
    ...ofEveryMark,
    text: v.string(),
    endings: v.optional(v.array(ending)),
    wasAdded: v.optional(fields<Pick<Inserted, "whole">>({ whole })),
  }),
  ofMove,
]);

const thread = fields<Thread>({
  anchor: fields<Omit<Anchor, "trail">>({ from: count, to: count }),
  conversation: fields<Conversation>({
    id: v.string(),
    quote: v.string(),
    messages: v.pipe(v.array(MESSAGE), v.nonEmpty("a list of one or more")),
    seen: count,
    answered: count,
    resolved: v.boolean(),
    takenBy: v.optional(v.string()),
    isWithAssistant: v.optional(v.boolean()),
    failure: v.optional(v.string()),
    hasLateReply: v.optional(v.boolean()),
    isNote: v.optional(v.boolean()),
    change: v.optional(DISCUSSED_CHANGE),
  }),
});

const CONTENT = fields<Content>({
  doc: plainText,
  usualEnding: v.picklist(ENDINGS),
  endings: v.array(ending),
  marks: v.array(mark),
  markPositions: v.array(count),
  threads: v.array(thread),
});

export const HISTORY = fields<History>({
  name: v.string(),
  encoding: v.picklist([
    ...(Object.keys(CHARSETS) as Encoding[]),
    "utf-8-bom",
    "utf-16le-no-bom",
    "utf-16be-no-bom",
  ]),
  tags: v.array(v.string()),
  createdAt: count,
  updatedAt: count,
  content: CONTENT,
  snapshots: v.array(
    fields<Snapshot>({
      id: v.string(),
      label: v.string(),
      source: v.picklist(["writer", "agent", "automatic"]),
      author: v.nullable(v.string()),
      timestamp: time,
      text: v.string(),
    }),
  ),
});

export const ORIGIN = fields<Origin>({ folder: v.nullable(fields({ id: v.string(), name: v.string() })) });

export const contentOf = (checkpoint: Checkpoint): Content => checked(CONTENT, checkpoint);

/** Throws if the content contradicts itself. */
export function stateOf(content: Content): EditorState {
  return restoreState({ ...toCheckpoint(createState(content.doc, 0)), ...content }, 0);
}
