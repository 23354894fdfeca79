import type { EditorState } from "@codemirror/state";
import { type QuoteStyle, quoteStyle } from "../../../text/house-style/quote-marks";
import { BREAK_IN_SENTENCE, prevailingWidth } from "../../../text/house-style/wrapping";
import type { Span } from "../../../text/literal";
import { ParsedMarkdown } from "../../../text/parsed-markdown";
import { contextOf } from "../passage";

/** How much text on either side of an edit shows the document's habits. */
const [QUOTES_REACH, WIDTH_REACH] = [8000, 3000];
const CURLY_MARK = /[‘’“”„«»]/;

const sampleAt = (state: EditorState, { from, to }: Span, reach: number) =>
  contextOf(state, { from: Math.max(0, from - reach), to: Math.min(to, from + reach) + reach }).text;

/**
 * The style of quote marks around `span`. Null if the new text can't differ from it, which saves parsing the sample.
 */
export function quoteStyleNear(state: EditorState, span: Span, newText: string): QuoteStyle | null {
  if (!/['"‘’“”]/.test(newText)) return null;
  const sample = sampleAt(state, span, QUOTES_REACH);
  return CURLY_MARK.test(sample + newText) ? quoteStyle(new ParsedMarkdown(sample).prose()) : null;
}

/**
 * The width at which the paragraphs around `span` are hard-wrapped. Null if they aren't, or if the new text has no
 * long line.
 */
export function widthNear(state: EditorState, span: Span, newText: string): number | null {
  if (!/^.{60}/m.test(newText)) return null;
  const sample = sampleAt(state, span, WIDTH_REACH);
  return BREAK_IN_SENTENCE.test(sample) ? prevailingWidth(new ParsedMarkdown(sample)) : null;
}
