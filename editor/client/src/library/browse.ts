import type { Page, TagCount } from "../protocol/generated";
import { type Catalog, hasTag, type Selection } from "./catalog";

/** What the writer asks for in the documents panel or the extension's popup. */
export interface Browsing {
  query: string;
  tag: string | null;
  /** A page's ID. It overrules the other two. */
  similarTo: string | null;
}

interface Detail {
  excerpt?: string | null;
  /** The words that the query found. */
  terms?: string[];
  similarity?: number;
}

export type Row = Page & Detail & { id: string };

export interface Listing {
  rows: Row[];
  total: number;
  tags: TagCount[];
}

const NEIGHBOURS = 10;

function select({ query, tag, similarTo }: Browsing, limit: number, catalog: Catalog): Selection<Detail> {
  const filter = tag ? hasTag(tag) : undefined;
  if (similarTo) return catalog.similar(similarTo, NEIGHBOURS) ?? { found: [], total: 0 };
  return query.trim() ? catalog.search(query, limit, filter) : catalog.recent(limit, filter);
}

export async function browse(browsing: Browsing, limit: number, catalog: Catalog): Promise<Listing> {
  await catalog.source.refresh();
  const { found, total } = select(browsing, limit, catalog);
  const rows = found.map(({ entry, ...detail }) => ({ id: entry.id, ...catalog.page(entry), ...detail }));
  return { rows, total, tags: catalog.tags() };
}
