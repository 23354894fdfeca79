// Where links lead: to a bookmark within the file, or out of it.
import { slug } from "github-slugger";
import { parseAddress } from "../../links/address";
import { markdown } from "../../preview/markdown/syntax";
import { startBookmark } from "../origin";
import type { Paragraph, Target } from "./model";
import { addressOf, keyOf } from "./resources";

const LONGEST_NAME = 40;
const OPENED_ELSEWHERE = /^(?:https?|mailto|tel|ftp):/i;

const loosely = (words: string) => slug(words).replaceAll("-", "");

export class Links {
  private readonly anchors: Map<string, Paragraph>[];
  private readonly bookmarks = new Map<Paragraph, string>();

  /** `documents` has the paragraphs of each. */
  constructor(
    documents: Paragraph[][],
    private readonly leadTo: Map<string, number> = new Map(),
  ) {
    this.anchors = documents.map((paragraphs) => {
      // The first with an ID has it, unless that one is deleted.
      const ranked = paragraphs
        .toReversed()
        .toSorted((a, b) => Number(b.revision?.kind === "del") - Number(a.revision?.kind === "del"));
      const exact = ranked.flatMap((paragraph) => paragraph.anchors.map((id) => [id, paragraph] as const));
      return new Map([...exact.map(([id, paragraph]) => [` ${loosely(id)}`, paragraph] as const), ...exact]);
    });
    // A paragraph must know of its bookmark before the links that follow it are written.
    for (const [document, paragraphs] of documents.entries())
      for (const { inlines } of paragraphs)
        for (const { format } of inlines) if (format.link) this.bookmarkFor(document, format.link);
  }

  bookmarkOf(paragraph: Paragraph): string | undefined {
    return this.bookmarks.get(paragraph);
  }

  /** Null for a link that leads nowhere, whose words are then plain. */
  destination(document: number, target: Target): { bookmark: string } | { address: string } | null {
    const bookmark = this.bookmarkFor(document, target);
    if (bookmark) return { bookmark };
    if (target.isWiki) return null;
    // Word calls a file damaged if an address in it is malformed.
    const address = markdown.normalizeLink(target.address.replace(/^\/\//, "https://").toWellFormed());
    if (OPENED_ELSEWHERE.test(address)) return URL.canParse(address) ? { address } : null;
    return parseAddress(address)?.path && !/^[^/?#]*:|^(?:%5C|\/){2}/i.test(address) ? { address } : null;
  }

  private bookmarkFor(document: number, target: Target): string | null {
    const address = addressOf(target);
    const index = address?.path ? this.leadTo.get(keyOf(document, target)) : document;
    if (!address || index === undefined) return null;
    const { fragment, path } = address;
    const paragraph =
      fragment && (this.anchors[index]?.get(fragment) ?? this.anchors[index]?.get(` ${loosely(fragment)}`));
    if (!paragraph) return path || !fragment ? startBookmark(index) : null;
    const ending = `_${this.bookmarks.size + 1}`;
    const name =
      `_${fragment.replace(/[^\p{L}\p{N}]|[^\0-\uffff]/gu, "_")}`.slice(0, LONGEST_NAME - ending.length) +
      ending;
    if (!this.bookmarks.has(paragraph)) this.bookmarks.set(paragraph, name);
    return this.bookmarks.get(paragraph) as string;
  }
}
