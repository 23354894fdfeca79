// Blocks that hold the indented lines below their first: footnotes, and MkDocs' admonitions and tabs.
import type { MarkdownIt, StateBlock } from "markdown-it";
import { calloutClass, defaultTitle, isCalloutName, titleTokens } from "./callouts";
import { addBlock, type BlockRule, INDENT, openingText, startOf } from "./rules";

export const NOTE_LABEL = /^\[\^([^\]\s]{1,999})\]:[ \t]*/;
const ADMONITION = /^(?:!!!|\?\?\?\+?) ?([a-z][\w-]*)(?: +inline(?: +end)?)?(?: +"(.*)"| +(.+))?$/i;
const TAB = /^===[+!]? +"(.*)"$/;

export function indentedBlocks(parser: MarkdownIt): void {
  addBlock(parser, "note", note);
  addBlock(parser, "admonition", admonition);
}

/** Only the syntax. Numbers depend on the whole document, so the renderer looks them up. */
const note: BlockRule = (state, line, endLine, silent) => {
  const match = NOTE_LABEL.exec(openingText(state, line, "["));
  if (!match || silent) return !!match;

  const open = state.push("note_open", "div", 1);
  const [start = 0, shift = 0, indent = 0] = [state.bMarks[line], state.tShift[line], state.sCount[line]];
  // The text after the colon is read as if it were indented like the lines that continue it.
  placeLine(
    state,
    line,
    state.skipSpaces(startOf(state, line) + match[0].length),
    0,
    state.blkIndent + INDENT,
  );
  readIndented(state, line, endLine);
  placeLine(state, line, start, shift, indent);
  Object.assign(open, { info: match[1], map: [line, state.line] });
  state.push("note_close", "div", -1).info = match[1] as string;
  return true;
};

export function admonitionOf(text: string): { name: string; title: string } | null {
  const tab = TAB.exec(text);
  if (tab) return { name: "", title: tab[1] as string };
  const [, name, quoted, bare] = ADMONITION.exec(text) ?? [];
  // "!!! Mind the step" is an exclamation.
  if (!name || (bare && !isCalloutName(name))) return null;
  return { name, title: quoted ?? bare ?? defaultTitle(name) };
}

const admonition: BlockRule = (state, line, endLine, silent) => {
  const found = admonitionOf(openingText(state, line, "!?="));
  if (!found || silent) return !!found;

  const open = state.push("admonition_open", "blockquote", 1);
  open.attrs = [["class", found.name ? calloutClass(found.name) : "alert-tab"]];
  state.tokens.push(...titleTokens(state, found.title, state.level));
  readIndented(state, line + 1, endLine);
  open.map = [line, state.line];
  state.push("admonition_close", "blockquote", -1);
  return true;
};

function readIndented(state: StateBlock, line: number, endLine: number): void {
  state.line = line;
  state.blkIndent += INDENT;
  state.md.block.tokenize(state, line, endLine);
  state.blkIndent -= INDENT;
}

function placeLine(state: StateBlock, line: number, start: number, shift: number, indent: number): void {
  state.bMarks[line] = start;
  state.tShift[line] = shift;
  state.sCount[line] = indent;
}
