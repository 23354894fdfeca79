// Most keys only add a letter to text that the preview already shows. Putting it there at once shares the frame
// that draws the key in the source. It is a guess, which the next rendering confirms or replaces.
import type { Text as Source } from "@codemirror/state";
import type { Span } from "../../text/literal";
import type { Edit } from "../types";

/** Characters of prose, none of which is markup. */
const PLAIN = /^[\p{L}\p{N}\p{M} ,.]+$/u;
/** How many characters before the key are looked for in the preview. */
const CONTEXT = 5;
/** A longer block takes too long to lay out for every key. */
const LONGEST_BLOCK = 5000;

function occurrences(text: string, part: string): number[] {
  const found = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) found.push(at);
  return found;
}

function* placesIn(element: Element, part: string): Generator<[node: Text, at: number]> {
  for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = walker.currentNode as Text;
    for (const at of occurrences(node.data, part)) yield [node, at];
  }
}

/** Makes the edit in the element that shows `block`. False unless it is plain text, and its place there is clear. */
export function echo({ from, to, insert }: Edit, before: Source, block: Span, element: Element): boolean {
  if (block.to - block.from > LONGEST_BLOCK || !PLAIN.test(insert + before.sliceString(from, to)))
    return false;
  const start = Math.max(before.lineAt(from).from, from - CONTEXT);
  const context = before.sliceString(start, to);
  if (!context.trim()) return false;
  const written = occurrences(before.sliceString(block.from, block.to), context);
  const shown = [...placesIn(element, context)];
  const place = shown.length === written.length && shown[written.indexOf(start - block.from)];
  // Formulas, coloured code and an agent's marked words would each have to be drawn again.
  if (!place || place[0].parentElement?.closest("span, [data-embed]")) return false;
  const [node, at] = place;
  node.replaceData(at + from - start, to - from, insert);
  return true;
}
