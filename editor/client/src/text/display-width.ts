import { eastAsianWidth } from "get-east-asian-width";

const graphemes = new Intl.Segmenter();
const EMOJI = /\p{Emoji_Presentation}|\ufe0f/u;

/** How many columns of a monospace font the text takes. */
export function displayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const { segment } of graphemes.segment(text))
    width += EMOJI.test(segment) ? 2 : eastAsianWidth(segment.codePointAt(0) as number);
  return width;
}
