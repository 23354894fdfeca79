// Clients cut the middle out of a long result, or move it to a file, so results are kept short enough to arrive whole.

import { MAX_ERROR_BYTES, MAX_RESULT_BYTES } from "../../protocol/generated";
import { withStandIns } from "../../text/images";
import { shortened } from "../../text/shorten";
import { jsonBytes } from "../../text/size";
import { withStrings } from "./strings";

/** The bytes available for a result's main text or list. The rest is reserved for its other fields. */
export const RESULT_ROOM = MAX_RESULT_BYTES - 1000;
/** The bytes available for an error's message and details. The rest is reserved for its code. */
export const ERROR_ROOM = MAX_ERROR_BYTES - 80;
const SHORTEST_TEXT = 200;
/** Only a message that quotes an absurd argument is longer. */
const LONGEST_MESSAGE = 1200;

/** How many of the items fit in `room`. */
export function countFitting(items: Iterable<unknown>, room: number): number {
  let [count, size] = [0, 0];
  for (const item of items) {
    size += jsonBytes(item) + 1;
    if (size > room) break;
    count++;
  }
  return count;
}

/** The items from `offset` on that fit in a result, but at least one, and where the rest go on. */
export function listPage<Item>(items: Item[], offset: number): [Item[], { next_offset?: number }] {
  const rest = items.slice(offset);
  const count = Math.max(countFitting(rest, RESULT_ROOM), 1);
  return [rest.slice(0, count), count < rest.length ? { next_offset: offset + count } : {}];
}

function withShortLists(value: unknown, longest: number): unknown {
  if (Array.isArray(value)) return value.slice(0, longest).map((item) => withShortLists(item, longest));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, withShortLists(each, longest)]),
  );
}

function withShortTexts<Value>(value: Value, longest: number): Value {
  return withStrings(value, (text, field) =>
    shortened(text, field === "message" ? LONGEST_MESSAGE : longest),
  );
}

/**
 * Shrinks a result or error that has no paging to `limit` bytes. Long texts are cut first, with an ellipsis, and then
 * long lists.
 */
export function cutToFit<Value extends object>(whole: Value, limit: number): Value {
  const value = withStrings(whole, withStandIns);
  if (jsonBytes(value) <= limit) return value;
  const marked = { ...value, truncated: true };
  for (let longest = limit - 1000; longest > SHORTEST_TEXT; longest = Math.floor(longest * 0.7)) {
    const shorter = withShortTexts(marked, longest);
    if (jsonBytes(shorter) <= limit) return shorter;
  }
  const shortest = withShortTexts(marked, SHORTEST_TEXT);
  for (let longest = 2000; ; longest = Math.floor(longest * 0.7)) {
    const shorter = withShortLists(shortest, longest) as Value;
    if (!longest || jsonBytes(shorter) <= limit) return shorter;
  }
}
