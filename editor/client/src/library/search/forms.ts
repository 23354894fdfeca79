import type SearchableMap from "minisearch/SearchableMap";
import { isUnspaced } from "./words";

/** An indexed word that a word of the query may stand for, and how well it fits, from 1 down. */
export type Form = [term: string, fit: number];

const CORRECTION_FIT = 0.5;

/** The word itself, longer words that it starts, and the same word with another ending. */
function relativesOf(word: string, terms: SearchableMap): Form[] {
  const ending = /\d/.test(word) || word.length < 5 ? 0 : word.length < 7 ? 1 : 2;
  const fitOf = (term: string) => (term === word ? 1 : 0.4 + 0.2 / (1 + Math.abs(term.length - word.length)));
  return [...terms.atPrefix(word.slice(0, word.length - ending)).keys()]
    .filter((term) => term.startsWith(word) || term.length <= word.length + ending)
    .map((term) => [term, fitOf(term)]);
}

/** The nearest spellings: one slip away or, failing that and in a long word, two. */
function correctionsOf(word: string, terms: SearchableMap): Form[] {
  if (word.length < 4 || /\d/.test(word) || isUnspaced(word)) return [];
  const swap = (next: string, at: number) => word.slice(0, at) + next + word[at] + word.slice(at + 2);
  const swaps = Array.from(word.slice(1), swap).filter((term) => terms.has(term));
  const near = [...swaps, ...terms.fuzzyGet(word, 1).keys()];
  const nearest = near.length || word.length < 8 ? near : [...terms.fuzzyGet(word, 2).keys()];
  return nearest.map((term) => [term, CORRECTION_FIT]);
}

/** Best first. A word is taken for a typo only if no page has it, so "billion" doesn't also find "million". */
export function formsOf(word: string, terms: SearchableMap): Form[] {
  const relatives = relativesOf(word, terms);
  const spelledRight = relatives.some(([term]) => term.startsWith(word));
  return (spelledRight ? relatives : [...relatives, ...correctionsOf(word, terms)]).sort(
    (a, b) => b[1] - a[1],
  );
}
