// The `:::` blocks of Pandoc, Quarto, Docusaurus and VitePress. Each fence line is parsed as a block of its own, and
// readers count how many are open. That way the text between two fences can be parsed incrementally, and a `:::`
// inside a code block closes nothing. markdown-it-container looks ahead for the closing line, so it can do neither.
import type { MarkdownIt, StateBlock } from "markdown-it";
import { calloutClass, defaultTitle, isCalloutName, titleTokens } from "./callouts";
import { addBlock, type BlockRule, indentOf, openingText, ruleFunction } from "./rules";

const CLOSING = /^:{3,}$/;
/**
 * Doesn't match `::: a.b` or `::: name Title :::`, which are other programs' directives and have no closing fence.
 */
const OPENING = /^:{3,}[ \t]*(?:\{.*\}.*|[a-z][a-z\d-]*(?:[ \t]*:+|[ \t[{].*(?<!:::))?)$/i;
const PARTS = /^:+[ \t]*([\w-]*)(?:\[(.*)\])?[ \t]*(?:\{(.*)\})?[ \t:]*(.*)/;
/** HTML that runs to its own closing mark, and not to a blank line. */
const RAW_HTML = /^<(?:[!?]|(?:pre|script|style|textarea)\b)/i;

export function colonFences(parser: MarkdownIt): void {
  addBlock(parser, "colon_fence", fence);
  parser.block.ruler.at("html_block", endingAtFences(ruleFunction(parser, "html_block")), {
    alt: ["paragraph", "reference", "blockquote"],
  });
}

function fenceAt(state: StateBlock, line: number): string {
  const text = openingText(state, line, ":");
  return CLOSING.test(text) || OPENING.test(text) ? text : "";
}

/** `:::tip[Title]`, `::: tip Title` and `::: {.callout-tip title="Title"}` are the same callout. */
export function meaningOf(opening: string): { callout?: string; title: string } {
  const [, name = "", label, attributes = "", rest] = PARTS.exec(opening) ?? [];
  const classes = attributes.split(/\s+/).map((each) => each.replace(/^\.(?:callout-)?/, ""));
  const callout = [name, ...classes].find(isCalloutName);
  const title = label || rest || /\btitle=(["'])(.*?)\1/.exec(attributes)?.[2];
  return { callout, title: title ?? defaultTitle(callout ?? "") };
}

const fence: BlockRule = (state, line, _endLine, silent) => {
  const text = fenceAt(state, line);
  if (!text || silent) return !!text;
  state.line = line + 1;
  if (CLOSING.test(text)) {
    state.push("colons_end", "", 0).map = [line, state.line];
    return true;
  }
  const { callout, title } = meaningOf(text);
  const token = state.push("colons_start", callout ? "blockquote" : "div", 0);
  token.map = [line, state.line];
  if (callout) token.attrs = [["class", calloutClass(callout)]];
  state.tokens.push(...titleTokens(state, title, state.level + 1));
  return true;
};

/** A tag just above a closing fence would otherwise take the fence in, and leave its block open. */
function endingAtFences(html: BlockRule): BlockRule {
  return (state, line, endLine, silent) => {
    const text = !silent && openingText(state, line, "<");
    if (!text || RAW_HTML.test(text)) return html(state, line, endLine, silent);
    let end = line + 1;
    while (end < endLine && !state.isEmpty(end) && indentOf(state, end) >= 0 && !fenceAt(state, end)) end++;
    return html(state, line, end, silent);
  };
}

/** Deeper ones count as this deep, which keeps a document of nothing but opening fences cheap. */
const DEEPEST = 20;

/** How many `:::` blocks are open after a token. A closing fence closes the innermost, whatever its length. */
export function openAfter(open: number, tokenType: string): number {
  if (tokenType === "colons_start") return Math.min(open + 1, DEEPEST);
  return tokenType === "colons_end" ? Math.max(open - 1, 0) : open;
}
