import type { Text } from "@codemirror/state";
import type { IncomingCall } from "../../protocol/calls";
import { ToolError } from "../../protocol/errors";
import type { SearchMatch } from "../../protocol/generated";
import { sectionAt } from "../../state/sections";
import { headingsOf } from "../../text/blocks";
import { splitFrontMatter } from "../../text/front-matter";
import { toText } from "../../text/lines";
import type { Span } from "../../text/literal";
import { wordsIn } from "../../text/words";
import type { Args, Result } from "../context";
import { CONTEXT_REACH, withContext } from "../quotes/places";
import { searchHits } from "../quotes/search";
import type { DocumentFinder } from "./finder";
import { type DocumentHandle, unreadWarnings, withTexts } from "./handle";

/** Once the list is full, further documents only add to the total, which is not worth reading a whole folder for. */
const MOST_COUNTED_DOCUMENTS = 500;

export function placeInText(doc: Text, span: Span, reach = CONTEXT_REACH) {
  const { from, to } = withContext(doc, span, reach);
  return { line: doc.lineAt(span.from).number, context: doc.sliceString(from, to) };
}

/** A document that is not open has no section IDs to give, so its matches name their headings. */
function describeHits({ document }: DocumentHandle, text: string, doc: Text, hits: Span[]): SearchMatch[] {
  const { frontMatter, body } = splitFrontMatter(text);
  // The line after a hit may underline it.
  const end = doc.line(Math.min(doc.lines, doc.lineAt(hits.at(-1)?.to ?? 0).number + 1)).to;
  const headings = headingsOf(body.slice(0, Math.max(0, end - frontMatter.length)));
  return hits.map((hit) => ({
    document,
    heading: headings.findLast(({ from }) => frontMatter.length + from <= hit.from)?.heading ?? null,
    text: doc.sliceString(hit.from, hit.to),
    ...placeInText(doc, hit),
  }));
}

export function checkNoSection(section: string | null): void {
  if (section)
    throw new ToolError("INVALID_REQUEST", "A section is in one document, so leave it or the glob out.");
}

export async function searchAcross(
  { document, query, section, case_sensitive, limit }: Args<"search_document">,
  finder: DocumentFinder,
  { checkAlive }: IncomingCall,
): Promise<Result<"search_document">> {
  checkNoSection(section);
  const handles = await finder.matching(document as string, wordsIn(query));
  if (!handles.length) await finder.checkFitsAny(document as string);
  const [matches, unread]: [SearchMatch[], string[]] = [[], []];
  let [total, left, onlyCounted] = [0, handles.length, 0];
  for await (const [handle, text] of withTexts(handles)) {
    checkAlive();
    if (matches.length === limit && ++onlyCounted > MOST_COUNTED_DOCUMENTS) break;
    left--;
    if (text === null) {
      unread.push(handle.document);
      continue;
    }
    const state = finder.sessionAt(handle)?.state;
    const doc = state?.doc ?? toText(text);
    const hits = [...searchHits(doc, query, { from: 0, to: doc.length }, case_sensitive)];
    total += hits.length;
    const listed = hits.slice(0, limit - matches.length);
    if (!listed.length) continue;
    for (const [index, match] of describeHits(handle, state?.doc.toString() ?? text, doc, listed).entries())
      matches.push(
        state ? { ...match, section_id: sectionAt(state, (listed[index] as Span).from).id } : match,
      );
  }
  const warnings = [...unreadWarnings(unread), ...(finder.limitation ? [finder.limitation] : [])];
  return {
    matches,
    total,
    ...(left && { documents_not_searched: left }),
    ...(warnings.length && { warnings }),
  };
}
