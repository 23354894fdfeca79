// Inline syntax whose content is not parsed as Markdown: formulas, comments, emoji codes, footnote references and
// wiki links.
import type { MarkdownIt, StateInline } from "markdown-it";
import { formulaAt } from "./maths";

export const INLINE_COMMENT = /%%(?:(?!%%)[^\n]|\n(?!\s*\n))+%%/;
/** Not the middle of "12:30:45" or "a:b:c". */
export const EMOJI_CODE = /(?<![a-zA-Z\d]):(?:[a-z\d][a-z\d_-]*[a-z\d]|[a-z]|[+-]1):(?![a-zA-Z\d])/;

const COMMENT = new RegExp(INLINE_COMMENT, "y");
/** Obsidian's ID at the end of a paragraph, such as `^a4b3a2` or `^first-rule`. It is hidden, like a comment. */
const BLOCK_NAME = /(?<!\S)\^(?=[a-z]*[\d-])(?=[\d-]*[a-z])[a-z\d][a-z\d-]{5,}$/y;
const EMOJI = new RegExp(EMOJI_CODE, "y");
/** Not the link `[^1](address)`. */
const NOTE_REFERENCE = /\[\^([^\]\s]{1,999})\](?!\([^\s()]*[/#.][^\s()]*\))/y;
/** Not the shell's `[[ -f x ]]`, nor the link `[[1]](address)`. In a table the bar is escaped. */
const WIKI_LINK = /!?\[\[(?!\s)([^[\]|\n]+?)(?:\\?\|([^[\]\n]*))?\]\](?!\()/y;

export interface Span {
  type: "maths" | "comment" | "emoji" | "note_reference" | "wiki_link";
  end: number;
  /** A formula's TeX, an emoji's code, or the words that a wiki link shows. */
  content?: string;
  /** A footnote's label, or where a wiki link points. */
  info?: string;
  /** `$$` for a formula that is displayed, and `!` for a wiki link that embeds. */
  markup?: string;
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

function wikiLinkAt(text: string, position: number): Span | null {
  const [whole, info, alias] = matchAt(WIKI_LINK, text, position) ?? [];
  if (!whole) return null;
  const markup = whole.startsWith("!") ? "!" : "";
  return { type: "wiki_link", end: WIKI_LINK.lastIndex, content: alias || info, info, markup };
}

/** The span that starts at this position of a paragraph's text. */
export function spanAt(text: string, position: number): Span | null {
  switch (text[position]) {
    case "$":
    case "\\": {
      const formula = formulaAt(text, position);
      const markup = formula?.display ? "$$" : "$";
      return formula && { type: "maths", end: formula.end, content: formula.tex, markup };
    }
    case "%":
      return matchAt(COMMENT, text, position) && { type: "comment", end: COMMENT.lastIndex };
    case "^":
      return matchAt(BLOCK_NAME, text, position) && { type: "comment", end: text.length };
    case ":": {
      const code = matchAt(EMOJI, text, position);
      return code && { type: "emoji", end: EMOJI.lastIndex, content: code[0] };
    }
    case "[": {
      const note = matchAt(NOTE_REFERENCE, text, position);
      if (note) return { type: "note_reference", end: NOTE_REFERENCE.lastIndex, info: note[1] };
      return wikiLinkAt(text, position);
    }
    case "!":
      return wikiLinkAt(text, position);
    default:
      return null;
  }
}

export function spans(parser: MarkdownIt): void {
  parser.inline.ruler.before("escape", "spans", (state: StateInline, silent) => {
    const span = spanAt(state.src, state.pos);
    if (!span || span.end > state.posMax) return false;
    const { type, end, content = "", info = "", markup = "" } = span;
    if (!silent) Object.assign(state.push(type, "", 0), { content, info, markup });
    state.pos = end;
    return true;
  });
}
