// The Markdown that the editor reads: CommonMark, GitHub's additions, and what common site builders and note apps
// add. docs/markdown.md lists it. Every reader of Markdown starts from this folder.
import MarkdownIt, { type MarkdownIt as Parser } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import highlights from "markdown-it-mark";
import { callouts } from "./callouts";
import { colonFences } from "./colon-fences";
import { comments } from "./comments";
import { headingAttributes } from "./heading-attributes";
import { indentedBlocks } from "./indented-blocks";
import { formulas } from "./maths";
import { ruleFunction } from "./rules";
import { spans } from "./spans";
import { tables } from "./tables";

/** In markdown-it's levels, of which a nested list takes two: one for the list and one for its item. */
const DEEPEST_LEVEL = 200;

/** At its own limit markdown-it drops the rest of the document. Just before that, marks are read as text instead. */
function nestingLimit(parser: Parser): void {
  const paragraph = ruleFunction(parser, "paragraph");
  parser.set({ maxNesting: DEEPEST_LEVEL + 10 });
  parser.block.ruler.before(
    "code",
    "too_deep",
    (state, ...rest) => state.level >= DEEPEST_LEVEL && paragraph(state, ...rest),
  );
}

/** A new parser for the dialect. Callers may change how it renders tokens, but must not add syntax. */
export function createParser(): Parser {
  const parser = new MarkdownIt({ html: true });
  const blocks = [tables, nestingLimit, formulas, comments, colonFences, indentedBlocks];
  const inline = [spans, highlights, cjkFriendly, callouts, headingAttributes];
  for (const plugin of [...blocks, ...inline]) parser.use(plugin);
  return parser;
}

/** A shared parser for code that only reads structure. It renders nothing, so links need no checking or escaping. */
export const reader = createParser();
reader.validateLink = () => true;
reader.normalizeLink = (address) => address;
