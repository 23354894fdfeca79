import type { EditorState, Text } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { placeOf } from "../../state/sections";
import { occurrences, type Span, wholeCharacters } from "../../text/literal";
import { listPlaces } from "./places";
import { splitsWord, wholeWords } from "./words";

const LISTED_MATCHES = 10;
/** A candidate is widened by these many characters in turn, until it occurs only once. */
const WIDENINGS = [0, 20, 60, 200];

function numbered(state: EditorState, matches: Span[]) {
  return listPlaces(state, matches, LISTED_MATCHES).map((match, index) => ({
    occurrence: index + 1,
    ...match,
  }));
}

export function ambiguous(state: EditorState, matches: Span[], advice: string): ToolError {
  const total = matches.length;
  return new ToolError("FUZZY_MATCH_AMBIGUOUS", `The quote fits ${total} places. ${advice}`, {
    matches: numbered(state, matches),
    total,
  });
}

export function tooManyAlike(state: EditorState, some: Span[]): ToolError {
  return new ToolError(
    "FUZZY_MATCH_AMBIGUOUS",
    "The quote resembles more places than can be compared. Quote a more distinctive passage exactly, or name " +
      "a section. With options.fuzzy and options.markdown_aware off, options.all takes only literal matches.",
    { matches: listPlaces(state, some, LISTED_MATCHES) },
  );
}

export function noSuchOccurrence(state: EditorState, matches: Span[]): ToolError {
  const total = matches.length;
  return new ToolError(
    "FUZZY_MATCH_FAILED",
    `The quote fits only ${total === 1 ? "one place" : `${total} places`}. Give an occurrence up to ${total}.`,
    { candidates: numbered(state, matches).slice(0, 3), total },
  );
}

/** `span` with the whole words within `reach` of it. */
function widened(doc: Text, span: Span, reach: number, scope: Span): Span {
  const { from, to } = wholeCharacters(doc, {
    from: Math.max(scope.from, span.from - reach),
    to: Math.min(scope.to, span.to + reach),
  });
  const before = doc.sliceString(from, span.from).replace(from > scope.from ? /^\S*\s+/ : /^\s+/, "");
  const after = doc.sliceString(span.to, to).replace(to < scope.to ? /\s+\S*$/ : /\s+$/, "");
  return { from: span.from - before.length, to: span.to + after.length };
}

/** A literal quote that matches only at `near`. If widening can't make it unique, it comes with its `occurrence`. */
function candidate(state: EditorState, near: Span, scope: Span) {
  const span = wholeWords(state.doc, near);
  function* starts({ from, to }: Span) {
    for (const start of occurrences(state.doc, state.sliceDoc(from, to), scope)) {
      if (!splitsWord(state.doc, start) && !splitsWord(state.doc, start + to - from)) yield start;
    }
  }
  const quoted = ({ from, to }: Span) => ({ text: state.sliceDoc(from, to), ...placeOf(state, from) });
  for (const reach of WIDENINGS) {
    const wider = wholeWords(state.doc, widened(state.doc, span, reach, scope));
    const [, twin] = starts(wider);
    if (twin === undefined) return quoted(wider);
  }
  let occurrence = 1;
  for (const from of starts(span)) if (from < span.from) occurrence++;
  return { ...quoted(span), occurrence };
}

export function notFound(state: EditorState, reason: string, nearest: Span[], scope: Span): ToolError {
  const advice = nearest.length
    ? "If a candidate is the passage you mean, retry with its text as the quote."
    : "Find the passage with search_document or get_section, and quote it exactly.";
  return new ToolError("FUZZY_MATCH_FAILED", `${reason} ${advice}`, {
    candidates: nearest.map((span) => candidate(state, span, scope)),
  });
}

export function onlyInsideWords(state: EditorState, hits: Span[], scope: Span): ToolError {
  const reason =
    `The quote starts or ends inside a longer word or number, in ${hits.length === 1 ? "the one place" : `all ${hits.length} places`} ` +
    "where it occurs. replace_text allows that with options.inside_words.";
  return notFound(state, reason, hits.slice(0, 3), scope);
}

export function unclearChange(state: EditorState, match: Span, scope: Span): ToolError {
  const reason =
    "The passage was found, but it has markup, punctuation or spelling that the quote lacks, and it is unclear " +
    "what should become of that, so nothing changed. Keep it in the replacement where it belongs.";
  return notFound(state, reason, [match], scope);
}
