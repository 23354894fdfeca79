import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";

// No space inside either dollar and no digit after the second, so "$5 and $10" and "$5-$10" are prices.
const INLINE = /\$\$((?:\\.|[^$\\])+)\$\$|\$`([^`]+)`\$|\$(?!\s)((?:\\.|[^$\\`])+)(?<!\s)\$(?!\d)/sy;
const OPENS_BLOCK = /^\$\$(?:(?!\$\$).)*(?:\$\$\s*)?$/;

export function maths(markdown: MarkdownIt): void {
  markdown.inline.ruler.after("escape", "maths", inline);
  markdown.block.ruler.after("fence", "maths", block, { alt: ["paragraph", "reference"] });
}

function inline(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== "$") return false;
  INLINE.lastIndex = state.pos;
  const [whole, display, quoted, plain] = INLINE.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  if (plain && isProse(state.src[state.pos - 1], plain, state.src[state.pos + whole.length])) return false;
  if (!silent) {
    const token = state.push("maths", "", 0);
    token.content = display ?? quoted ?? plain ?? "";
    token.markup = display ? "$$" : "$";
  }
  state.pos += whole.length;
  return true;
}

function isProse(before = "", between = "", after = ""): boolean {
  const isPrice = /\d/.test(before) || /^\d[\d.,]* [a-z]{2,}[^\\^_=]*[a-z]{2}$/i.test(between);
  // As in "$HOME/bin:$PATH".
  return isPrice || (/[/:,;]$/.test(between) && /[a-z]/i.test(after));
}

/** TeX allows no blank line in a formula, so one that is left open ends there, as a paragraph. */
function block(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const startOf = (index: number) => (state.bMarks[index] ?? 0) + (state.tShift[index] ?? 0);
  const textOf = (index: number) => state.src.slice(startOf(index), state.eMarks[index]).trimEnd();
  const indentOf = (index: number) => (state.sCount[index] ?? 0) - state.blkIndent;
  if (!state.src.startsWith("$$", startOf(line)) || indentOf(line) >= 4) return false;
  if (!OPENS_BLOCK.test(textOf(line))) return false;
  if (silent) return true;

  let end = line + 1;
  let closed = textOf(line).slice(2).endsWith("$$");
  for (; !closed && end < endLine && !state.isEmpty(end) && indentOf(end) >= 0; end++) {
    closed = textOf(end).endsWith("$$");
  }
  const text = state.getLines(line, end, state.blkIndent, false).trim();
  state.push("paragraph_open", "p", 1).map = [line, end];
  const content = closed
    ? { type: "maths", content: text.slice(2, -2), markup: "$$" }
    : { type: "inline", content: text, children: [] };
  Object.assign(state.push(content.type, "", 0), content);
  state.push("paragraph_close", "p", -1);
  state.line = end;
  return true;
}
