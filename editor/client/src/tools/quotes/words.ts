import type { Text } from "@codemirror/state";
import type { Span } from "../../text/literal";
import { SPACED, WORD } from "../../text/words";

const WORDS = new RegExp(WORD, "gv");
/** Longer markup separates words. Otherwise an embedded image would become part of one word, megabytes long. */
const LONGEST_JOINING_MARKUP = 500;
/** In decomposed text an accent follows its letter, and a quote that stops between them spells another word. */
const ACCENT = /\p{Script=Inherited}(?<!\p{Variation_Selector}|\p{Cf})/u;
/** Between two letters, around the `_` of a name or the sign of a number, or before the "'t" of a negation. */
const INSIDE_WORD = new RegExp(
  [
    String.raw`(?<=${SPACED}[\p{M}\u00ad\u200c]*_?)(?=_?${SPACED})|(?<=${SPACED}\p{M}*)(?=[\p{M}--\p{Variation_Selector}])`,
    String.raw`(?<=\p{Nd})(?=[.,:٫٬]\p{Nd})|(?<=\p{Nd}[.,:٫٬]|[\s\(][\-−.])(?=\p{Nd})`,
    String.raw`(?<=n)(?=['’]t\b)|(?<=n['’])(?=t\b)`,
  ].join("|"),
  "vy",
);
const WORD_REACH = 8;
const LONGEST_WORD = 60;

export function splitsLetter(doc: Text, position: number): boolean {
  return ACCENT.test(doc.sliceString(position, position + 1));
}

/** Whether a position is inside a word or number. In scripts without spaces, none is. */
export function splitsWord(doc: Text, position: number): boolean {
  const from = Math.max(0, position - WORD_REACH);
  INSIDE_WORD.lastIndex = position - from;
  return INSIDE_WORD.test(doc.sliceString(from, position + WORD_REACH));
}

/** `span`, grown to whole words. */
export function wholeWords(doc: Text, span: Span): Span {
  let { from, to } = span;
  while (span.from - from < LONGEST_WORD && splitsWord(doc, from)) from--;
  while (to - span.to < LONGEST_WORD && splitsWord(doc, to)) to++;
  return { from, to };
}

/**
 * Markup that separates words, and whose own letters don't count: definitions, tags, short comments, footnote
 * references, wiki targets, task boxes and item numbers.
 */
const SEPARATING =
  /^\[(?!\^)[^[\]\n]+\]:.*|<\/?[a-zA-Z][\w-]*(?: [^<>\n]*)?\/?>|<!--.{0,40}?(?:\n.{0,40}?)?-->|\[(?:\^[^[\]\s]+|[xX])\]|^[ \t>]*\d{1,9}[.)] |&#?\w+;|%%.{0,40}?%%|\[\[[^[\]|\n]+\|/gm;
/** Markup that may stand inside a word: the end of a link, emphasis, code and escapes. */
const JOINING = /\]\([^()"\n]*(?:(?:"[^"\n]*"|\([^()\n]*\))[^()"\n]*)*\)|\]\[[^[\]\n]*\]|==|[*_~`\\]+/g;
/** The shortest word that can have a forgiven typo: one of five letters that has lost one. */
const SHORTEST_WITH_TYPO = 4;

/**
 * A text with each word hashed to one character, so that `indexOf` can find where a quote may be. The hash ignores
 * every difference that relay/matching forgives, so it may give false matches but never misses a true one.
 */
export interface WordKeys {
  exact: string;
  /** Hashes only the first and last letters of longer words, since a forgiven typo never changes those. */
  rough: string;
}

function keyOf(letters: string): string {
  let hash = 0;
  for (let at = 0; at < letters.length; at++) hash = Math.imul(hash ^ letters.charCodeAt(at), 0x9e3779b1);
  return String.fromCharCode(hash >>> 16);
}

/**
 * The words of a text, with markup blanked out. Code is treated like prose, which is safe because the quote is too.
 */
export function wordsWithoutMarkup(text: string): Iterable<RegExpExecArray> {
  return text
    .replace(SEPARATING, (markup) => " ".repeat(markup.length))
    .replace(JOINING, (markup) =>
      (markup.length < LONGEST_JOINING_MARKUP ? "\u2060" : " ").repeat(markup.length),
    )
    .matchAll(WORDS);
}

export function wordKeysOf(text: string): WordKeys {
  const [exact, rough]: [string[], string[]] = [[], []];
  for (const [word] of wordsWithoutMarkup(text)) {
    const plain = /^\w+$/.test(word)
      ? word
      : word.replace(/[\p{Cf}\p{Variation_Selector}]/gu, "").normalize("NFKC");
    const letters = plain.toLowerCase().toUpperCase();
    exact.push(keyOf(letters));
    rough.push(
      keyOf(
        letters.length < SHORTEST_WITH_TYPO || /\d/.test(letters)
          ? letters
          : letters.charAt(0) + letters.at(-1),
      ),
    );
  }
  return { exact: exact.join(""), rough: rough.join("") };
}
