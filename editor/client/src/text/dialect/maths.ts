// Formulas. We don't use an existing plug-in, because those mistake prices for formulas, as well as the `\[1\]` that
// converters write for a literal `[1]`.
import type { MarkdownIt } from "markdown-it";
import { addBlock, type BlockRule, indentOf, openingText, pushInline, textOf } from "./rules";

/** Quarto's name for an equation. */
const LABEL = String.raw`(?:[ \t]*\{#[\w:-]+\})?`;
// No space inside either dollar and no digit after the second, so "$5 and $10" and "$5-$10" are prices.
const IN_DOLLARS = new RegExp(
  String.raw`\$\$((?:\\.|[^$\\])+)\$\$${LABEL}|\$\x60([^\x60]+)\x60\$|\$(?!\s)((?:\\.|[^$\\\x60])+)(?<!\s)\$(?!\d)`,
  "sy",
);
const IN_BRACKETS = /\\\(((?:\\[^()]|[^\\`])+)\\\)|\\\[((?:\\[^[\]]|[^\\`])+)\\\]/y;
const WHOLE_BLOCK = new RegExp(String.raw`^\$\$(.*)\$\$${LABEL}$|^\\\[(.*)\\\]$`, "s");
const OPENS_DOLLARS = new RegExp(String.raw`^\$\$(?:(?!\$\$).)*(?:\$\$${LABEL})?$`);
const COMMAND_OR_SCRIPT = /\\[a-z]|(?<!\\)(?:\^|_[{\d])/i;
const OPERATOR = /(?<!\\)[=+<>_]/;
/** Signs of prose: three letters in a row, a letter that is neither Latin nor Greek, or a year. */
const WORD_OR_YEAR = /\p{L}{3}|[^\P{L}\p{sc=Latin}\p{sc=Greek}]|^\d{4}$/u;

export interface Formula {
  tex: string;
  display: boolean;
  end: number;
}

/** The formula that starts at this position of a paragraph's text. */
export function formulaAt(text: string, position: number): Formula | null {
  return text[position] === "$" ? inDollars(text, position) : inBrackets(text, position);
}

function inDollars(text: string, position: number): Formula | null {
  IN_DOLLARS.lastIndex = position;
  const [whole, display, quoted, plain] = IN_DOLLARS.exec(text) ?? [];
  if (!whole) return null;
  const end = position + whole.length;
  if (plain && isProse(text[position - 1], plain, text[end])) return null;
  return { tex: display ?? quoted ?? plain ?? "", display: Boolean(display), end };
}

function isProse(before = "", between = "", after = ""): boolean {
  // "5$, ou 10$" has prices, and "25$^\circ$C" has none.
  const followsPrice = /\d/.test(before) && !/^[\\^_]/.test(between);
  const isPrice = followsPrice || /^\d[\d.,]* [a-z]{2,}[^\\^_=]*[a-z]{2}$/i.test(between);
  // As in "$HOME/bin:$PATH".
  return isPrice || (/[/:,;]$/.test(between) && /[a-z]/i.test(after));
}

/** In CommonMark these are escaped brackets, so what is between them has to look like maths. */
function inBrackets(text: string, position: number): Formula | null {
  IN_BRACKETS.lastIndex = position;
  const [whole, inline, display] = IN_BRACKETS.exec(text) ?? [];
  const tex = inline ?? display;
  if (!whole || !tex?.trim()) return null;
  const isPadded = /^\s/.test(tex) && /\s$/.test(tex);
  const isSuffix = /[a-z]/i.test(text[position - 1] ?? "");
  const hasNoWords = isPadded || !(isSuffix || WORD_OR_YEAR.test(tex));
  const isMaths = COMMAND_OR_SCRIPT.test(tex) || (hasNoWords && (!display || OPERATOR.test(tex)));
  return isMaths ? { tex, display: Boolean(display), end: position + whole.length } : null;
}

export function formulas(parser: MarkdownIt): void {
  addBlock(parser, "formula", block);
}

/** The mark that closes the formula which this line opens as a block, if it opens one. */
function closingMarkFor(line: string): string | null {
  if (OPENS_DOLLARS.test(line)) return "$$";
  if (!line.startsWith("\\[") || line.includes("\\]")) return null;
  return line.length === 2 || COMMAND_OR_SCRIPT.test(line) ? "\\]" : null;
}

/** TeX allows no blank line in a formula, so one that is left open ends there, and shows as a paragraph. */
const block: BlockRule = (state, line, endLine, silent) => {
  const opening = openingText(state, line, "$\\");
  const mark = closingMarkFor(opening);
  if (!mark || silent) return !!mark;

  let end = line + 1;
  let closed = opening.includes(mark, 2);
  for (; !closed && end < endLine && !state.isEmpty(end) && indentOf(state, end) >= 0; end++) {
    closed = textOf(state, end).includes(mark);
  }
  const text = state.getLines(line, end, state.blkIndent, false).trim();
  const [, inDollars, inBrackets] = WHOLE_BLOCK.exec(text) ?? [];
  const tex = inDollars ?? inBrackets;
  state.push("formula_open", "p", 1).map = [line, end];
  if (tex === undefined) pushInline(state, text);
  else Object.assign(state.push("maths", "", 0), { content: tex, markup: "$$" });
  state.push("formula_close", "p", -1);
  state.line = end;
  return true;
};
