import type { ChangeSet, EditorState, Transaction } from "@codemirror/state";
import { placeOf } from "../../state/sections";
import { clipped } from "../../text/clipped";
import { difference, type Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";
import type { Planner } from "../editing/plan";
import { type Found, findQuote } from "./find";
import { inHouseStyle } from "./house-style";
import { keptInItsBlock } from "./house-style/nesting";
import { listPlaces, withContext } from "./places";
import type { Quote } from "./quote";
import { unclearChange } from "./refusals";

const ADVICE = "Quote more of the passage, or give options.section, options.occurrence or options.all.";
export const LEFT_OUT =
  "These hits were left alone. options.inside_words takes parts of words, and options.keep_case other capitals.";
const MAX_MATCHED_CHARACTERS = 20_000;
const MAX_SHOWN_CHARACTERS = 1000;
const CONTEXT_REACH = 30;
export const [LISTED_PLACES, LISTED_LEFT_OUT] = [20, 5];

/**
 * A replacement for each match. Those in the same passage are checked together, since between them they may break a
 * pair of marks.
 */
function replacementsAt(state: EditorState, quote: Quote, { matches: found, scope }: Found): Replacement[] {
  const matches = found.map((match) =>
    match.change && quote.options.fuzzy
      ? { ...match, change: keptInItsBlock(state, quote, match.change) }
      : match,
  );
  const refused =
    matches.find(({ change }, index) => !change || change.from < (matches[index - 1]?.change?.to ?? 0)) ??
    [...Map.groupBy(matches, ({ passage }) => passage)].find(
      ([passage, together]) => passage && !passage.keepsMarkupValid(together, quote),
    )?.[1][0];
  if (refused) throw unclearChange(state, refused.passage?.withItsMarkup(refused) ?? refused, scope);
  return matches.map(({ change }) => change as Replacement);
}

const mapped = ({ from, to }: Span, changes: ChangeSet) => ({
  from: changes.mapPos(from, -1),
  to: changes.mapPos(to, 1),
});

function placesAfter({ state, changes }: Transaction, spans: Span[], count: number) {
  const now = spans.slice(0, count).map((span) => mapped(span, changes));
  return listPlaces(state, now, count, CONTEXT_REACH).map(({ text: _, ...place }) => place);
}

export const planReplaceText: Planner<"replace_text"> = async (state, quote, context) => {
  const found = await findQuote(state, quote, context, ADVICE);
  const { matches, leftOut } = found;
  const [first] = matches;
  const replacements = replacementsAt(state, quote, found);
  const words = replacements.flatMap(({ from, to, insert }) =>
    difference(state.sliceDoc(from, to), insert, from),
  );
  return {
    changes: quote.options.fuzzy ? inHouseStyle(state, quote, words) : words,
    result(transaction) {
      const { state: after, changes } = transaction;
      const now = mapped(first, changes);
      const isAsSent = first.level === 1 && after.sliceDoc(now.from, now.to) === quote.replace;
      return {
        matched: clipped(state.doc, first, MAX_MATCHED_CHARACTERS),
        ...placeOf(state, first.from),
        replacements: matches.length,
        fuzzy_applied: matches.some(({ level }) => level > 1),
        markdown_stripped: matches.some((match) => match.markupSkipped),
        ...(!isAsSent && {
          now_reads: clipped(after.doc, withContext(after.doc, now, CONTEXT_REACH), MAX_SHOWN_CHARACTERS),
        }),
        ...(quote.options.all && { places: placesAfter(transaction, matches, LISTED_PLACES) }),
        ...(leftOut.length && {
          left_out: {
            total: leftOut.length,
            samples: placesAfter(transaction, leftOut, LISTED_LEFT_OUT),
            message: LEFT_OUT,
          },
        }),
      };
    },
  };
};
