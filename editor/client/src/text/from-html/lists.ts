// Word processors give a list as a row of items that each say how deep they are. This nests them.
import type { Element, ElementContent } from "hast";
import { element, elementsIn, isBlank, isTag, rewrite, styleOf, textIn } from "./elements";

const LIST = /^[ou]l$/;
/** "1.", "a)", "(iv)" or "2.1". A bare "o" is Word's hollow bullet. */
const NUMBERING = /^\(?(?:[\d.]*\d|\p{L}+(?=[.)、]))/u;

interface Item {
  node: Element;
  level: number;
  tagName: string;
  /** Of the list, if this item turns out to be its first. */
  start?: number;
  /** Two lists that touch stay apart if this differs. */
  list: unknown;
}

const isWordMarker = (node: Element) => styleOf(node, "mso-list") === "ignore";

function wordItem(paragraph: Element): Item | undefined {
  const [, list, level] = /^(l\d+)\s+level(\d+)/.exec(styleOf(paragraph, "mso-list")) ?? [];
  if (!level) return undefined;
  const marker = elementsIn(paragraph).filter(isWordMarker).map(textIn).join("").trim();
  rewrite(paragraph, (node) => (isWordMarker(node) ? [] : undefined));
  paragraph.properties.style += ";mso-list:none";
  return {
    node: element("li", [paragraph]),
    level: Number(level),
    tagName: NUMBERING.test(marker) ? "ol" : "ul",
    start: Number(/(\d+)\D*$/.exec(marker)?.[1] ?? 1),
    list,
  };
}

/** Google Docs draws a task's box as a picture, and strikes out a task that is done. */
function restoreTaskBox(item: Element): void {
  if (item.properties.role !== "checkbox") return;
  for (const { properties } of [item, ...elementsIn(item)])
    properties.style &&= String(properties.style).replaceAll("line-through", "none");
  const box = element("input", [], { type: "checkbox", checked: item.properties.ariaChecked === "true" });
  item.children = [box, ...item.children.filter((child) => !isTag(child, /^img$/))];
}

function itemsOfList(list: Element, depth: number): Item[] {
  const start = Number(list.properties.start ?? 1);
  return list.children.flatMap((child) => {
    if (isBlank(child)) return [];
    if (isTag(child, LIST)) return itemsOfList(child, depth + 1);
    const node = isTag(child, /^li$/) ? child : element("li", [child]);
    const { ariaLevel, dataAriaLevel, dataListid } = node.properties;
    restoreTaskBox(node);
    const level = Number(dataAriaLevel ?? ariaLevel) || depth;
    return { node, level, tagName: list.tagName, start, list: depth > 1 ? null : (dataListid ?? list) };
  });
}

function nested(items: Item[]): Element[] {
  const lists: Element[] = [];
  const open: Array<{ first: Item; list: Element }> = [];
  for (const item of items) {
    // A copy may begin deep inside a list, so the outermost takes shallower items too.
    while (open.length > 1 && (open.at(-1)?.first.level ?? 0) > item.level) open.pop();
    let last = open.at(-1);
    if (last && last.first.level >= item.level) {
      last.first.level = item.level;
      const isAnother = open.length === 1 && item.tagName === "ol" && item.list !== last.first.list;
      if (isAnother || last.first.tagName !== item.tagName) open.pop();
    }
    if (!last || last !== open.at(-1) || last.first.level < item.level) {
      last = { first: item, list: element(item.tagName, [], { start: item.start }) };
      const holder = open.at(-1)?.list.children.at(-1) as Element | undefined;
      (holder?.children ?? lists).push(last.list);
      open.push(last);
    }
    last.list.children.push(item.node);
  }
  return lists;
}

export function nestLists(parent: Element): void {
  const children: ElementContent[] = [];
  let items: Item[] = [];
  const endList = () => {
    for (const { node } of items) nestLists(node);
    children.push(...nested(items));
    items = [];
  };
  for (const child of parent.children) {
    const found = isTag(child, LIST) ? itemsOfList(child, 1) : isTag(child, /^p$/) && wordItem(child);
    if (found) items = items.concat(found);
    else if (!items.length || !isBlank(child)) {
      endList();
      if (child.type === "element") nestLists(child);
      children.push(child);
    }
  }
  endList();
  parent.children = children;
}
