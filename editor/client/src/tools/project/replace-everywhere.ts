// One `replace_text` with `all` and a glob.

import { ToolError } from "../../protocol/errors";
import { MAX_EDITED_DOCUMENTS, type MatchPlace } from "../../protocol/generated";
import { toText, withPlainBreaks } from "../../text/lines";
import { wordsIn } from "../../text/words";
import type { Args, Result } from "../context";
import type { Draft } from "../editing/draft";
import { withErrorDetails } from "../error-details";
import { literalMatches, NoMatch } from "../quotes/find";
import { LEFT_OUT, LISTED_LEFT_OUT, LISTED_PLACES, planReplaceText } from "../quotes/replace-text";
import { searchHits } from "../quotes/search";
import { wordKeysOf, wordsWithoutMarkup } from "../quotes/words";
import { argumentsFor } from "../running";
import type { ProjectContext } from "./context";
import { type DocumentHandle, withTexts } from "./handle";
import { checkNoSection, placeInText } from "./search";

type Replacing = Args<"replace_text">;

/** The result of scanning the files for the quote, so that only the documents that may match have to be opened. */
export interface Survey {
  /** The documents in which the quote may match. */
  likely: DocumentHandle[];
  /** The hits that are left alone in the other documents. */
  leftOut: Map<string, MatchPlace[]>;
  unread: string[];
}

export function checkCount(documents: number): void {
  if (documents <= MAX_EDITED_DOCUMENTS) return;
  throw new ToolError(
    "PAYLOAD_TOO_LARGE",
    `One call edits at most ${MAX_EDITED_DOCUMENTS} documents, and nothing changed. Go subfolder by subfolder.`,
  );
}

function hitsIn(document: string, text: string, { search }: Replacing): MatchPlace[] {
  const doc = toText(text);
  const hits = searchHits(doc, search, { from: 0, to: doc.length }, false);
  return Array.from(hits, (hit) => ({ document, ...placeInText(doc, hit, 30) }));
}

/** A quick filter. It uses the same tests as matching in an open document, so it never misses a match. */
function mayMatch(text: string, quote: Replacing): boolean {
  const doc = toText(text);
  if (literalMatches({ doc }, quote, { from: 0, to: doc.length }).whole.length) return true;
  const wanted = quote.options.fuzzy || quote.options.markdown_aware ? wordKeysOf(quote.search).exact : "";
  return Boolean(wanted) && wordKeysOf(text).exact.includes(wanted);
}

export async function survey(
  glob: string,
  given: Replacing,
  { finder, call }: ProjectContext,
): Promise<Survey> {
  const quote = { ...given, search: withPlainBreaks(given.search) };
  checkNoSection(quote.options.section);
  if (!quote.options.all || quote.options.occurrence || quote.expected_hash)
    throw new ToolError(
      "INVALID_REQUEST",
      "A glob needs options.all, and takes no occurrence or expected_hash.",
    );
  const words = Array.from(wordsWithoutMarkup(quote.search), ([word]) => word).flatMap(wordsIn);
  const handles = await finder.matching(glob, [...new Set(words)]);
  if (!handles.length) await finder.checkFitsAny(glob);
  const found: Survey = { likely: [], leftOut: new Map(), unread: [] };
  for await (const [handle, text] of withTexts(handles)) {
    call.checkAlive();
    if (text === null) found.unread.push(handle.document);
    else if (mayMatch(text, quote)) checkCount(found.likely.push(handle));
    else found.leftOut.set(handle.document, hitsIn(handle.document, text, quote));
  }
  return found;
}

/** Runs a part of an edit, and names its document in any refusal. */
export function inDocument<Outcome>(draft: Draft, work: () => Promise<Outcome>): Promise<Outcome> {
  return withErrorDetails({ document: draft.context.document }, work);
}

/** A document without a match is passed over. Any other refusal stops the whole call. */
export async function replaceInEach(drafts: Draft[], quote: Replacing, surveyed: Survey) {
  const results: Array<Result<"replace_text"> & { document: string }> = [];
  const leftOut = new Map(surveyed.leftOut);
  let [samples, total]: [MatchPlace[], number] = [[], 0];
  for (const draft of drafts) {
    const { document, session } = draft.context;
    const named = (places?: MatchPlace[] | null) => (places ?? []).map((place) => ({ document, ...place }));
    leftOut.delete(document);
    try {
      const args = argumentsFor("replace_text", quote, session);
      const { left_out, ...result } = await inDocument(draft, () => draft.add(planReplaceText, args));
      results.push({ document, ...result, places: named(result.places) });
      samples.push(...named(left_out?.samples));
      total += left_out?.total ?? 0;
    } catch (error) {
      if (!(error instanceof NoMatch)) throw error;
      leftOut.set(document, hitsIn(document, draft.state.doc.toString(), quote));
    }
  }
  const elsewhere = [...leftOut.values()].flat();
  [samples, total] = [[...samples, ...elsewhere].slice(0, LISTED_LEFT_OUT), total + elsewhere.length];
  const left_out = total ? { total, samples, message: LEFT_OUT } : undefined;
  const [first] = results;
  if (!first)
    throw new ToolError(
      "FUZZY_MATCH_FAILED",
      "The quote is in none of these documents. options.all forgives no slip: find it with search_document.",
      { candidates: [], left_out },
    );
  return {
    ...first,
    replacements: results.reduce((sum, { replacements }) => sum + replacements, 0),
    fuzzy_applied: results.some((each) => each.fuzzy_applied),
    markdown_stripped: results.some((each) => each.markdown_stripped),
    places: results.flatMap(({ places }) => places ?? []).slice(0, LISTED_PLACES),
    ...(left_out && { left_out }),
  };
}
