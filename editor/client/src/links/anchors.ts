// The places within a document that a link can lead to.

import Slugger, { slug } from "github-slugger";
import { headingsOf, plainHeading } from "../text/blocks";
import { explicitIdOf } from "../text/dialect/heading-attributes";
import { splitFrontMatter } from "../text/front-matter";
import type { Address } from "./address";

export interface Anchor {
  /** The heading as it shows. */
  words: string;
  id: string;
  position: number;
}

const OTHER_ANCHOR = /\s(\^[\w-]+)$|<[^<>]*\s(?:id|name)=["']?([^"'\s>]+)/gm;

export function headingAnchors(text: string): Anchor[] {
  const { frontMatter, body } = splitFrontMatter(text);
  const slugger = new Slugger();
  return headingsOf(body).map(({ heading: source, from }) => {
    const words = plainHeading(source);
    const explicitId = explicitIdOf(source);
    const id = slugger.slug(explicitId ?? words, explicitId !== undefined);
    return { words, id, position: frontMatter.length + from };
  });
}

/** Where a link's fragment leads in this text, or null. A wiki link gives a heading's words, and not its ID. */
export function positionOf({ fragment, isWiki }: Address, text: string): number | null {
  const anchors = headingAnchors(text);
  const other = [...text.matchAll(OTHER_ANCHOR)].find(([, block, id]) => (block ?? id) === fragment);
  const exact = anchors.find(({ id, words }) => (isWiki ? words : id) === fragment);
  if (other && !exact) return text.lastIndexOf("\n", other.index - 1) + 1;
  // Obsidian writes a space where a heading has a sign that its links can't hold.
  const loosely = (words: string) => slug(words).replaceAll("-", "");
  return (exact ?? anchors.find(({ words }) => loosely(words) === loosely(fragment)))?.position ?? null;
}
