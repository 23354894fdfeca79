import { Text } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import { occurrences, type Span } from "../../text/literal";
import type { Handlers } from "../context";
import { describeMatch, scopeOf } from "./places";
import { splitsLetter } from "./words";

/**
 * Typographic characters, and the plain ones that people and models type for them. Both must have the same length.
 */
const TYPOGRAPHY: Record<string, string> = { "‘": "'", "’": "'", "“": '"', "”": '"', "\u00a0": " " };
/** `toLowerCase` turns İ into two characters, and Σ into σ or ς depending on its place in the word. */
const IRREGULAR_CASE: Record<string, string> = { İ: "i", Σ: "σ", ς: "σ" };
/** A letter with its accents or a Korean syllable in parts, or else a character that may have another form. */
const COMPOSABLE = /.[\p{M}\u1160-\u11ff]+|[^\0-\u036f]/gu;

function folding(query: string, caseSensitive: boolean): (text: string) => string {
  const substitutes = { ...TYPOGRAPHY, ...(caseSensitive ? {} : IRREGULAR_CASE) };
  const pattern = new RegExp(`[${Object.keys(substitutes).join("")}]`, "g");
  const lineBreak = query.includes("\n") ? "\n" : " ";
  return (text) => {
    if (text === "\n") return lineBreak;
    const plain = text.replace(pattern, (character) => substitutes[character] as string);
    return caseSensitive ? plain : plain.toLowerCase();
  };
}

/** The text of `scope` in Unicode's composed form, if it isn't already, and the way back to the document's positions. */
function composed(doc: Text, scope: Span) {
  const text = doc.sliceString(scope.from, scope.to);
  if (text === text.normalize()) return null;
  const [ends, shifts] = [[0], [scope.from]];
  const lines = text.replace(COMPOSABLE, (parts, at) => {
    const whole = parts.normalize();
    const shift = (shifts.at(-1) as number) + parts.length - whole.length;
    ends.push(scope.from + at + parts.length - shift);
    shifts.push(shift);
    return whole;
  });
  const original = (position: number) => position + (shifts[countBelow(ends, position + 1) - 1] as number);
  return { doc: Text.of(lines.split("\n")), scope: { from: 0, to: lines.length }, original };
}

/** Where `search_document` finds a query, in order and without overlaps. */
export function* searchHits(doc: Text, query: string, scope: Span, caseSensitive: boolean): Generator<Span> {
  const fold = folding(query, caseSensitive);
  const wanted = fold(query.normalize());
  const within = (/\P{ASCII}/u.test(query) && composed(doc, scope)) || {
    doc,
    scope,
    original: (at: number) => at,
  };
  let end = 0;
  for (const start of occurrences(within.doc, wanted, within.scope, fold)) {
    if (start < end || splitsLetter(within.doc, start + wanted.length)) continue;
    end = start + wanted.length;
    yield { from: within.original(start), to: within.original(end) };
  }
}

export const searchDocument: Handlers["search_document"] = async (args, context) => {
  const { state } = context.session;
  const scope = await scopeOf(state, args.section, context);
  const matches = [];
  let total = 0;
  for (const hit of searchHits(state.doc, args.query, scope, args.case_sensitive)) {
    if (total++ < args.limit) matches.push(describeMatch(state, hit));
  }
  // An agent that has read nothing else is working on the document in which it found something.
  if (total && !context.lastRead) context.didRead(context.session.id);
  return { matches, total };
};
