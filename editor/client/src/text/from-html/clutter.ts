// Takes out what a reader of the page doesn't see, and gives plain tags to what programs say in their own ways.
import type { Element, ElementContent, Root } from "hast";
import { classesOf, element, elementsIn, isTag, rewrite, styleOf, textIn } from "./elements";
import { formulaIn } from "./formulas";

const NOT_TEXT = /^(?:script|style|noscript|template|button|select|svg|xml|title|meta|link|base)$/;
/** For screen readers, Wikipedia's edit links, and the end of a paragraph in Word for the web. */
const UNSEEN_CLASS = /\b(?:sr-only|visually-hidden|mw-editsection|EOP|Apple-interchange-newline)\b/;
const LINK_TO_HEADING = /^[#¶§🔗\s\u200b]*$/u;
const LANGUAGE = /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/;

/** Word, Excel and macOS keep formats in a style sheet, by class. */
export function applyClassStyles(root: Root): void {
  const elements = elementsIn(root);
  const sheets = elements.filter(({ tagName }) => tagName === "style").map(textIn);
  const styles = new Map<string, string>();
  for (const rule of sheets.join("").split("}")) {
    const [selectors = "", declarations] = rule.split("{");
    for (const selector of selectors.replace(/<!--|\/\*.*?\*\//gs, "").split(",")) {
      const name = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
      if (name && declarations) styles.set(name, declarations);
    }
  }
  for (const node of elements) {
    const given = classesOf(node)
      .split(" ")
      .flatMap((name) => styles.get(name) ?? []);
    if (given.length) node.properties.style = [...given, node.properties.style].join(";");
  }
}

/** The preview's stand-in for a picture that it can't or may not show. */
function pictureFor(node: Element): Element | undefined {
  if (classesOf(node) !== "absent-image") return undefined;
  const button = node.children.find((child) => isTag(child, /^button$/));
  const src = String(node.properties.dataAddress ?? node.properties.dataWithheld ?? "");
  const description = node.children.filter((child) => child !== button);
  return element("img", [], { src, alt: description.map(textIn).join("") });
}

function isUnseen(node: Element): boolean {
  const { tagName, properties } = node;
  if (NOT_TEXT.test(tagName) || properties.hidden || UNSEEN_CLASS.test(classesOf(node))) return true;
  if (styleOf(node, "display") === "none" || styleOf(node, "mso-element") === "comment-list") return true;
  if (styleOf(node, "mso-special-character") === "comment") return true;
  // A pixel that reports an email as read.
  if (tagName === "img") return properties.width === 1 && properties.height === 1;
  const isEmptyAnchor = tagName === "a" && String(properties.href).includes("#");
  return isEmptyAnchor && LINK_TO_HEADING.test(textIn(node)) && !elementsIn(node).some(isPicture);
}

const isPicture = ({ tagName }: Element) => tagName === "img";

function dropUnseen(parent: Element): void {
  parent.children = parent.children.flatMap((child): ElementContent[] => {
    if (child.type !== "element") return child.type === "text" ? [child] : [];
    const meant = formulaIn(child) ?? pictureFor(child);
    if (meant) return [meant];
    if (isUnseen(child)) return [];
    dropUnseen(child);
    return [child];
  });
}

function plainTags(node: Element): ElementContent[] | undefined {
  const { tagName, properties, children } = node;
  const classes = classesOf(node);
  if (properties.role === "heading" && tagName === "p")
    return [element(`h${Math.min(6, Number(properties.ariaLevel) || 1)}`, children)];
  if (classes === "MsoTitle") return [element("h1", children)];
  if (/^Mso(?:Intense)?Quote$/.test(classes)) return [element("blockquote", [element("p", children)])];
  if (/\bListContainerWrapper\b/.test(classes)) return children;
  if (tagName === "img" && /emoji/i.test(classes) && properties.alt)
    return [{ type: "text", value: String(properties.alt) }];
  // Sites name the language on the code, on its block, or on what holds that.
  const block = tagName === "pre" ? node : children.find((child) => isTag(child, /^pre$/));
  if (block) {
    const named = [...elementsIn(block).slice(0, 1), block, node].map(classesOf).join(" ");
    block.properties.dataLanguage ??= LANGUAGE.exec(named)?.[1];
  }
  return undefined;
}

export function clearClutter(body: Element): void {
  dropUnseen(body);
  rewrite(body, plainTags);
}
