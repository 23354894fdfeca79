/**
 * The editor parses only the Markdown that it shows or acts on. A syntax tree of the whole document would
 * cost seconds to build on a book, and more with each keystroke the further down the writer is.
 */
import { Language } from "@codemirror/language";
import { commonmarkLanguage } from "@codemirror/lang-markdown";
import type { EditorState } from "@codemirror/state";
import type { Tree } from "@lezer/common";
import { GFM, type MarkdownParser } from "@lezer/markdown";
import { sectionAt } from "../../state/sections";
import { frontMatterEnd } from "../../text/front-matter";

export const parser = (commonmarkLanguage.parser as MarkdownParser).configure(GFM);
export const language = new Language(commonmarkLanguage.data, parser);

/** A place from which the text parses as it does in the whole document. */
export interface Restart {
  from: number;
  /** The line that opened the code block which `from` is in, with its line break. Otherwise empty. */
  fence: string;
}

export interface Excerpt {
  text: string;
  tree: Tree;
  /** Add this to a position in `text` or `tree` for its position in the document. */
  offset: number;
}

/** Beyond this far into one block, a line is highlighted without the start of its block. */
export const LONGEST_CONTEXT = 10_000;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const CONTINUES_BLOCK = /^(?:\s|$|[-+*] |\d+[.)] )/;

/** The start of the top-level block around `position`. It reads the lines of the section up to there. */
export function restartBefore(state: EditorState, position: number): Restart {
  const { doc } = state;
  const start = Math.max(sectionAt(state, position).from, frontMatterEnd(doc));
  if (start >= position) return { from: start, fence: "" };
  let restart = { from: start, fence: "" };
  let [from, fence, afterBlank] = [start, "", false];
  for (const line of doc.iterLines(doc.lineAt(start).number, doc.lineAt(position).number + 1)) {
    const startsBlock = afterBlank && !fence && !CONTINUES_BLOCK.test(line);
    if (startsBlock || from - restart.from > LONGEST_CONTEXT) restart = { from, fence: fence && `${fence}\n` };
    const [, marks, rest] = FENCE.exec(line) ?? [];
    if (marks && !fence) fence = marks;
    else if (marks?.startsWith(fence) && !rest?.trim()) fence = "";
    afterBlank = !line.trim();
    from += line.length + 1;
  }
  return restart;
}

/** The syntax from `from` to `to`, with what precedes it since `restart`. */
export function excerpt(state: EditorState, from: number, to: number, restart = restartBefore(state, from)): Excerpt {
  const start = Math.max(restart.from, from - 2 * LONGEST_CONTEXT);
  const text = restart.fence + state.sliceDoc(start, Math.max(start, to));
  return { text, tree: parser.parse(text), offset: start - restart.fence.length };
}
