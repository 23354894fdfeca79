// Finds the text that an agent quotes. The first level that has a match decides:
//   1. the literal text
//   2. other spacing, wrapping, Unicode form, and style of quote marks and dashes
//   3. markup that the quote leaves out
//   4. in a longer quote, other capitals and punctuation, and small typos
// For levels 2 to 4 the tab shortlists places by their words, relay/matching decides on those passages alone, and
// passage.ts checks the result with the parser. So the rules are written once, and the document stays in the tab.
import type { EditorState } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import type { QuoteOptions } from "../../protocol/generated";
import { occurrences, overlapsAny, type Span, withoutOverlaps } from "../../text/literal";
import { inEachCase } from "./capitals";
import { looseMatches, notFoundLoosely } from "./loose";
import type { Match } from "./match";
import { type RelayAccess, scopeOf } from "./places";
import type { Quote } from "./quote";
import { ambiguous, noSuchOccurrence, onlyInsideWords } from "./refusals";
import { searchHits } from "./search";
import { splitsLetter, splitsWord } from "./words";

const MAX_REPLACEMENTS = 10_000;

export interface Found {
  /** In order. */
  matches: [Match, ...Match[]];
  /** Hits that the agent might have expected to be among them. */
  leftOut: Span[];
  scope: Span;
}

/** The quote wasn't found at all. A quote that is found but can't be replaced gives a plain `ToolError`. */
export class NoMatch extends ToolError {
  constructor({ code, message, details }: ToolError) {
    super(code, message, details);
  }
}

const inOrder = <Each extends Span>(spans: Each[]) => spans.sort((a, b) => a.from - b.from);

function chosen(state: EditorState, matches: Match[], options: QuoteOptions, advice: string): Match[] {
  if (options.occurrence) {
    const match = matches[options.occurrence - 1];
    if (!match) throw noSuchOccurrence(state, matches);
    return [match];
  }
  if (matches.length > 1 && !options.all) throw ambiguous(state, matches, advice);
  if (matches.length <= MAX_REPLACEMENTS) return matches;
  throw new ToolError(
    "PAYLOAD_TOO_LARGE",
    `The quote fits ${matches.length} places, and one call replaces at most ${MAX_REPLACEMENTS}. Go section by section.`,
  );
}

export function literalMatches({ doc }: Pick<EditorState, "doc">, quote: Quote, scope: Span) {
  const [whole, partial]: [Match[], Span[]] = [[], []];
  for (const { search, replace } of inEachCase(quote)) {
    for (const from of occurrences(doc, search, scope)) {
      const to = from + search.length;
      if (splitsLetter(doc, to)) continue;
      if (!quote.options.inside_words && (splitsWord(doc, from) || splitsWord(doc, to)))
        partial.push({ from, to });
      else whole.push({ from, to, level: 1, change: { from, to, insert: replace } });
    }
  }
  return { whole: inOrder(whole), partial: inOrder(partial) };
}

/** For `all`: the matches of levels 1 to 3 together, and the hits of a plain search that are not among them. */
async function everyMatch(
  state: EditorState,
  quote: Quote,
  literal: Match[],
  scope: Span,
  context: RelayAccess,
) {
  const hits = [...searchHits(state.doc, quote.search, scope, false)];
  const wanted = quote.search.toLowerCase();
  const settled = hits.filter(({ from, to }) => state.sliceDoc(from, to).toLowerCase() === wanted);
  const exact = [...withoutOverlaps(literal)];
  const loose = await looseMatches(state, quote, scope, context, overlapsAny(settled));
  const isExact = overlapsAny(exact);
  const matches = [...withoutOverlaps(inOrder([...exact, ...loose.filter((match) => !isExact(match))]))];
  const isTaken = overlapsAny(matches);
  return { matches, leftOut: hits.filter((hit) => !isTaken(hit)) };
}

/** The matches of the strictest level that has any. */
async function bestMatches(
  state: EditorState,
  quote: Quote,
  literal: Match[],
  scope: Span,
  context: RelayAccess,
) {
  if (literal.length) return literal;
  const loose = await looseMatches(state, quote, scope, context, () => false);
  const best = Math.min(...loose.map(({ level }) => level));
  return inOrder(loose.filter(({ level }) => level === best));
}

/** `advice` says how the calling tool tells several places apart. */
export async function findQuote(
  state: EditorState,
  quote: Quote,
  context: RelayAccess,
  advice: string,
): Promise<Found> {
  const scope = await scopeOf(state, quote.options.section, context);
  const { whole, partial } = literalMatches(state, quote, scope);
  const { matches, leftOut } = quote.options.all
    ? await everyMatch(state, quote, whole, scope, context)
    : { matches: await bestMatches(state, quote, whole, scope, context), leftOut: partial };
  if (!matches.length)
    throw new NoMatch(
      partial.length ? onlyInsideWords(state, partial, scope) : await notFoundLoosely(state, quote, scope),
    );
  return { matches: chosen(state, matches, quote.options, advice) as Found["matches"], leftOut, scope };
}

/** The one passage that `quote` means, found as `replace_text` would find it. */
export async function locateQuote(
  state: EditorState,
  quote: string,
  context: RelayAccess,
  { section = null, occurrence = null }: Partial<Pick<QuoteOptions, "section" | "occurrence">> = {},
): Promise<Span> {
  const strict = { all: false, keep_case: false, inside_words: false };
  const options = { fuzzy: true, markdown_aware: true, section, occurrence, ...strict };
  const advice = "Quote more of the passage, or give section or occurrence.";
  const [{ from, to }] = (await findQuote(state, { search: quote, replace: quote, options }, context, advice))
    .matches;
  return { from, to };
}
