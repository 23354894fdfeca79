// Which texts a file was made from, when it no longer says so itself.
import { tokensOf } from "../../text/words";
import { withoutUnread } from "./pairing";

const PHRASE_LENGTH = 3;

/** Each run of a few words, with where it first occurs. */
function phrasesOf(markdown: string): Map<string, number> {
  const words = tokensOf(withoutUnread(markdown)).filter((token) => /[\p{L}\p{N}]/u.test(token));
  const phrases = new Map<string, number>();
  for (let index = Math.max(0, words.length - PHRASE_LENGTH); index >= 0; index--)
    phrases.set(words.slice(index, index + PHRASE_LENGTH).join(" "), index);
  return phrases;
}

export interface Candidate {
  documentId: string;
  text: string;
}

export interface Resemblance {
  /** Indexes of the candidates, one at most for each document, in the order in which the file has them. */
  chosen: number[];
  /** From 0, for no phrase in common, to 1. */
  likeness: number;
}

/** The candidates that together come closest to `text`. Of equals, the earlier is taken. */
export function closest(text: string, candidates: Candidate[]): Resemblance {
  const unexplained = phrasesOf(text);
  const total = unexplained.size;
  let left = candidates.map(({ documentId, text }, index) => {
    const phrases = [...phrasesOf(text).keys()];
    return {
      index,
      documentId,
      size: phrases.length,
      shared: phrases.filter((each) => unexplained.has(each)),
    };
  });
  const chosen: Array<{ index: number; place: number; size: number }> = [];
  while (left.length) {
    const gains = left.map(
      ({ size, shared }) => shared.filter((each) => unexplained.has(each)).length - (size - shared.length),
    );
    const best = left[gains.indexOf(Math.max(...gains))] as (typeof left)[number];
    if (chosen.length && Math.max(...gains) < best.size / 4) break;
    const places = best.shared.flatMap((each) => unexplained.get(each) ?? []).sort((a, b) => a - b);
    chosen.push({ ...best, place: places[places.length >> 1] ?? 0 });
    for (const phrase of best.shared) unexplained.delete(phrase);
    left = left.filter(({ documentId }) => documentId !== best.documentId);
  }
  const size = chosen.reduce((sum, each) => sum + each.size, 0);
  return {
    chosen: chosen.sort((a, b) => a.place - b.place).map(({ index }) => index),
    likeness: (2 * (total - unexplained.size)) / (total + size),
  };
}
