import SearchableMap from "minisearch/SearchableMap";
import { type Form, formsOf } from "./forms";
import { wordsOfText } from "./words";

/** A page's searchable parts, folded. */
export interface Fields {
  id: string;
  title: string;
  tags: string;
  url: string;
  text: string;
}

/** Where one word of a query is found. */
export interface Match {
  /** By page number. Zero where the page lacks the word. */
  scores: Float32Array;
  /** What the scores are to be multiplied by. */
  rarity: number;
  forms: Form[];
}

const BOOSTS = { title: 4, tags: 3, url: 1.5, text: 1 };
/** BM25's constants: how soon repeating a word stops helping, and how much a long text is held against it. */
const SATURATION = 2;
const LENGTH_PENALTY = 0.7;
/** How many index entries a query may read, shared among its words. A word's closest forms are read first. */
const MAX_ENTRIES_READ = 30_000;
const FIELDS = Object.keys(BOOSTS) as Array<keyof typeof BOOSTS>;

/**
 * An inverted index with BM25 scoring. MiniSearch's own `search` isn't used: it creates several objects for each
 * matching page, which is too slow for a common word, and it adds up the scores of a word's forms, so that a short
 * prefix such as "do" would outweigh every other word.
 */
export class Postings {
  /** By page number. A length is a field's number of different words. */
  readonly pages = new Map<number, { id: string; lengths: number[] }>();
  /** How often each word occurs, by field and page number. */
  private readonly terms = new Map<string, Map<number, Map<number, number>>>();
  /** The same words, for finding them by their start or a near spelling. */
  private readonly vocabulary = new SearchableMap<true>();
  private nextPage = 0;
  /** BM25's length normalisation, by field and page number. It is cached until a page changes. */
  private dampings: Float32Array[] = [];

  /** Gives the page's number. */
  add(fields: Fields): number {
    const page = this.nextPage++;
    const lengths = FIELDS.map((name, field) => {
      let length = 0;
      for (const term of wordsOfText(fields[name])) {
        const counts = this.countsOf(term, field);
        const count = counts.get(page) ?? 0;
        counts.set(page, count + 1);
        if (!count) length++;
      }
      return length;
    });
    this.pages.set(page, { id: fields.id, lengths });
    this.dampings = [];
    return page;
  }

  remove(page: number, fields: Fields): void {
    for (const term of new Set(FIELDS.flatMap((name) => wordsOfText(fields[name])))) {
      for (const counts of this.listsOf(term)) counts.delete(page);
      if (this.entryCountOf(term)) continue;
      this.terms.delete(term);
      this.vocabulary.delete(term);
    }
    this.pages.delete(page);
    this.dampings = [];
  }

  /** The words that tell pages apart best. One that no page has as it is typed comes last. */
  rarest(words: string[], most: number): string[] {
    if (words.length <= most) return words;
    const counted = words.map((word) => ({ word, count: this.entryCountOf(word) || Number.MAX_VALUE }));
    return counted
      .sort((a, b) => a.count - b.count)
      .slice(0, most)
      .map(({ word }) => word);
  }

  match(words: string[]): Match[] {
    return words.map((word) => {
      const forms = this.formsWithin(formsOf(word, this.vocabulary), MAX_ENTRIES_READ / words.length);
      const scores = new Float32Array(this.nextPage);
      let pageCount = 0;
      for (const [field, boost] of Object.values(BOOSTS).entries())
        pageCount += this.addField(scores, forms, field, boost);
      const rarity = Math.log(1 + (this.pages.size - pageCount + 0.5) / (pageCount + 0.5));
      return { scores, rarity, forms };
    });
  }

  /** The closest form of the word that the page has. */
  termIn(page: number, { forms }: Match): string | undefined {
    return forms.find(([term]) => this.listsOf(term).some((pages) => pages.has(page)))?.[0];
  }

  private countsOf(term: string, field: number): Map<number, number> {
    let byField = this.terms.get(term);
    if (!byField) {
      byField = new Map();
      this.terms.set(term, byField);
      this.vocabulary.set(term, true);
    }
    let counts = byField.get(field);
    if (!counts) {
      counts = new Map();
      byField.set(field, counts);
    }
    return counts;
  }

  private listsOf(term: string): Array<Map<number, number>> {
    return [...(this.terms.get(term)?.values() ?? [])];
  }

  private entryCountOf(term: string): number {
    return this.listsOf(term).reduce((sum, pages) => sum + pages.size, 0);
  }

  private formsWithin(forms: Form[], budget: number): Form[] {
    let entries = 0;
    const last = forms.findIndex(([term]) => {
      entries += this.entryCountOf(term);
      return entries > budget;
    });
    return last < 0 ? forms : forms.slice(0, last + 1);
  }

  /** A page's best form counts. Gives the number of pages that had no score before. */
  private addField(scores: Float32Array, forms: Form[], field: number, boost: number): number {
    const best = new Float32Array(scores.length);
    const dampings = this.dampingsOf(field);
    let added = 0;
    for (const [term, fit] of forms) {
      this.terms
        .get(term)
        ?.get(field)
        ?.forEach((count, page) => {
          const gain = (boost * fit * count) / (count + (dampings[page] as number)) - (best[page] as number);
          if (gain <= 0) return;
          if (!scores[page]) added++;
          (best[page] as number) += gain;
          (scores[page] as number) += gain;
        });
    }
    return added;
  }

  private dampingsOf(field: number): Float32Array {
    const known = this.dampings[field];
    if (known) return known;
    const dampings = new Float32Array(this.nextPage);
    let total = 0;
    for (const { lengths } of this.pages.values()) total += lengths[field] as number;
    const penalty = LENGTH_PENALTY / (total / this.pages.size || 1);
    for (const [page, { lengths }] of this.pages) {
      dampings[page] = SATURATION * (1 - LENGTH_PENALTY + penalty * (lengths[field] as number));
    }
    this.dampings[field] = dampings;
    return dampings;
  }
}
