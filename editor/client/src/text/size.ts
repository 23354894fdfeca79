import type { Text } from "@codemirror/state";
import { MAX_DOCUMENT_BYTES } from "../protocol/generated";
import { rememberingLongLines } from "./long-lines";

const sizes = new WeakMap<Text, number>();
const encoder = new TextEncoder();
const lineSize = rememberingLongLines((line) => encoder.encode(line).length);

function byteSize(node: Text): number {
  let size = sizes.get(node);
  size ??=
    node.children?.reduce((sum, child) => sum + byteSize(child) + 1, -1) ??
    node.toJSON().reduce((sum, line) => sum + lineSize(line) + 1, -1);
  sizes.set(node, size);
  return size;
}

/** The size of a value as JSON, in UTF-8 bytes. */
export function jsonBytes(value: unknown): number {
  const json = JSON.stringify(value);
  return /[^ -~]/.test(json) ? encoder.encode(json).length : json.length;
}

export const DOCUMENT_LIMIT = `${MAX_DOCUMENT_BYTES / 2 ** 20} MB`;

/** The largest file that Save can write: a byte order mark, then nothing but CRLF line breaks in UTF-16. */
export const MAX_FILE_BYTES = 2 + MAX_DOCUMENT_BYTES * 4;

/** Whether the document is past the limit as UTF-8. */
export function isTooLarge(doc: Text): boolean {
  return doc.length * 3 > MAX_DOCUMENT_BYTES && byteSize(doc) > MAX_DOCUMENT_BYTES;
}

/** Whether a text has more than `limit` characters, not counting the bytes of embedded images. */
export function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && text.replace(/;base64,[\w+/=]+/g, "").length > limit;
}
