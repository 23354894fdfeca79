/**
 * The editor parses only the Markdown that it shows or acts on. A syntax tree of the whole document would
 * cost seconds to build on a book, and more with each keystroke the further down the writer is.
 */

import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { Language } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { SyntaxNode, Tree } from "@lezer/common";
import type { MarkdownParser } from "@lezer/markdown";
import { blockStartBefore, restartBefore } from "../../state/sections";
import { treeSyntax } from "../../text/dialect/tree";
import { frontMatterEnd } from "../../text/front-matter";

const parser = (commonmarkLanguage.parser as MarkdownParser).configure(treeSyntax);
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

/** What to parse for the syntax from `from` to `to`. It is empty within front matter. */
export function excerptText(state: EditorState, from: number, to: number): Omit<Excerpt, "tree"> {
  const [start, lead] = startFor(state, from);
  return { text: lead + state.sliceDoc(start, Math.max(start, to)), offset: start - lead.length };
}

export function excerpt(state: EditorState, from: number, to: number): Excerpt {
  const { text, offset } = excerptText(state, from, to);
  return { text, tree: parser.parse(text), offset };
}

/** The syntax of all of the outermost block at `position`, however long that is. */
export function wholeBlock(state: EditorState, position: number): Excerpt {
  const bodyFrom = frontMatterEnd(state.doc);
  for (let reach = LONGEST_CONTEXT; ; reach *= 4) {
    const offset = Math.max(bodyFrom, blockStartBefore(state, Math.max(0, position - reach)));
    const text = state.sliceDoc(offset, Math.max(offset, position + reach));
    const tree = parser.parse(text);
    const block = tree.topNode.childBefore(position - offset + 1);
    // A line that was cut short may look like the start of another block.
    const ends =
      position + reach >= state.doc.length || text.includes("\n", block?.nextSibling?.from ?? Infinity);
    if (!block || (ends && (offset === bodyFrom || block.prevSibling))) return { text, tree, offset };
  }
}

/** The node, then its parent, and so on. */
export function ancestry(node: SyntaxNode | null): SyntaxNode[] {
  return node ? [node, ...ancestry(node.parent)] : [];
}
