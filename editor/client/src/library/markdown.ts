// A quick reading of Markdown for tags and embeddings. A full parse would hold up a large library's start.
import { Text } from "@codemirror/state";
import { frontMatterEnd } from "../text/front-matter";

const LONGEST_FRONT_MATTER = 20_000;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
const LINK_DEFINITION = /^ {0,3}\[[^^\]][^\]]*\]:/;
const COMMENT = /<!--.*?(?:-->|$)/gs;
const TAG_OR_ADDRESS = /<\/?[a-z][^<>\n]*>|\]\([^()\n]*\)|https?:\/\/\S+/gi;

/** The front matter includes its two marker lines. */
export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const end = text.startsWith("---")
    ? frontMatterEnd(Text.of(text.slice(0, LONGEST_FRONT_MATTER).split("\n")))
    : 0;
  return { frontMatter: text.slice(0, end), body: text.slice(end) };
}

function withoutCodeBlocks(body: string): string {
  let openFence = "";
  const isProse = (line: string) => {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    if (openFence && fence?.startsWith(openFence) && !rest?.trim()) openFence = "";
    else if (fence) openFence ||= fence;
    return !(fence || openFence || INDENTED_CODE.test(line) || LINK_DEFINITION.test(line));
  };
  return body.split("\n").filter(isProse).join("\n");
}

/** What the writer says in their own words: no front matter, code blocks, comments, HTML or addresses. */
export function proseOf(text: string): string {
  return withoutCodeBlocks(splitFrontMatter(text).body).replace(COMMENT, "").replace(TAG_OR_ADDRESS, "]");
}
