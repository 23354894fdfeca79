// What a word is. Differences, quotes, counts and the library's search all build on these patterns, with the v flag.
// relay/matching/atoms.py lists the same scripts.

/** Chinese and Japanese. */
export const IDEOGRAPH = String.raw`[\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}]`;
/** Thai, Lao, Tibetan, Myanmar and Khmer, whose words have several letters, and take a dictionary to find. */
export const DICTIONARY_SCRIPT = String.raw`[\u0e00-\u109f\u1780-\u17ff]`;
/** The scripts that put no spaces between words. */
export const UNSPACED = `[${IDEOGRAPH}${DICTIONARY_SCRIPT}]`;
/** Digits count. */
export const LETTER = String.raw`[\p{L}\p{N}]`;
export const SPACED = `[${LETTER}--${UNSPACED}]`;
/** Accents, and characters that only shape or join their neighbours. */
const TRAILING = String.raw`[\p{M}\p{Cf}\uff9e\uff9f]`;
/** A run of letters or, in a script without spaces, one. */
export const WORD = `(?:${SPACED}[${SPACED}${TRAILING}]*|[${LETTER}&&${UNSPACED}]${TRAILING}*)`;

export const HAS_UNSPACED = new RegExp(UNSPACED, "v");
const HAS_LETTER = new RegExp(LETTER, "v");
const SYMBOL = String.raw`(?:\p{RI}{2}|.)(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*`;
const TOKEN = new RegExp(
  String.raw`${WORD}(?:(?<!${UNSPACED})['’](?=${SPACED})${WORD})*|[ \t]+|\n|${SYMBOL}|[\s\S]`,
  "gv",
);

/** Splits a text into words, runs of spaces, line breaks and single symbols. "Don't" is one word. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The distinct words of a text, in lower case. */
export function vocabulary(text: string): Set<string> {
  return new Set(tokensOf(text.toLowerCase()).filter((word) => HAS_LETTER.test(word)));
}

/** The Dice coefficient of two vocabularies: 0 if they have no word in common, and 1 if they are equal. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

/** The words that a text must contain to match a query, ignoring letter case and Unicode normalisation. */
export function wordsIn(query: string): string[] {
  return [...new Set(query.match(/[\p{L}\p{N}\p{M}]+/gu))];
}
