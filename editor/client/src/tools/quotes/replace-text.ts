import type { Text } from "@codemirror/state";
import { type Span, wholeCharacters } from "../../text/literal";
import type { Planner } from "../editing/plan";
import { findQuote } from "./find";
import { placeOf } from "./places";

const ADVICE = "Quote more of the passage, or give options.section, options.occurrence or options.all.";
/** Echoing a huge quote could make the result too large to send, after the edit was made. */
const MAX_MATCHED_CHARACTERS = 100_000;

function clipped(doc: Text, { from, to }: Span): string {
  if (to - from <= MAX_MATCHED_CHARACTERS) return doc.sliceString(from, to);
  return `${doc.sliceString(from, wholeCharacters(doc, { from, to: from + MAX_MATCHED_CHARACTERS }).to)}…`;
}

export const planReplaceText: Planner<"replace_text"> = async (state, args, context) => {
  const matches = await findQuote(state, args, context, ADVICE);
  const [first] = matches;
  return {
    changes: matches.flatMap((match) => match.changes()),
    result: () => ({
      matched: clipped(state.doc, first),
      ...placeOf(state, first.from),
      replacements: matches.length,
      fuzzy_applied: first.loose,
      markdown_stripped: matches.some((match) => match.markupSkipped),
    }),
  };
};
