import type { EditorState, Text } from "@codemirror/state";
import type { AskRelay } from "../../protocol/calls";
import { placeOf } from "../../state/sections";
import { type Span, surroundings, wholeCharacters } from "../../text/literal";
import { endOf, withSubsections } from "../sections/ranges";
import { resolveSection } from "../sections/resolve";
import { wholeWords } from "./words";

export const CONTEXT_REACH = 80;
/** Of a longer match only the start is listed: the agent has the rest in its own quote. */
const LISTED_CHARACTERS = 300;

export interface RelayAccess {
  ask: AskRelay;
}

/** Where to look: a section with its subsections, or else the whole document. */
export async function scopeOf(
  state: EditorState,
  section: string | null,
  context: RelayAccess,
): Promise<Span> {
  if (section === null) return { from: 0, to: state.doc.length };
  const found = await resolveSection(state, section, context);
  return { from: found.from, to: endOf(withSubsections(state, found)) };
}

/** `span` with about `reach` characters of its lines on either side, fit to be quoted. */
export function withContext(doc: Text, span: Span, reach: number): Span {
  return wholeWords(doc, surroundings(doc, span, reach));
}

/** A match as agents see it. */
export function describeMatch(state: EditorState, span: Span, reach = CONTEXT_REACH) {
  const around = withContext(state.doc, span, reach);
  return {
    ...placeOf(state, span.from),
    text: state.sliceDoc(span.from, span.to),
    context: state.sliceDoc(around.from, around.to),
  };
}

export function listPlaces(state: EditorState, spans: Span[], count: number, reach?: number) {
  return spans
    .slice(0, count)
    .map(({ from, to }) =>
      describeMatch(
        state,
        wholeCharacters(state.doc, { from, to: Math.min(to, from + LISTED_CHARACTERS) }),
        reach,
      ),
    );
}
