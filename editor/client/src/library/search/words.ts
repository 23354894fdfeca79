import { HAS_UNSPACED, LETTER, UNSPACED } from "../../text/words";

/** A run of letters in any scripts, which `split` then parts. */
const WORD = new RegExp(String.raw`[${LETTER}\p{M}]+`, "gv");
const UNSPACED_RUN = new RegExp(`(${UNSPACED}+)`, "v");
const ACCENTED = /[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fffё]/g;
/** Anything longer is data, such as an inline image. */
const LONGEST_WORD = 64;

/** Text as search sees it: without case, accents or variant forms. Its lines stay where they are. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(ACCENTED, (letter) => (letter === "ß" ? "ss" : letter.normalize("NFD").charAt(0)));
}

export function isUnspaced(word: string): boolean {
  return HAS_UNSPACED.test(word);
}

/**
 * Splits text into words. Scripts without spaces are indexed as overlapping pairs of characters, which needs no
 * dictionary.
 */
function split(folded: string, keepLast: (run: string[]) => boolean): string[] {
  const pairs = (run: string[]) =>
    run
      .map((character, index) => character + (run[index + 1] ?? ""))
      .slice(0, keepLast(run) ? undefined : -1);
  const parts = (word: string) =>
    word.split(UNSPACED_RUN).flatMap((part, index) => (index % 2 ? pairs([...part]) : part));
  const words: string[] = folded.match(WORD) ?? [];
  return (isUnspaced(folded) ? words.flatMap(parts) : words).filter(
    (word) => word && word.length <= LONGEST_WORD,
  );
}

/** The words to index. Every character of an unspaced run starts one. */
export function wordsOfText(folded: string): string[] {
  return split(folded, () => true);
}

export function wordsOfQuery(query: string): string[] {
  return [...new Set(split(fold(query), (run) => run.length === 1))];
}

/** Whether a word of the text can start here. */
export function startsWord(folded: string, position: number): boolean {
  const around = folded.slice(Math.max(position - 1, 0), position + 1);
  return position === 0 || around.search(WORD) !== 0 || isUnspaced(around);
}
