// Nesting changes the depth of some items. The list is then laid out again from the top, and each line keeps
// the indent and number that it had unless the item above it has changed.

import type { ChangeSpec, EditorState, Line, Text } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { ancestry, wholeBlock } from "./excerpt";
import { isBlank } from "./margin";

export type Direction = "in" | "out";

/** How an item's first line starts. */
interface Start {
  /** With the marks of any quotation around the list. */
  indent: string;
  marker: string;
  /** The spaces after the marker. */
  gap: string;
  /** What its list adds to each number: some are numbered 1 throughout. */
  step: number;
}

interface Item extends Span, Start {
  markerFrom: number;
  depth: number;
  parent?: Item;
  previous?: Item;
}

/** An item in its new place. */
interface Placed extends Start {
  item: Item;
}

const LIST = /^(?:Bullet|Ordered)List$/;
const numberOf = ({ marker }: Pick<Start, "marker">) => Number.parseInt(marker, 10);
const innerIndent = ({ indent, marker, gap }: Start) => indent + " ".repeat(marker.length) + gap;

/** The items of these lists, each followed by those nested in it. */
function itemsIn(doc: Text, lists: SyntaxNode[], offset: number, parent?: Item): Item[] {
  return lists.flatMap((list) => {
    const nodes = list.getChildren("ListItem");
    const marks = nodes.map((node) => node.getChild("ListMark") as SyntaxNode);
    const markers = marks.map(({ from, to }) => doc.sliceString(from + offset, to + offset));
    let previous: Item | undefined;
    return nodes.flatMap((node, index) => {
      const mark = marks[index] as SyntaxNode;
      const line = doc.lineAt(mark.from + offset);
      const item: Item = {
        from: line.from,
        to: node.to + offset,
        markerFrom: mark.from + offset,
        indent: doc.sliceString(line.from, mark.from + offset).replace(/[^\s>]/g, " "),
        marker: markers[index] as string,
        gap: /^(?: {1,4}|\t)(?=\S)/.exec(line.text.slice(mark.to + offset - line.from))?.[0] ?? " ",
        step: markers[0] === markers[1] ? 0 : 1,
        depth: parent ? parent.depth + 1 : 0,
        parent,
        previous,
      };
      previous = item;
      const inner = node.getChildren("Block").filter(({ name }) => LIST.test(name));
      return [item, ...itemsIn(doc, inner, offset, item)];
    });
  });
}

/** Every item of the outermost list that holds this line. A quotation starts its own. */
function itemsAround(state: EditorState, line: Line): Item[] {
  const { tree, offset } = wholeBlock(state, line.to);
  const around = ancestry(tree.resolveInner(line.to - offset, -1));
  const outermost = around.find((node) => LIST.test(node.name) && node.parent?.name !== "ListItem");
  return outermost ? itemsIn(state.doc, [outermost], offset) : [];
}

/** The start of a line that was inside `before`, as it must be to stay inside `after`. */
function carried(indent: string, before: Start, after: Start): string {
  const [old, now] = indent.startsWith(innerIndent(before))
    ? [innerIndent(before), innerIndent(after)]
    : [before.indent, after.indent];
  // A line that continues a paragraph needs no indent.
  return indent.length > before.indent.length && indent.startsWith(old)
    ? now + indent.slice(old.length)
    : indent;
}

function place(item: Item, moved: boolean, parent?: Placed, previous?: Placed): Placed {
  const sameParent = parent?.item === item.parent;
  const followsSame = item.previous
    ? item.previous === previous?.item && previous.marker === item.previous.marker
    : !moved;
  if (sameParent && followsSame) {
    return { ...item, item, indent: parent ? carried(item.indent, parent.item, parent) : item.indent };
  }
  if (previous) {
    const marker = previous.marker.replace(/\d+/, String(numberOf(previous) + previous.step));
    return { ...previous, item, marker, gap: item.gap };
  }
  const outer = parent as Placed;
  const indent = outer.indent.includes("\t") ? `${outer.indent}\t` : innerIndent(outer);
  // Only a list that starts at 1 may begin right under a line of text.
  return { ...item, item, indent, marker: item.marker.replace(/\d+/, "1") };
}

function layOut(doc: Text, items: Item[], moved: Set<Item>, by: number): ChangeSpec[] {
  const depthOf = (item: Item): number =>
    (item.parent ? depthOf(item.parent) + 1 : 0) + (moved.has(item) ? by : 0);
  const changes: ChangeSpec[] = [];
  const replace = (from: number, old: string, insert: string) =>
    old !== insert && changes.push({ from, to: from + old.length, insert });
  /** The latest item at each depth. */
  const open: Placed[] = [];
  const end = (items.findLast(({ parent }) => !parent) as Item).to;

  for (const [index, item] of items.entries()) {
    const depth = depthOf(item);
    const placed = place(item, moved.has(item), open[depth - 1], open[depth]);
    open.splice(depth, open.length, placed);
    if (item.from !== item.parent?.from) replace(item.from, item.indent, placed.indent);
    replace(item.markerFrom, item.marker, placed.marker);

    let owner = item;
    const last = (items[index + 1]?.from ?? end + 1) - 1;
    for (const { from, text } of linesBetween(doc, doc.lineAt(item.from).to + 1, last)) {
      if (isBlank(text)) continue;
      while (owner.parent && owner.to < from) owner = owner.parent;
      open.length = Math.min(open.length, depthOf(owner) + 1);
      const indent = text.slice(0, text.search(/[^\s>]/));
      replace(from, indent, carried(indent, owner, open.at(-1) as Placed));
    }
  }
  return changes;
}

/** Puts the selected items, with all that they hold, under the one above or beside their parent. Null outside a list. */
export function shiftItems(state: EditorState, range: Span, direction: Direction): ChangeSpec[] | null {
  const line = state.doc.lineAt(range.from);
  const items = itemsAround(state, line);
  const first = items.findLast(({ from, to }) => from <= line.from && line.from <= to);
  if (!first) return null;
  const canMove = direction === "in" ? first.previous : first.parent && first.parent.from < first.from;
  if (!canMove) return [];
  const chosen = items.filter(
    ({ parent, from }) => parent === first.parent && from >= first.from && from <= range.to,
  );
  return layOut(state.doc, items, new Set(chosen), direction === "in" ? 1 : -1);
}
