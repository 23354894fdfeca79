import { percentDecoded } from "../../base/percent-decoded";
import type { Entry } from "../entry";
import { normalizeUrl, siteOf } from "../urls";
import { type Excerpt, excerptOf } from "./excerpt";
import { type Fields, type Match, Postings } from "./postings";
import { fold, wordsOfQuery } from "./words";

export interface Hit extends Excerpt {
  entry: Entry;
  score: number;
  /** For each word of the query that the page has, its best form there. Rarest first. */
  terms: string[];
}

interface Candidate {
  id: string;
  page: number;
  score: number;
  /** How many of the query's words it has. */
  words: number;
}

const MOST_WORDS = 32;
/** A longer query is a sentence, and the best page may well lack one of its words. */
const MOST_KEYWORDS = 3;

function readableUrl(url: string): string {
  return siteOf(url) ? percentDecoded(url.replace(/^\w+:\/\/(www\.)?/, "")) : "";
}

function fieldsOf(entry: Entry): Fields {
  return {
    id: entry.id,
    title: fold(entry.title),
    tags: fold([...entry.humanTags, ...entry.autoTags].join(" ")),
    url: fold(readableUrl(normalizeUrl(entry.originalUrl))),
    text: fold(entry.text ?? ""),
  };
}

/** Ranked search over titles, tags, addresses and text. */
export class SearchIndex {
  private readonly postings = new Postings();
  private readonly indexed = new Map<string, { entry: Entry; fields: Fields; page: number }>();

  /** Indexes only the entries that were added or replaced since last time. */
  update(entries: ReadonlyMap<string, Entry>): void {
    for (const { entry, fields, page } of this.indexed.values()) {
      if (entries.get(entry.id) === entry) continue;
      this.postings.remove(page, fields);
      this.indexed.delete(entry.id);
    }
    if (this.indexed.size === entries.size) return;
    for (const entry of entries.values()) {
      if (this.indexed.has(entry.id)) continue;
      const fields = fieldsOf(entry);
      this.indexed.set(entry.id, { entry, fields, page: this.postings.add(fields) });
    }
  }

  /** The pages that have every keyword or, if none does, those that have some. */
  search(query: string, limit: number, wanted?: (id: string) => boolean): { hits: Hit[]; total: number } {
    const matches = this.postings.match(this.postings.rarest(wordsOfQuery(query), MOST_WORDS));
    matches.sort((a, b) => b.rarity - a.rarity);
    const some = this.candidates(matches, wanted);
    const areKeywords = query.trim().split(/\s+/).length <= MOST_KEYWORDS;
    const complete = areKeywords ? some.filter(({ words }) => words === matches.length) : [];
    const found = (complete.length ? complete : some).sort((a, b) => b.score - a.score);
    return { hits: found.slice(0, limit).map((each) => this.hitOf(each, matches)), total: found.length };
  }

  private candidates(matches: Match[], wanted?: (id: string) => boolean): Candidate[] {
    const candidates: Candidate[] = [];
    this.postings.pages.forEach(({ id }, page) => {
      let score = 0;
      let words = 0;
      for (const { scores, rarity } of matches) {
        score += (scores[page] as number) * rarity;
        words += Math.sign(scores[page] as number);
      }
      if (words && (!wanted || wanted(id))) candidates.push({ id, page, score, words });
    });
    return candidates;
  }

  private hitOf({ id, page, score }: Candidate, matches: Match[]): Hit {
    const { entry, fields } = this.indexed.get(id) as { entry: Entry; fields: Fields };
    const terms = matches.flatMap((match) => (match.scores[page] && this.postings.termIn(page, match)) || []);
    return { entry, score, terms, ...excerptOf(entry.text ?? "", fields.text, terms) };
  }
}
