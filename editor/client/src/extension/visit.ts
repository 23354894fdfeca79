import type { Entry } from "../library/entry";
import { pageUrl, publicAddress } from "../library/public-address";
import { cleanTags } from "../library/tags";
import { isPlaceholder, publicTitle } from "./titles";

/** All that is kept of a page. Its ID is its `pageUrl`. */
export type VisitedPage = Pick<Entry, "id" | "originalUrl" | "title" | "humanTags" | "lastActiveAt">;

/** What may be kept of a visit to a web address. */
export function publicVisit({
  originalUrl,
  title,
  humanTags,
  lastActiveAt,
}: Omit<VisitedPage, "id">): VisitedPage {
  return {
    id: pageUrl(originalUrl) as string,
    originalUrl: publicAddress(originalUrl) as string,
    title: publicTitle(title, originalUrl),
    humanTags,
    lastActiveAt,
  };
}

/**
 * Merges two visits to the same page. The tags are combined, and an error page's title doesn't replace a real one.
 */
export function merged(earlier: VisitedPage | undefined, later: VisitedPage): VisitedPage {
  if (!earlier) return later;
  const keepsTitle = isPlaceholder(later.title, later.id) && !isPlaceholder(earlier.title, earlier.id);
  return {
    ...later,
    title: keepsTitle ? earlier.title : later.title,
    humanTags: cleanTags([...earlier.humanTags, ...later.humanTags]),
  };
}

/** Version 1 kept every part of an address but a few well-known secrets. */
export function withoutStoredSecrets(stored: VisitedPage[]): VisitedPage[] {
  const pages = new Map<string, VisitedPage>();
  for (const visit of stored.map(publicVisit).sort((a, b) => a.lastActiveAt - b.lastActiveAt)) {
    pages.set(visit.id, merged(pages.get(visit.id), visit));
  }
  return [...pages.values()];
}
