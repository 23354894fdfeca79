import { startsWord } from "./words";

export interface Excerpt {
  excerpt: string | null;
  line: number | null;
}

const LENGTH = 200;
const LEAD = 40;
const PLACES_TRIED = 20;
const TERMS_TRIED = 4;

function* placesOf(term: string, folded: string): Generator<number> {
  let found = 0;
  for (let at = folded.indexOf(term); at >= 0 && found < PLACES_TRIED; at = folded.indexOf(term, at + 1)) {
    if (!startsWord(folded, at)) continue;
    found++;
    yield at;
  }
}

/** The place that has the most terms near it. Earlier terms matter more. */
function bestPlace(folded: string, terms: string[]): number | null {
  let best: number | null = null;
  let most = 0;
  for (const term of terms) {
    for (const at of placesOf(term, folded)) {
      const nearby = folded.slice(Math.max(at - LEAD, 0), at + LENGTH - LEAD);
      const count = terms.filter((each) => nearby.includes(each)).length;
      if (count === terms.length) return at;
      if (count > most) [best, most] = [at, count];
    }
  }
  return best;
}

/**
 * Maps a position in the folded text back to the original. Folding can change a line's length but keeps its number.
 */
function unfold(place: number, folded: string, text: string): { line: number; at: number } {
  let [line, foldedStart, start] = [1, 0, 0];
  for (let end = folded.indexOf("\n"); end >= 0 && end < place; end = folded.indexOf("\n", end + 1)) {
    line++;
    foldedStart = end + 1;
    start = text.indexOf("\n", start) + 1;
  }
  return { line, at: start + place - foldedStart };
}

/** The text around the best match of `terms`, which are indexed words, rarest first. */
export function excerptOf(text: string, folded: string, terms: string[]): Excerpt {
  const place = bestPlace(folded, terms.slice(0, TERMS_TRIED));
  if (place === null) return { excerpt: null, line: null };
  const { line, at } = unfold(place, folded, text);
  const paragraph = text.slice(Math.max(at - LEAD, 0), at).replace(/.*\n\n/s, "");
  const before = paragraph.length < LEAD ? paragraph : `…${paragraph.replace(/^\S*\s/, "")}`;
  const rest = text.slice(at, at + LENGTH - LEAD);
  const after = at + rest.length < text.length ? `${rest.replace(/\s\S{0,20}$/, "")}…` : rest;
  return {
    excerpt: (before + after)
      .replace(/\s+/g, " ")
      .replace(/\p{Cs}/gu, "")
      .trim(),
    line,
  };
}
