// A leaf's body as what a reader sees: words, spaces and objects, each with its formatting and its spelling.
import { parser as commonMark } from "@lezer/markdown";
import { percentDecoded } from "../../base/percent-decoded";
import { reader } from "../../text/dialect";
import { spanAt } from "../../text/dialect/spans";
import { treeSyntax } from "../../text/dialect/tree";
import { tokensOf } from "../../text/words";
import { type Leaf, marginLength } from "./leaves";

/** Formatting, or a link. The atoms of one stretch share the object. */
export interface Format {
  /** `strong`, `emphasis`, `strike`, `highlight`, `code`, `link`, or the name of a tag. */
  kind: string;
  /** Where a link leads. */
  target?: string;
  /** Of a wiki link whose words are also its address. */
  words?: string;
  open: string;
  close: string;
}

export interface Atom {
  /** " " for any space or soft line break, "" for what is hidden, and one of the constants below for an object. */
  text: string;
  /** What tells two objects of one kind apart. */
  detail?: string;
  source: string;
  /** Outermost first. */
  formats: Format[];
}

export const [PICTURE, MATHS, NOTE, BAR] = ["\ufffcpicture", "\ufffcmaths", "\ufffcnote", "\ufffcbar"];

/** What the rest of a document says about the words in one leaf. */
export interface Definitions {
  links: Record<string, { href: string }>;
  /** A footnote's label as it should be written. */
  labelOf(label: string): string;
}

interface Element {
  type: number;
  from: number;
  to: number;
  children?: Element[];
}

