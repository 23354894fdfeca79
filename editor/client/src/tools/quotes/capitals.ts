import { ParsedMarkdown } from "../../text/parsed-markdown";
import type { Quote, Wording } from "./quote";

const upper = (text: string) => text.toUpperCase();
const lower = (text: string) => text.toLowerCase();
const FIRST_LETTER = /(?<=^\P{L}*)\p{L}/u;
const INITIALS = /(?<![\p{L}\p{M}\p{N}'’])\p{L}/gu;

/** Code and addresses keep their case. */
function recased(text: string, letters: RegExp, change: (text: string) => string): string {
  const prose = new ParsedMarkdown(text).prose();
  return text.replace(letters, (letter, at) => (prose[at] === text[at] ? change(letter) : letter));
}

/**
 * The wordings to search for. With `keep_case` these are lower case, Sentence case, Title Case and UPPER CASE, each
 * with its replacement in the same case.
 */
export function inEachCase({ search, replace, options }: Quote): Wording[] {
  if (!options.keep_case) return [{ search, replace }];
  const small = lower(search);
  // A name keeps its capital, unless the quote shows that it only starts a sentence.
  const smallReplace =
    small === search
      ? replace
      : search === upper(search)
        ? recased(replace, /\p{L}/gu, lower)
        : recased(replace, FIRST_LETTER, lower);
  const wordings = [
    { search: small, replace: smallReplace },
    { search: small.replace(FIRST_LETTER, upper), replace: recased(smallReplace, FIRST_LETTER, upper) },
    { search: small.replace(INITIALS, upper), replace: recased(smallReplace, INITIALS, upper) },
    { search: upper(search), replace: recased(replace, /\p{L}/gu, upper) },
    { search, replace },
  ];
  return wordings.filter(
    (each, index) => wordings.findIndex((other) => other.search === each.search) === index,
  );
}
