// Adapts a quick action's answer to its surroundings: a table cell, a list item, embedded pictures, and the spaces
// around it.

import type { Text } from "@codemirror/state";
import { imagesIn, wholeImages, withImages } from "../text/images";
import type { Span } from "../text/literal";
import { UNSPACED } from "../text/words";

const WHOLE_IMAGE = /!\[[^\]\n]*\]\(<?data:image\/[^)]*\)|<img\s[^>]*data:image\/[^>]*>/g;
const STARTS_BLOCK = /^(?:#{1,6} |[-*+>] |\d+[.)] |```|\|)/;
const STARTS_ITEM = /^\s*(?:[-*+] |\d+[.)] |\|)/;
const ENDS_BLOCK = /^(?:#{1,6} |```|\||-{3,}$)/;
/** What makes a line a quotation, a list's item, a task or a heading. */
const MARKS = /^((?:[ \t]*> ?)*)([ \t]*(?:(?:[-+*]|\d+[.)]) +)?)(?:\[[ xX]\] |#{1,6} )?/;
const CELL_SEPARATOR = /(?<!\\)\|/g;
/** Scripts that put no spaces between words, with their punctuation. */
const NEEDS_NO_SPACE = new RegExp(String.raw`[${UNSPACED}\u3000-\u303f\uff00-\uffef]`, "v");

/**
 * The span without white space at its edges, which models never give back, and widened so as not to cut a picture.
 */
export function trimmedSpan(doc: Text, span: Span): Span {
  const { from, to } = wholeImages(doc, span);
  const text = doc.sliceString(from, to);
  return text.trim()
    ? { from: to - text.trimStart().length, to: from + text.trimEnd().length }
    : { from: to, to };
}

/**
 * The answer with image data in place of its stand-ins. A picture of `passage` that the model left out is put back.
 */
export function withPictures(passage: string, answer: string, doc: Text): string {
  const text = withImages(answer, doc);
  const isMissing = (from: string) => [...imagesIn(from)].some(([image]) => !text.includes(image));
  if (!isMissing(passage)) return text;
  const paragraphs = text.split("\n\n");
  for (const [index, paragraph] of passage.split("\n\n").entries()) {
    const pictures = paragraph.match(WHOLE_IMAGE)?.filter(isMissing) ?? [];
    const place = Math.min(index, paragraphs.length - 1);
    if (pictures.length && !paragraph.replace(WHOLE_IMAGE, "").trim())
      paragraphs.splice(index, 0, pictures.join("\n"));
    else paragraphs[place] = [paragraphs[place], ...pictures].join(" ");
  }
  const restored = paragraphs.join("\n\n");
  const count = (each: string) => each.split("data:image/").length;
  if (count(restored) !== count(passage))
    throw new Error("The answer would have damaged a picture, so nothing changed.");
  return restored;
}

function isInCell(doc: Text, { from, to }: Span): boolean {
  const line = doc.lineAt(from);
  const [before, after] = [doc.sliceString(line.from, from), doc.sliceString(to, line.to)];
  return /^[\s>]*\|/.test(before) && after.includes("|") && !doc.sliceString(from, to).match(CELL_SEPARATOR);
}

const asCell = (answer: string) => answer.replace(/\s*\n\s*/g, " ").replace(CELL_SEPARATOR, "\\|");

const marksOf = (line: string) => MARKS.exec(line)?.[0].trimStart() ?? "";

/** Models answer in plain prose, which would end the table, list, quotation or heading that the passage is in. */
export function inItsBlock(doc: Text, span: Span, answer: string): string {
  if (isInCell(doc, span)) return asCell(answer);
  const line = doc.lineAt(span.from);
  const [marks = "", quotes = "", item = ""] = MARKS.exec(line.text) ?? [];
  const [, ...laterLines] = doc.sliceString(span.from, span.to).split("\n");
  const selectedMarks = marks.slice(span.from - line.from);
  const isWithin = (each: string) =>
    each.startsWith(quotes.trimEnd()) && (quotes || !each.trim() || /^\s/.test(each));
  // The writer may have asked to make prose of several blocks, or another kind of block of this one.
  if (!marks.trim() || !laterLines.every(isWithin) || (selectedMarks && marksOf(answer))) return answer;
  const isEchoed = span.from === line.from + marks.length && marksOf(answer) === marks.trimStart();
  const [first, ...rest] = answer.slice(isEchoed ? marksOf(answer).length : 0).split("\n");
  const nested = (each: string) => {
    if (each.startsWith(">") || /^\s/.test(each)) return each;
    return (quotes + (marksOf(each) ? "" : " ".repeat(item.length)) + each).replace(/^([\s>]*?) +$/, "$1");
  };
  return [selectedMarks + first, ...rest.map(nested)].join("\n");
}

function gapBetween(left: string, right: string): string {
  const [last = "", first = ""] = [[...left.slice(-2)].at(-1), [...right.slice(0, 2)][0]];
  const isJoined = /^$|[\s([“‘]/.test(last) || /^$|[\s.,;:!?)\]…]/.test(first);
  return isJoined || NEEDS_NO_SPACE.test(last) || NEEDS_NO_SPACE.test(first) ? "" : " ";
}

/** What to insert at `position`, so that `answer` is parted from the text around it as it should be. */
export function continuation(doc: Text, position: number, answer: string): string {
  const line = doc.lineAt(position);
  const [before, after] = [line.text.slice(0, position - line.from), line.text.slice(position - line.from)];
  if (isInCell(doc, { from: position, to: position }))
    return gapBetween(before, answer) + asCell(answer) + gapBetween(answer, after);
  const isBlock = STARTS_BLOCK.test(answer) || ENDS_BLOCK.test(before);
  const isNextItem = STARTS_ITEM.test(before) && STARTS_ITEM.test(answer);
  const opening = isBlock && before.trim() ? (isNextItem ? "\n" : "\n\n") : gapBetween(before, answer);
  // The blank line that it takes up was parting two paragraphs.
  const isTaken = (number: number) =>
    !line.length && number > 0 && number <= doc.lines && doc.line(number).length;
  const [above, below] = [isTaken(line.number - 1) && !STARTS_ITEM.test(answer), isTaken(line.number + 1)];
  return (above ? "\n" : opening) + answer + (below ? "\n" : gapBetween(answer, after));
}
