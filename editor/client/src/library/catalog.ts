import type { Page, TagCount } from "../protocol/generated";
import type { Entry, Source } from "./entry";
import { type Hit, SearchIndex } from "./search";
import type { Vectors } from "./similarity/vectors";
import { cleanTags } from "./tags";

/** The first of the pages that fit, and how many fit in all. */
export interface Selection<Detail = object> {
  found: Array<{ entry: Entry } & Detail>;
  total: number;
}

type Filter = (entry: Entry) => boolean;

export function hasTag(tag: string): Filter {
  const [wanted = ""] = cleanTags([tag]);
  return ({ humanTags, autoTags }) => humanTags.includes(wanted) || autoTags.includes(wanted);
}

/** Listing, search and similarity over a source's pages, as of its last refresh. */
export class Catalog {
  similarityOn = false;
  private readonly index = new SearchIndex();

  constructor(
    readonly source: Source,
    readonly vectors: Vectors,
  ) {}

  /** What agents are told about an entry. The fields are listed one by one, so that no other can leak. */
  page({ id, url, originalUrl, title, visible, humanTags, autoTags, lastActiveAt, isFile }: Entry): Page {
    const embeddingStatus =
      !this.similarityOn || isFile ? "off" : this.vectors.all.has(id) ? "embedded" : "pending";
    // A title that was shortened may end in half of a character, which the relay could not read.
    title = title.replace(/\p{Cs}/gu, "");
    return { url, originalUrl, title, visible, humanTags, autoTags, lastActiveAt, embeddingStatus };
  }

  entry(id: string): Entry | undefined {
    return this.source.entries.get(id);
  }

  entries(): Entry[] {
    return [...this.source.entries.values()];
  }

  recent(limit: number, filter: Filter = () => true): Selection {
    const entries = this.entries().filter(filter);
    entries.sort((a, b) => b.lastActiveAt - a.lastActiveAt);
    return { found: entries.slice(0, limit).map((entry) => ({ entry })), total: entries.length };
  }

  search(query: string, limit: number, filter?: Filter): Selection<Hit> {
    // Indexing waits for a search, so that edits cost nothing while nobody is searching.
    this.index.update(this.source.entries);
    const { hits, total } = this.index.search(
      query,
      limit,
      filter && ((id) => filter(this.entry(id) as Entry)),
    );
    return { found: hits, total };
  }

  /** Null while the page has no embedding. */
  similar(id: string, limit: number): Selection<{ similarity: number }> | null {
    const embedding = this.similarityOn && this.vectors.all.get(id);
    if (!embedding) return null;
    const others = this.vectors.nearest(embedding).filter((other) => this.entry(other.id));
    const found = others.slice(0, limit).map((other) => ({
      entry: this.entry(other.id) as Entry,
      similarity: Number(other.similarity.toFixed(4)),
    }));
    return { found, total: others.length };
  }

  tags(): TagCount[] {
    const counts = new Map<string, number>();
    for (const { humanTags, autoTags } of this.source.entries.values()) {
      for (const tag of new Set([...humanTags, ...autoTags])) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    }
    return Array.from(counts, ([tag, count]) => ({ tag, count })).sort(
      (a, b) => b.count - a.count || a.tag.localeCompare(b.tag),
    );
  }
}
