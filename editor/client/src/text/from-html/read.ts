// From HTML to a tree of Markdown. No browser takes part, so nothing in the HTML can run or load.
import type { Element, ElementContent } from "hast";
import { fromHtml } from "hast-util-from-html";
import { defaultHandlers, type Handle, toMdast } from "hast-util-to-mdast";
import { toText } from "hast-util-to-text";
import type { Code, ListItem, Nodes, Paragraph, PhrasingContent, Root, RootContent } from "mdast";
import { toString as wordsOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import { applyClassStyles, clearClutter } from "./clutter";
import { elementsIn, isBlank, textIn } from "./elements";
import { retagFootnotes } from "./footnotes";
import { hasCodeFont, retagFormats } from "./formats";
import { nestLists } from "./lists";
import { asOneLine, literal } from "./one-line";
import { fitTables } from "./tables";

const STRUCTURE = /^(?:h[1-6]|li|img|code|blockquote)$/;

const between =
  (opening: string, closing: string): Handle =>
  (state, node) => [literal(opening), ...state.all(node), literal(closing)];

const HANDLERS: Record<string, Handle> = {
  sup: between("<sup>", "</sup>"),
  sub: between("<sub>", "</sub>"),
  mark: between("==", "=="),
  citation: (_state, { properties }) => ({ type: "footnoteReference", identifier: String(properties.label) }),
  note: (state, node) => ({
    type: "footnoteDefinition",
    identifier: String(node.properties.label),
    children: state.toFlow(state.all(node)),
  }),
  formula(_state, node) {
    const mark = node.properties.isDisplayed ? "$$" : "$";
    return literal(mark + textIn(node) + mark);
  },
  pre: (_state, node) => ({
    type: "code",
    lang: node.properties.dataLanguage as string | undefined,
    value: toText(node).replaceAll("\u00a0", " ").trimEnd(),
    data: { isLine: node.properties.isLine },
  }),
  img(state, node) {
    // The preview's own pictures keep the address that their document gave.
    node.properties.src = String(node.properties.dataAddress ?? node.properties.src ?? "");
    return { ...defaultHandlers.img(state, node), title: null };
  },
};

/** The converter takes literal text for a block of its own, unless it is told that it stands for a span. */
function asSpans(handle: Handle): Handle {
  return (...given) =>
    [handle(...given) ?? []]
      .flat()
      .map((node) => (node.type === "html" ? { ...node, data: { hName: "span" } } : node));
}

/** Two line breaks in a row are how many pages and emails begin a paragraph. */
function splitAtBlankLines({ children }: Paragraph): Paragraph[] {
  const parts: PhrasingContent[][] = [[]];
  for (const [index, node] of children.entries()) {
    if (node.type !== "break") parts.at(-1)?.push(node);
    else if (children[index - 1]?.type === "break") parts.push([]);
    else if (children[index + 1]?.type !== "break") parts.at(-1)?.push(node);
  }
  return parts.map((part) => ({ type: "paragraph", children: part }));
}

function isEmpty(node: Nodes): boolean {
  if (!/^(?:paragraph|heading|list|listItem|blockquote|link)$/.test(node.type)) return false;
  return "children" in node && node.children.every((child) => isEmpty(child) || isSpace(child));
}

const isSpace = (node: Nodes) => node.type === "break" || (node.type === "text" && !node.value.trim());
const isCodeLine = (node?: Nodes): node is Code =>
  Boolean(node?.data && "isLine" in node.data && node.data.isLine);
const hasParagraphs = ({ children }: ListItem) => children.slice(1).some(({ type }) => type !== "list");

function tidy(node: Nodes): void {
  if (!("children" in node)) return;
  if (node.type === "tableCell") {
    node.children = asOneLine(node.children);
    // A bar in a formula would end the cell.
    visit(node, "html", (formula) => {
      formula.value = formula.value.replace(/\\?\|/g, (bar) => (bar === "|" ? "\\vert{}" : "\\Vert{}"));
    });
  }
  const children: RootContent[] = [];
  let gap = "\n";
  for (const child of node.children.flatMap<RootContent>((each) =>
    each.type === "paragraph" ? splitAtBlankLines(each) : each,
  )) {
    tidy(child);
    const last = children.at(-1);
    if (isCodeLine(last) && isCodeLine(child)) last.value += gap + child.value;
    else if (node.type === "heading" && child.type === "break") children.push({ type: "text", value: " " });
    else if (!isEmpty(child)) children.push(child);
    gap = isEmpty(child) ? "\n\n" : "\n";
  }
  node.children = children as typeof node.children;
  if (node.type === "listItem") node.spread = hasParagraphs(node);
  if (node.type === "list") node.spread = node.children.some(hasParagraphs);
}

function isAllInCodeFont(node: ElementContent, around: boolean): boolean {
  if (node.type !== "element") return around || isBlank(node);
  const isCode = node.tagName === "pre" || (hasCodeFont(node) ?? around);
  return node.children.every((child) => isAllInCodeFont(child, isCode));
}

function hasFormats(tree: Root): boolean {
  let found = false;
  visit(tree, ({ type }) => {
    found ||= !/^(?:root|paragraph|text|break)$/.test(type);
  });
  return found;
}

export interface Reading {
  tree: Root;
  /** It is code from an editor or a terminal, a document of our own, or text that its HTML adds nothing to. */
  isBetterPlain: boolean;
}

/** `lastNote` is the highest number that a footnote of the document has. */
export function readHtml(html: string, lastNote = 0): Reading {
  const root = fromHtml(html);
  applyClassStyles(root);
  const body = elementsIn(root).find(({ tagName }) => /^(?:body|frameset)$/.test(tagName)) as Element;
  clearClutter(body);
  retagFootnotes(body, lastNote);
  const tags = elementsIn(body).map(({ tagName }) => tagName);
  const isOwnCopy = elementsIn(body).some(({ properties }) => properties.dataPlainIsMarkdown);
  const isTypewritten = isAllInCodeFont(body, false);
  nestLists(body);
  fitTables(body);
  retagFormats(body, !isTypewritten);

  const handlers = Object.fromEntries(
    Object.entries(HANDLERS).map(([tag, handle]) => [tag, asSpans(handle)]),
  );
  const tree = toMdast({ type: "root", children: [body] }, { handlers, document: true }) as Root;
  tidy(tree);
  const isCode = isTypewritten && !tags.some((tag) => STRUCTURE.test(tag)) && Boolean(wordsOf(tree));
  return { tree, isBetterPlain: isCode || isOwnCopy || !(hasFormats(tree) || tags.includes("p")) };
}
