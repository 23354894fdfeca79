import type { MarkdownIt } from "markdown-it";

const NAME = String.raw`[#.][\p{L}_][^\s{}]*`;
const SETTING = String.raw`[\w-]+=(?:"[^"{}]*"|'[^'{}]*'|[^\s{}"']+)`;
/** `{#id}`, `{.class key="value"}`, `{: #id }` or `{-}`. Other braces, as in "The set {a, b}", are text. */
const ATTRIBUTES = new RegExp(
  String.raw`(?<!\\)\{:? *(?:${NAME}|#\d[^\s{}]*|-)(?: +(?:${NAME}|${SETTING}|-))* *\}$`,
  "u",
);

/** Takes the attributes off a heading's text, and keeps the ID that they give as its token's `info`. */
export function headingAttributes(parser: MarkdownIt): void {
  parser.core.ruler.before("inline", "heading_attributes", ({ tokens }) => {
    for (const [index, text] of tokens.entries()) {
      if (tokens[index - 1]?.type !== "heading_open") continue;
      text.info = explicitIdOf(text.content) ?? "";
      text.content = withoutAttributes(text.content);
    }
  });
}

/** The ID that a heading's attributes give it, as in `Title {#id}`. */
export function explicitIdOf(heading: string): string | undefined {
  return /[{: ]#([^\s}]+)/.exec(ATTRIBUTES.exec(heading)?.[0] ?? "")?.[1];
}

export function withoutAttributes(heading: string): string {
  return heading.replace(ATTRIBUTES, "").trimEnd();
}
