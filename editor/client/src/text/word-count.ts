import type { Text } from "@codemirror/state";
import { rememberingLongLines } from "./long-lines";
import { DICTIONARY_SCRIPT, IDEOGRAPH, LETTER } from "./words";

/** As word processors count: each ideograph, and what stands between two spaces, such as "well-known". */
const WORD = new RegExp(String.raw`[${IDEOGRAPH}&&${LETTER}]|${LETTER}[^\s—–\|、。，${IDEOGRAPH}]*`, "gv");
const NEEDS_DICTIONARY = new RegExp(DICTIONARY_SCRIPT, "v");
const BLOCK_MARKS = /^[ \t>]*(?:\d+[.)]|[-+*] \[[xX]\]) /gm;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const counts = new WeakMap<Text, number>();
const wordCountOfLine = rememberingLongLines(wordCountOf);

/** Markdown's own marks are not words. */
export function wordCountOf(text: string): number {
  const prose = text.replace(BLOCK_MARKS, "");
  if (NEEDS_DICTIONARY.test(prose))
    return (prose.match(WORD) ?? []).reduce((sum, run) => sum + wordCountOfRun(run), 0);
  // Counted without being listed, which in a book would be most of the work.
  let count = 0;
  while (WORD.test(prose)) count++;
  return count;
}

function wordCountOfRun(run: string): number {
  return NEEDS_DICTIONARY.test(run)
    ? [...segmenter.segment(run)].filter(({ isWordLike }) => isWordLike).length
    : 1;
}

/**
 * Each node of the document's tree is counted once, so an edit costs only the nodes that it replaced. NaN if
 * the `deadline` (by `performance.now`) came first: then a later call carries on from there.
 */
export function countWords(node: Text, deadline = Number.POSITIVE_INFINITY): number {
  let count = counts.get(node);
  if (count !== undefined) return count;
  if (performance.now() > deadline) return Number.NaN;
  count =
    node.children?.reduce((sum, child) => sum + countWords(child, deadline), 0) ??
    node.toJSON().reduce((sum, line) => sum + wordCountOfLine(line), 0);
  if (!Number.isNaN(count)) counts.set(node, count);
  return count;
}
