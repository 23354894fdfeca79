import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";

const DEFINITION = /\[\^([^\]\s]{1,999})\]:[ \t]*/y;
const REFERENCE = /\[\^([^\]\s]{1,999})\]/y;
const INDENT = 4;

/** Only the syntax. Numbers depend on the whole document, so the renderer looks them up. */
export function footnotes(markdown: MarkdownIt): void {
  markdown.block.ruler.before("reference", "note", definition, { alt: ["paragraph", "reference"] });
  markdown.inline.ruler.after("image", "note_reference", reference);
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

function definition(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const [start = 0, shift = 0, indent = 0] = [state.bMarks[line], state.tShift[line], state.sCount[line]];
  if (state.src[start + shift] !== "[" || indent - state.blkIndent >= INDENT) return false;
  const match = matchAt(DEFINITION, state.src, start + shift);
  if (!match || silent) return !!match;

  const open = state.push("note_open", "div", 1);
  open.info = match[1] as string;
  // The text after the colon is read as if it were indented like the lines that continue it.
  state.blkIndent += INDENT;
  placeLine(state, line, start + shift + match[0].length, 0, state.blkIndent);
  state.md.block.tokenize(state, line, endLine);
  placeLine(state, line, start, shift, indent);
  state.blkIndent -= INDENT;
  open.map = [line, state.line];
  state.push("note_close", "div", -1).info = open.info;
  return true;
}

function placeLine(state: StateBlock, line: number, start: number, shift: number, indent: number): void {
  state.bMarks[line] = start;
  state.tShift[line] = shift;
  state.sCount[line] = indent;
}

function reference(state: StateInline, silent: boolean): boolean {
  const match = state.src[state.pos] === "[" && matchAt(REFERENCE, state.src, state.pos);
  if (!match || state.pos + match[0].length > state.posMax) return false;
  if (!silent) state.push("note_reference", "", 0).info = match[1] as string;
  state.pos += match[0].length;
  return true;
}
