// The files in `NOTES_FOLDER`, of a folder or of an export.
import * as v from "valibot";
import { checked, count, fields, type Shape, time } from "../base/shape";
import type { CommentMessage, DiscussedChange } from "../protocol/generated";
import type { Whole } from "../state/review/marks";

const VERSION = 1;

export function toJsonFile(value: object): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`);
}

/** Throws an error whose message goes on from the file's name, such as "is damaged". */
export function fromJsonFile<Value>(bytes: Uint8Array, shape: Shape<Value>): Value {
  const json = new TextDecoder().decode(bytes);
  if (/^<{7} /m.test(json)) throw new Error("has git's conflict markers in it");
  try {
    const value: unknown = JSON.parse(json);
    if (checked(v.object({ version: count }), value).version <= VERSION) return checked(shape, value);
  } catch (cause) {
    throw new Error(`is damaged (${(cause as Error).message})`, { cause });
  }
  throw new Error("was written by a later version of TablaCognita");
}

export const MESSAGE = fields<CommentMessage>({
  author: v.string(),
  from_writer: v.boolean(),
  text: v.string(),
  timestamp: time,
});

export const DISCUSSED_CHANGE = fields<DiscussedChange>({
  id: v.string(),
  agent: v.string(),
  before: v.string(),
  after: v.string(),
  note: v.nullable(v.string()),
});

export const WHOLE = fields<Whole>({ level: count, gap: v.picklist(["before", "after", "none"]) });
