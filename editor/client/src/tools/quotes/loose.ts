import type { EditorState } from "@codemirror/state";
import type { ToolError } from "../../protocol/errors";
import {
  MAX_LOOSE_QUOTE_CHARACTERS,
  MAX_LOOSE_REPLACEMENT_CHARACTERS,
  MAX_SHORTLIST_CHARACTERS,
  MAX_SHORTLIST_PLACES,
  MIN_SLIPPED_QUOTE_CHARACTERS,
} from "../../protocol/generated";
import type { Span } from "../../text/literal";
import { ParsedMarkdown } from "../../text/parsed-markdown";
import { inEachCase } from "./capitals";
import type { Match } from "./match";
import { nearest } from "./nearest";
import { Passage } from "./passage";
import type { RelayAccess } from "./places";
import type { Quote } from "./quote";
import { notFound, tooManyAlike } from "./refusals";
import { WordIndex } from "./word-index";
import { splitsWord } from "./words";

const isTooLong = ({ search, replace }: Quote) =>
  search.length > MAX_LOOSE_QUOTE_CHARACTERS || replace.length > MAX_LOOSE_REPLACEMENT_CHARACTERS;

/**
 * The matches of levels 2 to 4, unsorted. The tab shortlists likely passages, skipping those for which `isSettled` is
 * true, and the relay decides which of them match.
 */
export async function looseMatches(
  state: EditorState,
  quote: Quote,
  scope: Span,
  { ask }: RelayAccess,
  isSettled: (word: Span) => boolean,
): Promise<Match[]> {
  const { fuzzy, markdown_aware, all } = quote.options;
  if (isTooLong(quote) || !(fuzzy || markdown_aware)) return [];
  const allowsTypos = fuzzy && !all && quote.search.length >= MIN_SLIPPED_QUOTE_CHARACTERS;
  const index = await WordIndex.of(state.doc, scope);
  const places = index.shortlist(quote.search, allowsTypos, isSettled);
  const size = places.reduce((sum, { from, to }) => sum + to - from, 0);
  if (places.length > MAX_SHORTLIST_PLACES || size > MAX_SHORTLIST_CHARACTERS)
    throw tooManyAlike(state, places);
  const passages = places.map((place) => new Passage(state, place));
  const found = new Map<number, Match>();
  for (const { search, replace } of passages.length ? inEachCase(quote) : []) {
    const answer = await ask("loose_quote", {
      search: { text: search, markup: new ParsedMarkdown(search).markup() },
      replace,
      fuzzy,
      markdown_aware,
      all,
      passages: passages.map(({ marked }) => marked),
    });
    if (answer.overflow) throw tooManyAlike(state, places);
    for (const { level, change, markup_skipped, ...place } of answer.matches) {
      const passage = passages[place.passage] as Passage;
      const span = passage.spanOf(place);
      if (splitsWord(state.doc, span.from) || splitsWord(state.doc, span.to)) continue;
      if ((found.get(span.from)?.level ?? Infinity) <= level) continue;
      const placed = change && { ...passage.spanOf(change), insert: change.insert };
      found.set(span.from, { ...span, level, passage, markupSkipped: markup_skipped, change: placed });
    }
  }
  return [...found.values()];
}

/** The refusal for a quote that matches nowhere, with what the agent needs to retry. */
export async function notFoundLoosely(state: EditorState, quote: Quote, scope: Span): Promise<ToolError> {
  if (isTooLong(quote)) {
    const [search, replace] = [MAX_LOOSE_QUOTE_CHARACTERS, MAX_LOOSE_REPLACEMENT_CHARACTERS].map((limit) =>
      limit.toLocaleString("en"),
    );
    const reason =
      `The quote is not in the document literally. With a replacement of over ${replace} or a quote of over ` +
      `${search} characters only literal matching is tried. Make smaller edits, or use replace_section.`;
    return notFound(state, reason, [], scope);
  }
  const { section, fuzzy, all } = quote.options;
  const strictness = !fuzzy
    ? "options.fuzzy is off."
    : all
      ? "options.all forgives no slip, and other capitals only with options.keep_case."
      : "Another word or number is never forgiven.";
  const candidates = nearest(state.doc, await WordIndex.of(state.doc, scope), quote.search);
  const where = section === null ? "the document" : "that section";
  return notFound(state, `The quote is not in ${where}. ${strictness}`, candidates, scope);
}
