import type { Text } from "@codemirror/state";
import { wholeImages, withStandIns } from "./images";
import { type Span, wholeCharacters } from "./literal";

/** The text of `span` for an agent, in whole characters and images, cut with an ellipsis after `longest`. */
export function clipped(doc: Text, span: Span, longest: number): string {
  let [text, from] = ["", span.from];
  // A stand-in is far shorter than its image, so after one there may be room to read on.
  while (from < span.to && text.length < longest) {
    const to = Math.min(span.to, from + longest - text.length);
    const part = wholeImages(doc, wholeCharacters(doc, { from, to }));
    text += withStandIns(doc.sliceString(part.from, part.to));
    from = part.to;
  }
  return text + (from < span.to ? "…" : "");
}
