const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const SYMBOL = String.raw`(?:\p{RI}{2}|.)(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*`;
const WORD = new RegExp(String.raw`${LETTER}+(?:['’]${LETTER}+)*|[ \t]+|\n|${SYMBOL}|[^]`, "gu");

/** Words, runs of spaces, line breaks and single symbols. In a script without spaces each character is a word. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function vocabulary(text: string): Set<string> {
  return new Set(wordsOf(text.toLowerCase()).filter((word) => /[\p{L}\p{N}]/u.test(word)));
}

/** From 0, for no word in common, to 1. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}
