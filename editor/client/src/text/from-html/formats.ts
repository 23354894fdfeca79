// Programs say "bold" by tags or by styles, undo it further in, and cut a phrase into many spans.
// So this works out the formats of each piece of text, and then puts one tag around each stretch that shares one.
import type { Element, ElementContent } from "hast";
import { element, elementsIn, isTag, styleOf, textIn } from "./elements";

/** By tag, with the address for a link. Of two that cover the same words, the earlier goes outside. */
const FORMATS = ["sup", "sub", "a", "strong", "em", "del", "mark", "code"] as const;
type Format = (typeof FORMATS)[number];
type Formats = Partial<Record<Format, string | boolean>>;

interface Piece {
  node: ElementContent;
  /** Null for blank space, which goes with the words on both sides of it. */
  formats: Formats | null;
}

const BLOCK =
  /^(?:note|p|div|h[1-6]|[oud]l|li|d[td]|blockquote|table|t[rdh]|section|article|aside|header|footer|main|nav|figure|figcaption|details|summary|address|center|form|fieldset)$/;
const WHOLE = /^(?:pre|hr|input|iframe|video|audio|textarea)$/;
const BOLD_BY_ITSELF = /^(?:h[1-6]|th)$/;
export const CODE_FONT = /mono(?!type)|courier|consolas|menlo|monaco|lucida console|\bcode\b/;
/** Scripts and files of the computer that the text came from lead nowhere here. Word's own places start "#_". */
const DEAD_END = /^(?:javascript:|vbscript:|data:|file:|blob:|about:|#_|#?$)/i;

export function hasCodeFont(node: Element): boolean | undefined {
  const font = styleOf(node, "font-family") || styleOf(node, "font") || node.properties.face;
  return font ? CODE_FONT.test(String(font).toLowerCase()) : undefined;
}

function addressOf({ tagName, properties }: Element): string | undefined {
  const address = String(properties.dataAddress ?? properties.href ?? "").trim();
  return tagName === "a" && !DEAD_END.test(address) ? address : undefined;
}

function formatsOf(node: Element, around: Formats, fontsMeanCode: boolean): Formats {
  const says = (property: string, value: RegExp, tags: RegExp) => {
    const stated = styleOf(node, property);
    return stated && stated !== "inherit" ? value.test(stated) : tags.test(node.tagName) || undefined;
  };
  const lines = styleOf(node, "text-decoration") + styleOf(node, "text-decoration-line");
  const height = styleOf(node, "vertical-align");
  return {
    sup: around.sup || node.tagName === "sup" || height === "super",
    sub: around.sub || node.tagName === "sub" || height === "sub",
    a: addressOf(node) ?? around.a,
    strong: says("font-weight", /^(?:bold|[6-9]\d\d)/, /^(?:b|strong)$/) ?? around.strong,
    em: says("font-style", /italic|oblique/, /^(?:i|em|cite|dfn|var)$/) ?? around.em,
    del: around.del || /^(?:s|del|strike)$/.test(node.tagName) || lines.includes("line-through"),
    mark: around.mark || node.tagName === "mark" || Boolean(styleOf(node, "mso-highlight")),
    code:
      /^(?:code|kbd|samp|tt)$/.test(node.tagName) ||
      ((fontsMeanCode ? hasCodeFont(node) : undefined) ?? around.code),
  };
}

/** Marks work only right beside a word, so the blank space at each end is a piece of its own. */
function piecesOfText(text: string, formats: Formats): Piece[] {
  const words = text.trim();
  const start = text.length - text.trimStart().length;
  // A no-break space at the edge of a span is how browsers and Word keep an ordinary one.
  const blank = (value: string): Piece => ({
    node: { type: "text", value: value.replaceAll("\u00a0", " ") },
    formats: null,
  });
  if (!words) return [blank(text)];
  const middle: Piece = { node: { type: "text", value: words.replace(/\u00a0+ /g, " ") }, formats };
  return [blank(text.slice(0, start)), middle, blank(text.slice(start + words.length))].filter(({ node }) =>
    textIn(node),
  );
}

/** The index after the last piece of the stretch, from `start`, that has this format. */
function endOfStretch(pieces: Piece[], start: number, format: Format): number {
  const value = pieces[start]?.formats?.[format];
  let end = start;
  for (let index = start; value && index < pieces.length; index++) {
    const { formats } = pieces[index] as Piece;
    if (formats && formats[format] !== value) break;
    if (formats) end = index + 1;
  }
  return end;
}

function tagged(pieces: Piece[], left: readonly Format[] = FORMATS): ElementContent[] {
  const nodes: ElementContent[] = [];
  for (let start = 0; start < pieces.length; ) {
    const { node, formats } = pieces[start] as Piece;
    const outer = left.filter((format) => format !== "code" && formats?.[format]);
    const candidates = outer.length ? outer : left.filter((format) => formats?.[format]);
    const ends = candidates.map((format) => endOfStretch(pieces, start, format));
    let end = Math.max(start + 1, ...ends);
    const format = candidates[ends.indexOf(end)];
    // Code holds no other format, so it ends where one begins.
    if (format === "code") end = endOfCode(pieces, start, end, left);
    const inner = left.filter((other) => other !== format);
    const properties = format === "a" ? { href: String(formats?.a) } : {};
    nodes.push(format ? element(format, tagged(pieces.slice(start, end), inner), properties) : node);
    start = end;
  }
  return nodes;
}

function endOfCode(pieces: Piece[], start: number, limit: number, left: readonly Format[]): number {
  let end = start + 1;
  for (let index = end; index < limit; index++) {
    const { formats } = pieces[index] as Piece;
    if (left.some((format) => format !== "code" && formats?.[format])) break;
    if (formats) end = index + 1;
  }
  return end;
}

/** Word processors have no code blocks, only paragraphs in a typewriter's font. */
function asCodeLine(paragraph: Element, pieces: Piece[]): Element | undefined {
  const words = pieces.filter(({ node }) => textIn(node).trim());
  if (!words.length || pieces.some(({ node, formats }) => formats?.a || isTag(node, /^img$/)))
    return undefined;
  if (!words.every(({ formats }) => formats?.code)) return undefined;
  if (elementsIn(paragraph).some(({ tagName }) => tagName === "code")) return undefined;
  const value = pieces
    .map(({ node }) => (isTag(node, /^br$/) ? "\n" : textIn(node).replaceAll("\n", " ")))
    .join("")
    .replaceAll("\u00a0", " ");
  return element("pre", [{ type: "text", value }], { isLine: true });
}

/** `fontsMeanCode` is false where all of the text has such a font. */
export function retagFormats(body: Element, fontsMeanCode: boolean): void {
  function piecesOf(node: ElementContent, around: Formats, isAtTop: boolean): Piece[] {
    if (node.type !== "element") return piecesOfText(textIn(node), around);
    if (WHOLE.test(node.tagName)) return [{ node, formats: {} }];
    if (node.tagName === "br") return [{ node, formats: {} }];
    if (/^(?:img|formula|citation)$/.test(node.tagName)) return [{ node, formats: { a: around.a } }];
    const formats = formatsOf(node, around, fontsMeanCode);
    const staysAtTop = isAtTop && !/^(?:li|table)$/.test(node.tagName);
    const pieces = node.children.flatMap((child) => piecesOf(child, formats, staysAtTop));
    if (node.tagName === "q")
      return [...piecesOfText("“", formats), ...pieces, ...piecesOfText("”", formats)];
    if (!BLOCK.test(node.tagName)) return pieces;
    const line = isAtTop && node.tagName === "p" && asCodeLine(node, pieces);
    node.children = tagged(pieces);
    if (BOLD_BY_ITSELF.test(node.tagName)) unbold(node);
    return [{ node: line || node, formats: {} }];
  }
  body.children = tagged(body.children.flatMap((child) => piecesOf(child, {}, true)));
}

function unbold(parent: Element): void {
  for (const node of elementsIn(parent)) if (node.tagName === "strong") node.tagName = "span";
}
