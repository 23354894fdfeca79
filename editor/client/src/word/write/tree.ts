// The preview's tokens as elements. What has no HTML tag gets a name that starts with `#`, which no document can write.

import Slugger from "github-slugger";
import type { Token } from "markdown-it";
import { embedOf } from "../../preview/markdown/embed";
import { noteKey, slugOf } from "../../preview/markdown/facts";
import { htmlHeadingsOf } from "../../preview/markdown/html-headings";
import { markdown } from "../../preview/markdown/syntax";
import { render as emojiOf } from "../../preview/renderers/emoji";
import { type Element, TreeBuilder } from "./elements";
import { Locator } from "./locator";

const SVG = /<svg(?=[\s>])(?:(?!<svg[\s>]).)*?<\/svg\s*>/gis;
const HTML_COMMENT = /<!--.*?-->/gs;

/** `body` has no front matter, and starts at `offset`. */
export function treeOf(body: string, offset: number): Element {
  const place = new Locator(body, offset);
  const tree = new TreeBuilder(place);
  const tokens = markdown.parse(body, {});
  const slugger = new Slugger();
  for (const [index, token] of tokens.entries()) {
    if (token.map && token.type !== "inline") place.enter(token.map);
    if (token.type === "heading_open")
      token.attrSet("id", slugger.slug(slugOf(tokens[index + 1] as Token), true));
    for (const heading of htmlHeadingsOf(token)) heading.setId(slugger.slug(heading.slug, true));
    addToken(token, tree, place);
  }
  return tree.root;
}

function attributesOf({ attrs, hidden }: Token): Element["attributes"] {
  const attributes: Element["attributes"] = hidden ? { "#tight": "" } : {};
  for (const [name, value] of attrs ?? []) attributes[name] = String(value);
  return attributes;
}

function addToken(token: Token, tree: TreeBuilder, place: Locator): void {
  const { type, tag, content } = token;
  const embed = embedOf(token);
  const addLeaf = (name: string, attributes: Element["attributes"], source: string) => {
    const at = place.find(source);
    const leaf = tree.add(name, attributes);
    leaf.at = at ?? leaf.at;
  };
  if (embed?.kind === "maths" || embed?.kind === "diagram") {
    addLeaf(`#${embed.kind}`, { source: embed.source, variant: embed.variant }, content.trim());
  } else if (embed?.kind === "emoji") {
    tree.text(emojiOf(embed) ?? content);
  } else if (type === "text") {
    tree.text(content);
  } else if (type === "inline") {
    for (const child of withWholeSvgs(token.children ?? [])) addToken(child, tree, place);
  } else if (type === "softbreak") {
    tree.text("\n");
  } else if (type === "code_inline" || type === "fence" || type === "code_block") {
    if (type === "fence") place.find("\n");
    tree.open(type === "code_inline" ? "code" : "pre", { language: token.info.trim().split(/\s/)[0] });
    tree.text(content);
    tree.close();
  } else if (type === "html_inline" || type === "html_block") {
    tree.html(content.replace(SVG, svgAsPicture));
    if (type === "html_block") tree.endHtmlBlock();
    else place.find(content);
  } else if (type === "wiki_link") {
    tree.html(markdown.renderer.renderInline([token], markdown.options, {}));
  } else if (type === "image") {
    const alt = markdown.renderer.renderInlineAsText(token.children ?? [], markdown.options, {});
    addLeaf("img", { ...attributesOf(token), alt: alt.replace(HTML_COMMENT, "") }, `![${content}`);
    place.leaveLink();
  } else if (type === "note_reference") {
    addLeaf("#citation", { key: noteKey(token), label: token.info }, `[^${token.info}]`);
  } else if (type === "note_open") {
    tree.open("#note", { key: noteKey(token) });
  } else if (type === "colons_start") {
    tree.startTag(tag, attributesOf(token));
  } else if (type === "colons_end") {
    tree.endTag(tag);
  } else if (token.nesting > 0) {
    tree.open(tag, attributesOf(token));
  } else if (token.nesting < 0) {
    tree.close();
    if (type === "link_close") place.leaveLink();
  } else if (tag) {
    tree.add(tag);
  }
}

/** Within a paragraph, each tag of a drawing is a token of its own. */
function withWholeSvgs(tokens: Token[]): Token[] {
  const isTag = (pattern: RegExp) => (token: Token) =>
    token.type === "html_inline" && pattern.test(token.content);
  const first = tokens.findIndex(isTag(/^<svg[\s>]/i));
  const last = first < 0 ? -1 : tokens.findIndex((token, at) => at > first && isTag(/^<\/svg/i)(token));
  if (last < 0) return tokens;
  const source = ({ type, content }: Token) =>
    type === "html_inline" ? content : markdown.utils.escapeHtml(content);
  (tokens[first] as Token).content = tokens
    .slice(first, last + 1)
    .map(source)
    .join("");
  return [...tokens.slice(0, first + 1), ...withWholeSvgs(tokens.slice(last + 1))];
}

function svgAsPicture(svg: string): string {
  const file = /^<[^>]*\sxmlns=/.test(svg) ? svg : `<svg xmlns="http://www.w3.org/2000/svg"${svg.slice(4)}`;
  const alt = /aria-label="([^"]*)"|<title[^>]*>([^<"]*)</.exec(svg)?.slice(1).join("") ?? "";
  return `<img alt="${alt}" src="data:image/svg+xml,${encodeURIComponent(file.toWellFormed())}">`;
}
