/**
 * The editor parses only the Markdown that it shows or acts on. A syntax tree of the whole document would
 * cost seconds to build on a book, and more with each keystroke the further down the writer is.
 */

import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { Language } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { Tree } from "@lezer/common";
import { GFM, type MarkdownParser } from "@lezer/markdown";
import { blockStartBefore, restartBefore } from "../../state/sections";
import { frontMatterEnd } from "../../text/front-matter";

const parser = (commonmarkLanguage.parser as MarkdownParser).configure(GFM);
export const language = new Language(commonmarkLanguage.data, parser);

export interface Excerpt {
  text: string;
  tree: Tree;
  /** Add this to a position in `text` or `tree` for its position in the document. */
  offset: number;
}

/** Beyond this far into one block, a line is parsed without the start of its block. */
export const LONGEST_CONTEXT = 10_000;

/** A line to parse from, and the text that puts a parser inside the block which is open there. */
function startFor(state: EditorState, position: number): [from: number, lead: string] {
  const blockStart = blockStartBefore(state, position);
  if (position - blockStart <= LONGEST_CONTEXT) return [Math.max(blockStart, frontMatterEnd(state.doc)), ""];
  const [from, lead] = restartBefore(state, position);
  const nearby = Math.max(state.doc.lineAt(position).from, position - LONGEST_CONTEXT);
  return [position - from <= LONGEST_CONTEXT ? from : nearby, lead];
}

/** The syntax from `from` to `to`. It is empty within front matter. */
export function excerpt(state: EditorState, from: number, to: number): Excerpt {
  const [start, lead] = startFor(state, from);
  const text = lead + state.sliceDoc(start, Math.max(start, to));
  return { text, tree: parser.parse(text), offset: start - lead.length };
}
