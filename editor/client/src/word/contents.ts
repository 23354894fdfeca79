// Short marks for the threads and pictures in a Word file, by which they are known again after the writer has deleted them.
import { buf, str } from "crc-32";
import type { WordThread } from "./types";
import type { PictureSource } from "./write/model";

export const checksum = (bytes: Uint8Array) => `${buf(bytes)} ${bytes.length}`;

/** Word processors change spaces and line breaks, and a comment's marks come back as they please. */
export const wording = (text: string) => text.replace(/[\s\\*_`]/g, "");

export const threadMark = ({ messages }: WordThread) =>
  `thread ${str(messages.map(({ author, text }) => `${author}\n${wording(text)}`).join("\n"))}`;

export const pictureMark = (picture: PictureSource, sum: string) =>
  `picture ${str(picture.kind === "picture" ? picture.address : picture.source)} ${sum}`;

/** `marks` without one copy of each of `others`. Two threads may say the same. */
export function beyond(marks: string[], others: string[]): string[] {
  const counts = Map.groupBy(others, (mark) => mark);
  return marks.filter((mark) => !counts.get(mark)?.pop());
}
