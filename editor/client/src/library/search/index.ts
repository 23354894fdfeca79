import type { Entry } from "../entry";
import { normalizeUrl, siteOf } from "../urls";
import { type Excerpt, excerptOf } from "./excerpt";
import { ENOUGH_USES, type Fields, type Forms, Vocabulary } from "./vocabulary";
import { fold, wordsOfQuery } from "./words";

export interface Hit {
  id: string;
  score: number;
  /** For each word of the query that the page has, its best form there. Rarest first. */
  terms: string[];
}

type Hits = Map<string, Hit>;

const MOST_WORDS = 32;
/** A longer query is a sentence, and the best page may well lack one of its words. */
const MOST_KEYWORDS = 3;

function readableUrl(url: string): string {
  const decode = (escaped: string) => new URLSearchParams(`_=${escaped}`).get("_") as string;
  return siteOf(url) ? url.replace(/^\w+:\/\/(www\.)?/, "").replace(/(%\w\w)+/g, decode) : "";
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
  private readonly vocabulary = new Vocabulary();
  private readonly indexed = new Map<string, { entry: Entry; fields: Fields }>();

  /** Indexes only the entries that were added or replaced since last time. */
  update(entries: ReadonlyMap<string, Entry>): void {
    for (const { entry, fields } of this.indexed.values()) {
      if (entries.get(entry.id) === entry) continue;
      // `discard` is quicker, but what it leaves behind distorts the scores of a small library.
      this.vocabulary.remove(fields);
      this.indexed.delete(entry.id);
    }
    if (this.indexed.size === entries.size) return;
    for (const entry of entries.values()) {
      if (this.indexed.has(entry.id)) continue;
      const fields = fieldsOf(entry);
      this.vocabulary.add(fields);
      this.indexed.set(entry.id, { entry, fields });
    }
  }

  /** The pages that have every keyword or, if none does, those that have some. Best first. */
  search(query: string): Hit[] {
    const words = wordsOfQuery(query)
      .slice(0, MOST_WORDS)
      .map((word) => this.vocabulary.formsOf(word))
      .sort((a, b) => a.uses - b.uses);
    const complete = query.trim().split(/\s+/).length <= MOST_KEYWORDS ? this.withAll(words) : null;
    const hits = complete?.size ? complete : this.withAny(words);
    return [...hits.values()].sort((a, b) => b.score * b.terms.length - a.score * a.terms.length);
  }

  excerpt({ id, terms }: Hit): Excerpt {
    const { entry, fields } = this.indexed.get(id) as { entry: Entry; fields: Fields };
    return excerptOf(entry.text ?? "", fields.text, terms);
  }

  private withAll([rarest, ...others]: Forms[]): Hits {
    let hits: Hits = rarest ? this.lookUp(rarest) : new Map();
    for (const word of others) if (hits.size) hits = this.lookUp(word, hits);
    return hits;
  }

  /** Once the rarer words have been looked up, the very common ones would change nothing near the top. */
  private withAny(words: Forms[]): Hits {
    const hits: Hits = new Map();
    let uses = 0;
    for (const word of words) {
      uses += word.uses;
      if (hits.size && uses > ENOUGH_USES) break;
      for (const hit of this.lookUp(word).values()) hits.set(hit.id, joined(hits.get(hit.id), hit));
    }
    return hits;
  }

  /** Given `earlier` hits, looks only at their pages and adds to their scores. */
  private lookUp({ weights }: Forms, earlier?: Hits): Hits {
    const hits: Hits = new Map();
    const results = this.vocabulary.search([...weights.keys()].join(" "), {
      boostTerm: (term) => weights.get(term) as number,
      boostDocument: earlier && ((id) => Number(earlier.has(id))),
    });
    for (const { id, score, queryTerms } of results) {
      // MiniSearch multiplies by the number of terms found, but these are all forms of one word.
      const hit = { id, score: score / queryTerms.length, terms: queryTerms.slice(0, 1) };
      hits.set(id, joined(earlier?.get(id), hit));
    }
    return hits;
  }
}

function joined(earlier: Hit | undefined, hit: Hit): Hit {
  if (!earlier) return hit;
  return { id: hit.id, score: earlier.score + hit.score, terms: [...earlier.terms, ...hit.terms] };
}
