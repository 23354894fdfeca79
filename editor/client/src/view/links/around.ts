import type { EditorState } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { type Link, linksIn } from "../../links/find";
import { frontMatterEnd } from "../../text/front-matter";
import type { Span } from "../../text/literal";
import { ancestry, excerpt, wholeBlock } from "../markdown/excerpt";

/** Enough to see the end of a link that starts in sight. */
const LOOK_AHEAD = 500;

/** The links that touch a range, without parsing the whole document. */
export function linksBetween(state: EditorState, from: number, to: number): Link[] {
  const bodyFrom = frontMatterEnd(state.doc);
  const { text, offset } = excerpt(state, from, to + LOOK_AHEAD);
  const inBody = linksIn(text).map((link) => ({
    ...link,
    from: link.from + offset,
    to: link.to + offset,
    writtenAt: link.writtenAt + offset,
  }));
  const inFrontMatter = from < bodyFrom ? linksIn(state.sliceDoc(0, bodyFrom)) : [];
  return [...inFrontMatter, ...inBody].filter((link) => link.from <= to && link.to >= from);
}

export function isInCode(state: EditorState, position: number): boolean {
  const { tree, offset } = excerpt(state, position, position + LOOK_AHEAD);
  return ancestry(tree.resolveInner(position - offset, -1)).some(({ name }) => /Code|Maths/.test(name));
}

/** The address of the Markdown link or bare address at a position, as written, or else a reference link's label. */
export function writtenLinkAt(state: EditorState, position: number): { address?: string; label?: string } {
  const { text, tree, offset } = wholeBlock(state, position);
  const nodes = ([1, -1] as const).flatMap((side) => ancestry(tree.resolveInner(position - offset, side)));
  const link =
    nodes.find(({ name }) => name === "Link") ??
    nodes.find(({ name }) => /^(Image|LinkReference|Autolink)$/.test(name)) ??
    nodes.find(({ name }) => name === "URL");
  const url = link?.name === "URL" ? link : link?.getChildren("URL").at(-1);
  if (url) return { address: text.slice(url.from, url.to).replace(/^<(.*)>$/, "$1") };
  return { label: link && labelOf(link, text) };
}

function labelOf(link: SyntaxNode, text: string): string | undefined {
  const [opening, closing] = link.getChildren("LinkMark");
  const label = link.getChild("LinkLabel");
  const named = label && text.slice(label.from + 1, label.to - 1);
  return named || (opening && closing && text.slice(opening.to, closing.from));
}

/** The links in a range that take their address from a definition, which may not exist. */
export function referencesBetween(
  state: EditorState,
  from: number,
  to: number,
): Array<Span & { label: string }> {
  const { text, tree, offset } = excerpt(state, from, to + LOOK_AHEAD);
  const found: Array<Span & { label: string }> = [];
  tree.iterate({
    from: from - offset,
    to: to - offset,
    enter({ name, node }) {
      const label = name === "Link" && node.getChildren("LinkMark").length === 2 && labelOf(node, text);
      if (label) found.push({ from: node.from + offset, to: node.to + offset, label });
    },
  });
  return found;
}
