import type { Token } from "markdown-it";
import { reader } from ".";

/** The same for two ways to write one thing, such as with and without a needless escape. */
export function meaningOf(block: string): string {
  const described = ({ type, attrs, info, children, content }: Token): unknown => [
    type,
    attrs,
    // A text remembers there whether it starts with an escape.
    type === "text" ? "" : info,
    children?.map(described) ?? content,
  ];
  return JSON.stringify(reader.parse(block, {}).map(described));
}
