import type { Text } from "@codemirror/state";
import type { Span } from "../../text/literal";
import type { WordIndex } from "./word-index";
import { wordKeysOf } from "./words";

const CANDIDATES = 3;
/** A passage must contain this share of the quote's words, weighted by rarity. */
const MIN_SHARE = 0.3;
/** A candidate far worse than the best is noise. */
const MIN_SHARE_OF_BEST = 0.7;
/** A word that occurs this often says little, and takes long to follow. */
const COMMON = 2000;

/** A word of the text that the quote has too, and where the quote would start if that were no accident. */
interface Hit {
  at: number;
  start: number;
  weight: number;
}

/** Rare words weigh most. A word that the quote repeats stands for its first use. */
function hitsOf(text: string, quote: string): [hits: Hit[], total: number] {
  const words = [...new Set(quote.split(""))].map((key) => {
    const places: number[] = [];
    for (let at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) places.push(at);
    return { key, places };
  });
  const telling = words.filter(({ places }) => places.length < COMMON);
  const hits: Hit[] = [];
  let total = 0;
  for (const { key, places } of telling.length > 1 ? telling : words) {
    const [weight, offset] = [Math.log(2 + text.length / Math.max(places.length, 1)), quote.indexOf(key)];
    for (const at of places) hits.push({ at, start: at - offset, weight });
    total += weight;
  }
  return [hits.sort((a, b) => a.start - b.start), total];
}

/** `span` with the punctuation and markup that touch its ends. */
function withAdjacentPunctuation(doc: Text, { from, to }: Span): Span {
  const before = /[^\s\p{L}\p{N}]*$/u.exec(doc.sliceString(Math.max(0, from - 8), from));
  const after = /^[^\s\p{L}\p{N}]*/u.exec(doc.sliceString(to, to + 8));
  return { from: from - (before?.[0].length ?? 0), to: to + (after?.[0].length ?? 0) };
}

/** The passages that are most like a quote that matched nowhere, nearest first. */
export function nearest(doc: Text, index: WordIndex, search: string): Span[] {
  const quote = wordKeysOf(search).exact;
  const [hits, total] = hitsOf(index.keys("exact"), quote);
  // Words that were added or dropped shift the rest by about this many.
  const slack = 2 + (quote.length >> 2);
  const runs: Array<{ first: number; last: number; score: number }> = [];
  let [first, score] = [0, 0];
  for (const [last, hit] of hits.entries()) {
    for (score += hit.weight; (hits[first] as Hit).start < hit.start - slack; first++)
      score -= (hits[first] as Hit).weight;
    if (score >= MIN_SHARE * total) runs.push({ first, last, score });
  }
  runs.sort((a, b) => b.score - a.score);
  const found: Span[] = [];
  const starts: number[] = [];
  for (const run of runs) {
    if (found.length === CANDIDATES || run.score < MIN_SHARE_OF_BEST * (runs[0]?.score ?? 0)) break;
    if (starts.some((start) => Math.abs(start - (hits[run.last] as Hit).start) < quote.length + slack))
      continue;
    const shared = hits.slice(run.first, run.last + 1).sort((a, b) => a.at - b.at);
    const [head, tail] = [shared[0] as Hit, shared.at(-1) as Hit];
    starts.push(head.start);
    found.push(
      withAdjacentPunctuation(doc, {
        from: index.word(head.start).from,
        to: index.word(tail.start + quote.length - 1).to,
      }),
    );
  }
  return found;
}
