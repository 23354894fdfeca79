// Obsidian's `%%` comments that take whole lines. Those within a paragraph are in spans.ts.
import type { MarkdownIt } from "markdown-it";
import { addBlock, type BlockRule, indentOf, openingText, pushInline, textOf } from "./rules";

const MARK = "%%";
const OPENING = /^%%(?!.*%%)/;

export function comments(parser: MarkdownIt): void {
  addBlock(parser, "comment", comment);
}

/**
 * An unclosed comment runs to the end as a code fence would, but stays visible, so that no text vanishes unnoticed.
 */
const comment: BlockRule = (state, line, endLine, silent) => {
  const opens = OPENING.test(openingText(state, line, "%"));
  if (!opens || silent) return opens;
  let end = line + 1;
  let after: string | undefined;
  for (; after === undefined && end < endLine && (state.isEmpty(end) || indentOf(state, end) >= 0); end++) {
    const text = textOf(state, end);
    if (text.includes(MARK)) after = text.slice(text.indexOf(MARK) + MARK.length).trim();
  }
  state.line = end;
  if (after === "") {
    state.push("comment", "", 0).map = [line, end];
    return true;
  }
  const open = Object.assign(state.push("comment_open", "p", 1), { map: [line, end] });
  if (after) {
    pushInline(state, after);
  } else {
    open.attrs = [["class", "plain"]];
    state.push("text", "", 0).content = state.getLines(line, end, state.blkIndent, false).trim();
  }
  state.push("comment_close", "p", -1);
  return true;
};
