import MiniSearch from "minisearch";
import { isUnspaced, wordsOfText } from "./words";

/** A page's searchable parts, folded. */
export interface Fields {
  id: string;
  title: string;
  tags: string;
  url: string;
  text: string;
}

/** The indexed words that a word of the query stands for. */
export interface Forms {
  /** How well each fits, from 1 down. */
  weights: Map<string, number>;
  /** How often the index lists them, which is what looking them up costs. */
  uses: number;
}

const BOOSTS = { title: 6, tags: 4, url: 2, text: 1 };
/** Looser forms are left out once a word's forms are listed this often: by then they only add noise. */
export const ENOUGH_USES = 5000;

/** The index, with our own choice of the words to look up in it. */
export class Vocabulary extends MiniSearch<Fields> {
  constructor() {
    super({
      fields: Object.keys(BOOSTS),
      tokenize: wordsOfText,
      processTerm: (term) => term,
      // A `k` above the default lets a page about a word outrank one that mentions it a few times.
      searchOptions: { boost: BOOSTS, bm25: { k: 2, b: 0.7, d: 0.2 }, tokenize: (terms) => terms.split(" ") },
    });
  }

  /** A word is taken for a typo only if no page has it, so "billion" never finds "million" instead. */
  formsOf(word: string): Forms {
    const relatives = this.relativesOf(word);
    const spelledRight = relatives.some(([term]) => term.startsWith(word));
    const candidates = spelledRight ? relatives : [...relatives, ...this.correctionsOf(word)];
    const chosen = new Map<string, { fit: number; uses: number }>();
    let total = 0;
    for (const [term, fit] of candidates.sort((a, b) => b[1] - a[1])) {
      if (total > ENOUGH_USES) break;
      if (chosen.has(term)) continue;
      const uses = this.usesOf(term);
      chosen.set(term, { fit, uses });
      total += uses;
    }
    // The loose forms share one weight, or the many rare words that start with "do" would decide the ranking.
    const weights = Array.from(
      chosen,
      ([term, { fit, uses }]) => [term, term === word ? 1 : (fit * uses) / total] as const,
    );
    return { weights: new Map(weights), uses: total };
  }

  private usesOf(term: string): number {
    return [...(this._index.get(term)?.values() ?? [])].reduce((sum, pages) => sum + pages.size, 0);
  }

  /** The word itself, longer words that it starts, and the same word with another ending. */
  private relativesOf(word: string): Array<[term: string, fit: number]> {
    const ending = /\d/.test(word) || word.length < 5 ? 0 : word.length < 7 ? 1 : 2;
    return [...this._index.atPrefix(word.slice(0, word.length - ending)).keys()]
      .filter((term) => term.startsWith(word) || term.length <= word.length + ending)
      .map((term) => [term, term === word ? 1 : 1.6 / (2 + Math.abs(term.length - word.length))]);
  }

  /** The nearest spellings: one slip away or, failing that and in a long word, two. */
  private correctionsOf(word: string): Array<[term: string, fit: number]> {
    if (word.length < 4 || /\d/.test(word) || isUnspaced(word)) return [];
    const swaps = Array.from(
      word.slice(1),
      (next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2),
    );
    const near = [...swaps.filter((swap) => this._index.has(swap)), ...this._index.fuzzyGet(word, 1).keys()];
    const terms = near.length || word.length < 8 ? near : [...this._index.fuzzyGet(word, 2).keys()];
    return terms.map((term) => [term, 0.5]);
  }
}