const parser = commonMark.configure(treeSyntax);
const PAIRS: Record<string, string> = {
  Emphasis: "emphasis",
  StrongEmphasis: "strong",
  Strikethrough: "strike",
  Highlight: "highlight",
};
const TAG_KINDS: Record<string, string> = {
  b: "strong",
  i: "emphasis",
  em: "emphasis",
  del: "strike",
  s: "strike",
};
const IN_HTML = /<!--.*?-->|<(?:[^<>"]|"[^"]*")*>|&#?\w+;/gs;
const nameOf = ({ type }: Element) => parser.nodeSet.types[type]?.name ?? "";
const decoded = (source: string) => reader.utils.unescapeAll(source);

class AtomReader {
  readonly atoms: Atom[] = [];
  private formats: Format[] = [];

  /** `masked` is `source` with spaces for the margins. */
  constructor(
    private readonly source: string,
    private readonly masked: string,
    private readonly definitions: Definitions,
  ) {}

  add(text: string, from: number, to: number, detail?: string): void {
    this.atoms.push({ text, detail, source: this.source.slice(from, to), formats: this.formats });
  }

  words(from: number, to: number): void {
    for (const { 0: run, 1: space, index } of this.masked.slice(from, to).matchAll(/([ \t\n]+)|[^ \t\n]+/g)) {
      let at = from + index;
      for (const token of space ? [run] : tokensOf(run)) {
        this.add(space ? " " : token, at, at + token.length);
        at += token.length;
      }
    }
  }

  inline(from: number, to: number): void {
    this.elements(parser.parseInline(this.masked.slice(from, to), from) as Element[], from, to);
  }

  html(): void {
    let end = 0;
    for (const { 0: found, index } of this.masked.matchAll(IN_HTML)) {
      this.words(end, index);
      end = index + found.length;
      this.add(found[0] === "&" ? decoded(found) : /^<img\b/i.test(found) ? PICTURE : "", index, end);
    }
    this.words(end, this.masked.length);
  }

  private elements(elements: Element[], from: number, to: number): void {
    let at = from;
    for (const [index, element] of elements.entries()) {
      if (element.from < at || element.to > to) continue;
      this.words(at, element.from);
      at = (nameOf(element) === "HTMLTag" && this.tagged(elements, index)) || this.element(element);
    }
    this.words(at, to);
  }

  /** Reads `inner` as formatted by what `outer` has around it. */
  private within(
    format: Omit<Format, "open" | "close">,
    outer: { from: number; to: number },
    inner: [number, number],
    children: Element[] = [],
  ): void {
    const [open, close] = [this.source.slice(outer.from, inner[0]), this.source.slice(inner[1], outer.to)];
    if (inner[0] === inner[1]) {
      this.add("", outer.from, outer.to);
      return;
    }
    const around = this.formats;
    this.formats = [...around, { ...format, open, close }];
    this.elements(children, ...inner);
    this.formats = around;
  }

  /** Reads a tag up to its closing tag, if it has one, and gives where that ends. */
  private tagged(elements: Element[], index: number): number {
    const opening = elements[index] as Element;
    const name = /^<(\w+)/.exec(this.masked.slice(opening.from, opening.to))?.[1];
    const closing = elements.find(
      ({ from, to }) => from >= opening.to && this.masked.slice(from, to) === `</${name}>`,
    );
    if (!name || !closing) return 0;
    const kind = TAG_KINDS[name] ?? (name === "strong" ? name : `<${name}>`);
    this.within({ kind }, { from: opening.from, to: closing.to }, [opening.to, closing.from], elements);
    return closing.to;
  }

  /** Gives where it ends. */
  private element(element: Element): number {
    const { from, to, children = [] } = element;
    const [name, text] = [nameOf(element), this.masked.slice(from, to)];
    const inner: [number, number] = [children[0]?.to ?? from, children.at(-1)?.from ?? to];
    if (PAIRS[name]) this.within({ kind: PAIRS[name] }, element, inner, children);
    else if (name === "InlineCode") {
      const padding = Number(/^\s.*\S.*\s$/s.test(this.masked.slice(...inner)));
      this.within({ kind: "code" }, element, [inner[0] + padding, inner[1] - padding]);
    } else if (name === "Link" || name === "Image") this.link(element, name === "Image");
    else if (name === "HardBreak") {
      const end = to + (/^[ \t]*/.exec(this.masked.slice(to))?.[0].length ?? 0);
      this.add("\n", from, end);
      return end;
    } else if (name === "Escape" || name === "Entity") this.add(decoded(text), from, to);
    else if (name === "Autolink") this.add(text.slice(1, -1), from, to);
    else if (name === "Maths") this.add(MATHS, from, to, spanAt(text, 0)?.content ?? text);
    else if (name === "FootnoteReference") {
      const label = this.definitions.labelOf(text.slice(2, -1));
      this.atoms.push({ text: NOTE, detail: label, source: `[^${label}]`, formats: this.formats });
    } else if (name === "WikiLink" && text[0] !== "!")
      this.within(
        { kind: "wiki", words: text.includes("|") ? undefined : text.slice(2, -2) },
        element,
        inner,
      );
    else if (name === "WikiLink" || name === "BlockLabel" || name === "EmojiCode")
      this.add(text[0] === "!" ? PICTURE : text, from, to);
    else if (name === "HTMLTag")
      this.add(/^<br\b/i.test(text) ? "\n" : /^<img\b/i.test(text) ? PICTURE : "", from, to);
    else if (/Comment|Processing/.test(name)) this.add("", from, to);
    else this.words(from, to);
    return to;
  }

  private link(element: Element, isPicture: boolean): void {
    const { from, to, children = [] } = element;
    const [opening, closing] = children.filter((child) => nameOf(child) === "LinkMark") as [Element, Element];
    const [words, rest] = [this.masked.slice(opening.to, closing.from), this.masked.slice(closing.to, to)];
    const address = children.find((child) => child.from > closing.from && nameOf(child) === "URL");
    const target = rest.startsWith("(")
      ? decoded(address ? this.masked.slice(address.from, address.to).replace(/^<|>$/g, "") : "")
      : this.definitions.links[reader.utils.normalizeReference(rest.slice(1, -1) || words)]?.href;
    const inside = children.filter((child) => child.from >= opening.to && child.to <= closing.from);
    if (target === undefined) this.elements(inside, from, to);
    else if (isPicture) this.add(PICTURE, from, to, `${target}\n${words.replace(/\s+/g, " ")}`);
    else this.within({ kind: "link", target }, element, [opening.to, closing.from], inside);
  }

  /** A bar takes its padding with it. An outer bar that the row leaves out is there all the same, spelled as nothing. */
  row(isDashes: boolean): void {
    let end = 0;
    const cell = (to: number) => {
      if (!isDashes) this.inline(end, to);
      else if (to > end)
        this.add(this.masked.slice(end, to).replace(/-+/, "-").replace(/^:-$/, "-"), end, to);
    };
    if (this.masked[0] !== "|") this.add(BAR, 0, 0);
    for (const { 0: bar, index } of this.masked.matchAll(/[ \t]*(?<!\\)\|(?:[ \t]+(?![ \t|])|[ \t]?)/g)) {
      cell(index);
      end = index + bar.length;
      this.add(BAR, index, end);
    }
    if (end === this.masked.length) return;
    cell(this.masked.length);
    this.add(BAR, 0, 0);
  }
}

/** A line of code is one atom, which is spelled with its margin. */
function linesOf({ body, path, indent }: Leaf): Atom[] {
  const indentation = new RegExp(`^(?: {0,3}\t| {0,${indent.length}})`);
  return body.split("\n").map((source) => {
    const line = source.slice(marginLength(source, path));
    return { text: `${indent ? line.replace(indentation, "") : line}\n`, source, formats: [] };
  });
}

export function atomsOf(leaf: Leaf, definitions: Definitions): Atom[] {
  const { kind, body, path } = leaf;
  if (kind === "code") return linesOf(leaf);
  const masked = body.replace(/(?<=\n).+/g, (line) =>
    line.slice(marginLength(line, path)).padStart(line.length),
  );
  const found = new AtomReader(body, masked, definitions);
  if (kind === "row" || kind === "dashes") found.row(kind === "dashes");
  else if (kind === "html") found.html();
  else found.inline(0, body.length);
  return found.atoms;
}

export const isSpace = (atom?: Atom) => atom?.text === " ";

/** Word processors tidy a web address, and rewrite the folders of a relative one to fit where the file is saved. */
function looseAddress(address: string): string {
  const isOnWeb = URL.canParse(address) && !address.startsWith("file:");
  return percentDecoded(
    isOnWeb ? new URL(address).href : address.replace(/^[^#?]*[/\\](?=[^/#?])/, "").replace(/\/(?=#|$)/, ""),
  );
}

export const formatKey = ({ kind, target }: Format) =>
  target === undefined ? kind : `${kind} ${looseAddress(target)}`;

const TEX_LOOKS =
  /\\(?:left|right|math[a-z]+|text[a-z]*|boldsymbol|operatorname|boxed|binom|q?quad|limits)(?![a-z])|\\(?:begin|end)\{(?:aligned|matrix|gathered)\}|\\[,;:! ]|[\s{}\\]/g;

/** LibreOffice respells every formula that it saves, and drops its fonts and spacing. */
function looseTex(tex: string): string {
  return tex
    .replace(/\\left\(\\begin\{aligned\}(.*?)\\\\(.*?)\\end\{aligned\}\\right\)/gs, "$1 $2")
    .replace(/\\bar(?![a-z])/g, "\\overline")
    .replace(/\\mid(?![a-z])/g, "|")
    .replace(TEX_LOOKS, "");
}

/** The same for two atoms that read the same, whatever their formatting. */
export function wordingKey({ text, detail }: Atom): string {
  return detail === undefined ? text : text + (text === MATHS ? looseTex(detail) : detail);
}

/** The same for two atoms that look the same. A space shows no formatting. */
export function atomKey(atom: Atom): string {
  return isSpace(atom) ? " " : [wordingKey(atom), ...new Set(atom.formats.map(formatKey).sort())].join("\0");
}

/** The same for two leaves that look the same, however their words are cut into atoms. */
export function meaningOf(atoms: Atom[]): string {
  let [meaning, last] = ["", ""];
  for (const atom of atoms.filter(({ text }) => text)) {
    const look = isSpace(atom) ? last : atomKey({ ...atom, text: "", detail: undefined });
    meaning += (look === last ? "" : `\u0001${look}\u0002`) + wordingKey(atom);
    last = look;
  }
  return meaning
    .replace(/ +/g, " ")
    .replace(/ ?(\n|\ufffcbar) ?/g, "$1")
    .trim();
}
