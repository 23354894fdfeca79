import type { Text } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { imagesIn, withStandIns } from "../../text/images";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { jsonBytes } from "../../text/size";
import type { Args } from "../context";

export type Paging = Pick<Args<"read_document">, "start_line" | "start_column" | "max_lines">;

export interface Page extends Span {
  content: string;
  /** Whether clients show it whole. Only `max_lines` can make it too large. */
  fits: boolean;
}

const escapedLength = (text: string) => jsonBytes(text) - 2;

/** How much of a line fits in `room`. The cut falls in neither an image nor a character. */
function lengthFitting(line: string, room: number): number {
  let [end, left] = [0, room];
  for (const image of [...imagesIn(line), null]) {
    for (const character of line.slice(end, Math.min(image?.index ?? line.length, end + room + 2))) {
      left -= escapedLength(character);
      if (left < 0) return end;
      end += character.length;
    }
    left -= image ? withStandIns(image[0]).length : 0;
    if (!image || left < 0) break;
    end += image[0].length;
  }
  return end;
}

/** Whole lines, unless the first alone is too long. */
function linesFitting(doc: Text, { from, to }: Span, room: number): Pick<Page, "content" | "to"> {
  const plain = to - from < room && withStandIns(doc.sliceString(from, to));
  if (plain !== false && escapedLength(plain) <= room) return { content: plain, to };
  let [content, end, left] = ["", from, room];
  for (const line of linesBetween(doc, from, to)) {
    const stop = Math.min(line.to + 1, to);
    const text = withStandIns(doc.sliceString(end, stop));
    left -= text.length > left ? text.length : escapedLength(text);
    if (left < 0) break;
    [content, end] = [content + text, stop];
  }
  if (end > from) return { content, to: end };
  const cut = from + lengthFitting(doc.sliceString(from, Math.min(doc.lineAt(from).to + 1, to)), room);
  return { content: withStandIns(doc.sliceString(from, cut)), to: cut };
}

function startOf(doc: Text, whole: Span, { start_line, start_column }: Paging): number {
  if (start_line === null) return whole.from;
  const [first, last] = [whole.from, whole.to === doc.length ? whole.to : whole.to - 1].map(
    (at) => doc.lineAt(at).number,
  );
  if (start_line < (first as number) || start_line > (last as number))
    throw new ToolError(
      "INVALID_REQUEST",
      `start_line must be from ${first} to ${last}, the lines of this text.`,
    );
  const line = doc.line(start_line);
  return Math.min(line.from + (start_column ?? 1) - 1, line.to);
}

/** The part of `whole` that the arguments ask for. With `max_lines` it is exactly those lines, however large. */
export function pageOf(doc: Text, whole: Span, paging: Paging, room: number): Page {
  const from = startOf(doc, whole, paging);
  if (paging.max_lines === null)
    return { from, fits: true, ...linesFitting(doc, { from, to: whole.to }, room) };
  const next = doc.lineAt(from).number + paging.max_lines;
  const to = Math.min(next > doc.lines ? doc.length : doc.line(next).from, whole.to);
  const content = doc.sliceString(from, to);
  return { from, to, content, fits: content.length <= room && escapedLength(content) <= room };
}

/** How to go on after a page, if there is more. */
export function continuation(doc: Text, page: Page, whole: Span, { max_lines }: Paging) {
  if (page.to >= whole.to) return {};
  const { number, from } = doc.lineAt(page.to);
  if (max_lines !== null) return { next_line: number };
  const column = page.to - from + 1;
  const where = `start_line ${number}${column > 1 ? ` and start_column ${column}` : ""}`;
  const hint = `This is only a part of the text. For the next, call again with ${where}.`;
  return { next_line: number, ...(column > 1 && { next_column: column }), hint };
}
