// The blocks that a command acts on.
import type { EditorState, Line } from "@codemirror/state";
import { NodeType, type SyntaxNode, Tree } from "@lezer/common";
import { displayWidth } from "../../../text/display-width";
import { frontMatterEnd } from "../../../text/front-matter";
import { linesBetween } from "../../../text/lines";
import type { Span } from "../../../text/literal";
import { language, wholeBlock } from "../excerpt";
import { selected } from "../indent";
import { isBlank, marginOf } from "../margin";

/** The selected lines, and the syntax of all the blocks that they are in and near, in the document's positions. */
export interface Selected extends Span {
  state: EditorState;
  tree: Tree;
}

/** A heading, a paragraph, or a line of a paragraph that was not wrapped but ended early. */
export interface Passage extends Span {
  node: SyntaxNode;
}

const PROSE = /^(?:Paragraph|Task|(?:ATX|Setext)Heading\d)$/;
const VERBATIM = /^(?:FencedCode|CodeBlock|MathsBlock|HTMLBlock|CommentBlock)$/;
/** A shorter line did not end for want of room. */
const NARROWEST_WRAP = 40;

/** Without blank lines at either end. Null in front matter. */
export function selectedLines(state: EditorState): Selected | null {
  const range = selected(state);
  const bodyFrom = frontMatterEnd(state.doc);
  if (range.to < bodyFrom) return null;
  const all = [...linesBetween(state.doc, Math.max(range.from, bodyFrom), range.to)];
  const hasText = ({ text }: Line) => !isBlank(text);
  const { from } = all.find(hasText) ?? (all[0] as Line);
  const { to } = all.findLast(hasText) ?? (all[0] as Line);
  const { offset, tree: first, text } = wholeBlock(state, from);
  const last = state.doc.lineAt(from).to === to ? { offset, text } : wholeBlock(state, to);
  const end = last.offset + last.text.length;
  const tree = end > offset + text.length ? language.parser.parse(state.sliceDoc(offset, end)) : first;
  return { state, from, to, tree: new Tree(NodeType.none, [tree], [offset], offset + tree.length) };
}

/** Those of these names that are on the selected lines, outermost first. */
export function nodesIn({ tree, from, to }: Selected, names: RegExp): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  tree.iterate({ from, to, enter: ({ name, node }) => void (names.test(name) && nodes.push(node)) });
  return nodes;
}

/** The innermost node of these names that holds all the selected lines. */
export function around(lines: Selected, names: RegExp): SyntaxNode | undefined {
  const { doc } = lines.state;
  return nodesIn(lines, names).findLast(
    ({ from, to }) => doc.lineAt(from).from <= lines.from && doc.lineAt(to).to >= lines.to,
  );
}

export function isVerbatim(lines: Selected): boolean {
  return around(lines, VERBATIM) !== undefined;
}

/** Whether the cursor is on an empty line where a block can start. */
export function isOnEmptyLine(lines: Selected): boolean {
  const text = lines.state.sliceDoc(lines.from, lines.to);
  return isBlank(text) && !text.includes("\n") && !isVerbatim(lines);
}

export const textStart = (line: Line) => line.from + line.text.search(/[^\s>]|$/);

function passagesOf({ doc }: EditorState, node: SyntaxNode): Passage[] {
  if (node.name !== "Paragraph" || isFirstInItem(node)) return [{ node, from: node.from, to: node.to }];
  const passages: Passage[] = [];
  let isWrapped = false;
  for (const line of linesBetween(doc, node.from, node.to)) {
    // A callout's first line is its title.
    if (line.from <= node.from && node.firstChild?.name === "BlockLabel") continue;
    const open = isWrapped && passages.at(-1);
    if (open) open.to = line.to;
    else passages.push({ node, from: Math.max(node.from, textStart(line)), to: line.to });
    isWrapped = displayWidth(line.text) >= NARROWEST_WRAP;
  }
  return passages;
}

export function isFirstInItem(node: SyntaxNode): boolean {
  return node.prevSibling?.name === "ListMark";
}

export function passagesIn(lines: Selected): Passage[] {
  return nodesIn(lines, PROSE)
    .flatMap((node) => passagesOf(lines.state, node))
    .filter(({ from, to }) => from <= lines.to && to >= lines.from);
}

/** The lines of the blocks that the selection touches, inside the innermost container that holds them all. */
export function blocksIn(lines: Selected, containers: RegExp): Span | null {
  const top = lines.tree.topNode.firstChild;
  const blocks = (around(lines, containers) ?? top)?.getChildren("Block") ?? [];
  const touched = blocks.filter(({ from, to }) => from <= lines.to && to >= lines.from);
  return touched[0] ? { from: touched[0].from, to: (touched.at(-1) as SyntaxNode).to } : null;
}

/** The source of the nearest node that `matches`, for writing another like it. */
export function nearest({ state, tree, from }: Selected, name: string, matches: RegExp): string | undefined {
  let best: { distance: number; source: string } | undefined;
  tree.iterate({
    enter(node) {
      if (node.name !== name) return;
      const [source, distance] = [state.sliceDoc(node.from, node.to), Math.abs(node.from - from)];
      if (matches.test(source) && distance < (best?.distance ?? Infinity)) best = { distance, source };
    },
  });
  return best?.source;
}

export function marginBefore({ doc }: EditorState, position: number): string {
  const line = doc.lineAt(position);
  return marginOf(line.text).slice(0, position - line.from);
}
