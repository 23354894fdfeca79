import type { EditorState, Text } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import type { QuoteOptions } from "../../protocol/generated";
import { difference, type Replacement } from "../../text/difference";
import { apart, occurrences, type Span } from "../../text/literal";
import { looseMatches } from "./loose";
import type { Match, Quote } from "./match";
import { type Asking, scopeOf } from "./places";
import { ambiguous, noSuchOccurrence } from "./refusals";

const MAX_REPLACEMENTS = 10_000;
/** In decomposed text an accent follows its letter, and a quote that stops between them spells another word. */
const ACCENT = /\p{Script=Inherited}(?<!\p{Variation_Selector}|\p{Cf})/u;

function* literalMatches(doc: Text, { search, replace }: Quote, scope: Span): Generator<Match> {
  let change: Replacement[] | undefined;
  for (const start of occurrences(doc, search, scope)) {
    const end = start + search.length;
    if (ACCENT.test(doc.sliceString(end, end + 1))) continue;
    const changes = () => {
      change ??= difference(search, replace);
      return change.map(({ from, to, insert }) => ({ from: start + from, to: start + to, insert }));
    };
    yield { from: start, to: end, loose: false, markupSkipped: false, changes };
  }
}

/** The matches that the options ask for: none only if there are none. */
function chosen(
  state: EditorState,
  matches: Iterable<Match>,
  options: QuoteOptions,
  advice: string,
): Match[] {
  const kept: Match[] = [];
  let total = 0;
  for (const match of options.all ? apart(matches) : matches) {
    if (++total === options.occurrence) return [match];
    if (total <= MAX_REPLACEMENTS) kept.push(match);
  }
  if (total && options.occurrence) throw noSuchOccurrence(state, kept, total);
  if (total > 1 && !options.all) throw ambiguous(state, kept, total, advice);
  if (total === kept.length) return kept;
  throw new ToolError(
    "PAYLOAD_TOO_LARGE",
    `The quote fits ${total} places, and one call replaces at most ${MAX_REPLACEMENTS}. Go section by section.`,
  );
}

/** The places that a quote means, in order. `advice` says how the calling tool tells several apart. */
export async function findQuote(
  state: EditorState,
  quote: Quote,
  context: Asking,
  advice: string,
): Promise<[Match, ...Match[]]> {
  const scope = await scopeOf(state, quote.options.section, context);
  const literal = chosen(state, literalMatches(state.doc, quote, scope), quote.options, advice);
  if (literal.length) return literal as [Match];
  return chosen(state, await looseMatches(state, quote, scope, context), quote.options, advice) as [Match];
}

/** The one passage that `quote` means, found as `replace_text` would find it. */
export async function locateQuote(state: EditorState, quote: string, context: Asking): Promise<Span> {
  const options = { fuzzy: true, markdown_aware: true, section: null, occurrence: null, all: false };
  const [{ from, to }] = await findQuote(
    state,
    { search: quote, replace: quote, options },
    context,
    "Quote more of the passage.",
  );
  return { from, to };
}
