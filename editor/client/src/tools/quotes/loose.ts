import type { EditorState } from "@codemirror/state";
import {
  type LooseMatch,
  MAX_LOOSE_QUOTE_CHARACTERS,
  MAX_LOOSE_REPLACEMENT_CHARACTERS,
  MAX_SHORTLIST_CHARACTERS,
  MIN_SLIPPED_QUOTE_CHARACTERS,
} from "../../protocol/generated";
import type { Span } from "../../text/literal";
import { Parsed } from "./markup";
import type { Match, Quote } from "./match";
import { nearest } from "./nearest";
import { Passage } from "./passage";
import type { Asking } from "./places";
import { notFound, tooManyAlike } from "./refusals";
import { shortlist } from "./shortlist";
import { WordIndex } from "./word-index";
import { wordsOf } from "./words";

const NEEDS_EXACT_QUOTE =
  "The passage was found, but the change would break markup that the quote leaves out, so nothing changed.";

function isLongerThan(limit: number, text: string): boolean {
  return text.length > limit && (text.length > 2 * limit || [...text].length > limit);
}

function whyOnlyLiteral({ search, replace }: Quote): string | null {
  const tooLong = (what: string, limit: number) =>
    `The quote is not in the document literally, and with a ${what} of over ${limit.toLocaleString("en")} ` +
    "characters only literal matching is tried. Make several smaller edits, or use replace_section.";
  if (isLongerThan(MAX_LOOSE_QUOTE_CHARACTERS, search)) return tooLong("quote", MAX_LOOSE_QUOTE_CHARACTERS);
  if (!isLongerThan(MAX_LOOSE_REPLACEMENT_CHARACTERS, replace)) return null;
  return tooLong("replacement", MAX_LOOSE_REPLACEMENT_CHARACTERS);
}

function whyNotFound({ options }: Quote): string {
  const where = options.section === null ? "the document" : "that section";
  const forgiven = options.fuzzy ? "Another word or number is never forgiven." : "options.fuzzy is off.";
  return `The quote is not in ${where}. ${forgiven}`;
}

/** The search for one quote that is not in the text literally. */
class LooseSearch {
  private readonly search: Parsed;

  constructor(
    private readonly state: EditorState,
    private readonly quote: Quote,
    private readonly scope: Span,
  ) {
    this.search = new Parsed(quote.search);
  }

  async matchesAmong(places: Span[], { ask }: Asking): Promise<Match[]> {
    const { state, quote } = this;
    const size = places.reduce((sum, { from, to }) => sum + to - from, 0);
    if (size > MAX_SHORTLIST_CHARACTERS) throw tooManyAlike(state, places);
    const passages = places.map((place) => new Passage(state, place));
    const { matches, overflow } = await ask("loose_quote", {
      search: { text: quote.search, markup: this.search.markup() },
      replace: quote.replace,
      fuzzy: quote.options.fuzzy,
      markdown_aware: quote.options.markdown_aware,
      passages: passages.map(({ marked }) => marked),
    });
    if (overflow) throw tooManyAlike(state, places);
    return matches.map((match) => this.placed(match, passages[match.passage] as Passage));
  }

  private placed({ start, end, changes, markup_skipped }: LooseMatch, passage: Passage): Match {
    const span = { from: passage.from + start, to: passage.from + end };
    const edits = changes?.map(({ start, end, insert }) => ({
      from: passage.from + start,
      to: passage.from + end,
      insert,
    }));
    const checked = () => {
      if (edits && passage.staysSound(edits, this.search, new Parsed(this.quote.replace))) return edits;
      throw notFound(this.state, NEEDS_EXACT_QUOTE, [passage.withItsMarkup(span)], this.scope);
    };
    return { ...span, loose: true, markupSkipped: markup_skipped, changes: checked };
  }
}

/** Levels 2 to 4. Gives at least one match, or throws with what the agent needs to retry. */
export async function looseMatches(
  state: EditorState,
  quote: Quote,
  scope: Span,
  context: Asking,
): Promise<Match[]> {
  const { search, options } = quote;
  const limit = whyOnlyLiteral(quote);
  if (limit) throw notFound(state, limit, [], scope);
  const index = await WordIndex.of(state.doc, scope);
  const words = wordsOf(search, true).codes;
  if (options.fuzzy || options.markdown_aware) {
    const slips = options.fuzzy && search.length >= MIN_SLIPPED_QUOTE_CHARACTERS;
    const { places, overflow } = shortlist(index, words, slips);
    if (overflow) throw tooManyAlike(state, places);
    const matches = places.length
      ? await new LooseSearch(state, quote, scope).matchesAmong(places, context)
      : [];
    if (matches.length) return matches;
  }
  throw notFound(state, whyNotFound(quote), await nearest(state.doc, index, search, words, context), scope);
}
