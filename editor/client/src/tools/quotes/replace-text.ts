import type { Planner } from "../editing/plan";
import { findQuote } from "./find";
import { placeOf } from "./places";

const ADVICE = "Quote more of the passage, or give options.section, options.occurrence or options.all.";

export const planReplaceText: Planner<"replace_text"> = async (state, args, context) => {
  const matches = await findQuote(state, args, context, ADVICE);
  const [first] = matches;
  return {
    changes: matches.flatMap((match) => match.changes()),
    result: () => ({
      matched: state.sliceDoc(first.from, first.to),
      ...placeOf(state, first.from),
      replacements: matches.length,
      fuzzy_applied: first.loose,
      markdown_stripped: matches.some((match) => match.markupSkipped),
    }),
  };
};
