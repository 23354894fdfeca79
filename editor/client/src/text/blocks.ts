import type { Token } from "markdown-it";
import { reader } from "./dialect";
import { withoutAttributes } from "./dialect/heading-attributes";
import { type Place, placesOf } from "./dialect/places";

/** A top-level block. Each item of a list counts as one, and so does each block between `:::` fences. */
export interface Block extends Place {
  /**
   * For an item, quote or other container: the positions at which its child blocks start. A child directly below a
   * link definition is left out.
   */
  parts: number[];
}

export interface Heading {
  /** Its source text, without hash marks or underline. */
  heading: string;
  level: number;
  from: number;
  to: number;
}

export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let afterDefinition = -1;
  for (const place of placesOf(text)) {
    const parent = blocks.at(-1);
    if (place.depth === 0) blocks.push(Object.assign(place, { parts: [] }));
    else if (place.depth === 1 && place.fenced === parent?.fenced && place.from !== afterDefinition)
      parent.parts.push(place.from);
    if (place.type === "definition") afterDefinition = place.to + 1;
  }
  return blocks;
}

/** The text of a heading, from its source. That of an underlined one can have several lines. */
export function headingText(source: string): string {
  const lines = source.split("\n").map((line) => line.trim());
  if (lines.length > 1) return lines.slice(0, -1).join(" ");
  return source
    .trim()
    .replace(/^#+/, "")
    .replace(/[ \t]#+$/, "")
    .trim();
}

/** A text's first line without its hash marks. It identifies a section that was both moved and edited. */
export function titleOf(text: string): string {
  return /^\s*#*[ \t]*(.*)/.exec(text)?.[1] ?? "";
}

/** The headings that start sections. A heading inside a `:::` block doesn't. */
export function headingsOf(text: string, blocks = blocksOf(text)): Heading[] {
  return blocks
    .filter(({ type, fenced }) => type === "heading" && !fenced)
    .map(({ from, to, level }) => ({ heading: headingText(text.slice(from, to)), level, from, to }));
}

function plainText({ type, content, children }: Token): string {
  if (children) return children.map(plainText).join("");
  return type === "html_inline" ? "" : content;
}

/** A heading as it reads, without attributes or inline markup. */
export function plainHeading(heading: string): string {
  if (!/[*_`~[<&\\{%=$]/.test(heading)) return heading;
  // The document's link definitions aren't available here, so `[words][label]` is reduced to its words first.
  const source = withoutAttributes(heading).replace(/\[([^[\]]*)\]\[[^[\]]*\]/g, "$1");
  return reader.parseInline(source, {}).map(plainText).join("").trim();
}
