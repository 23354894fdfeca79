// What each element becomes in Word.
import { countEquations } from "../../preview/markdown/equations";
import { SCHEME_FRAGMENT } from "../../preview/pictures";
import { CONTAINERS, type Element, isElement, type Node, wordsOf } from "./elements";
import { Flow, type Setting } from "./flow";
import {
  type Block,
  DEEPEST_LEVEL,
  type Format,
  LIST_INDENT,
  type List,
  type Note,
  PLAIN,
  QUOTE_INDENT,
} from "./model";
import { HANGING } from "./numbering";
import { rowsOf } from "./rows";
import { calloutStyle } from "./styles";

function byTag<Value>(...entries: Array<[tags: string, Value]>): Map<string, Value> {
  return new Map(entries.flatMap(([tags, value]) => tags.split(" ").map((tag) => [tag, value] as const)));
}

const FORMATS = byTag<Format>(
  ["b strong", { bold: true }],
  ["i em cite dfn var", { italic: true }],
  ["s del strike", { strike: true }],
  ["u ins", { underline: true }],
  ["mark", { highlight: true }],
  ["code kbd samp tt", { code: true }],
  ["sup", { script: "superscript" }],
  ["sub", { script: "subscript" }],
);
const STYLES = byTag(
  ...[1, 2, 3, 4, 5, 6].map((level): [string, string] => [`h${level}`, `Heading${level}`]),
  ["caption figcaption", "Caption"],
  ["dt summary", "DefinitionTerm"],
);
const AROUND = byTag(["q", "“”"], ["rt", "()"]);
const UNSEEN = new Set("#note audio head iframe noscript rp script style template title video".split(" "));
const NUMBERS = byTag(["a", "lowerLetter"], ["A", "upperLetter"], ["i", "lowerRoman"], ["I", "upperRoman"]);
const ALIGNMENTS = byTag(["left", "left"], ["center", "center"], ["right", "right"], ["justify", "both"]);
/** Deeper text would have no room. */
const WIDEST_INDENT = LIST_INDENT * (DEEPEST_LEVEL + 1);

export const BODY: Setting = { style: "BodyText", indent: 0, format: PLAIN, depth: 0 };

export function blocksOf(root: Element): Block[] {
  return new Converter(root).blocks(root.children, BODY);
}

function notesIn(node: Node): Element[] {
  if (!isElement(node)) return [];
  const inner = node.children.flatMap(notesIn);
  return node.tag === "#note" ? [node, ...inner] : inner;
}

const indented = ({ indent }: Setting, by: number) => Math.min(indent + by, WIDEST_INDENT);

function isTask({ attributes }: Element): boolean {
  return attributes.class === "task";
}

class Converter {
  private flow = new Flow();
  private readonly definitions: Map<string | undefined, Element>;
  private readonly notes = new Map<Element, Note>();
  private equations = 0;

  constructor(root: Element) {
    // Of two notes with one label, the first counts.
    this.definitions = new Map(
      notesIn(root)
        .toReversed()
        .map((note) => [note.attributes.key, note]),
    );
  }

  blocks(nodes: Node[], setting: Setting): Block[] {
    const [outer, inner] = [this.flow, new Flow()];
    this.flow = inner;
    this.all(nodes, setting);
    this.flow = outer;
    return inner.finish();
  }

  private all(nodes: Node[], setting: Setting): void {
    for (const node of nodes)
      if (!isElement(node)) this.flow.text(node.text, setting, node.at);
      else if (!UNSEEN.has(node.tag)) this.element(node, setting);
  }

  private element(element: Element, outer: Setting): void {
    const { tag, attributes, children, at } = element;
    const isBlock = tag === "p" || tag === "pre" || tag === "hr" || CONTAINERS.has(tag) || STYLES.has(tag);
    if (isBlock) this.flow.endParagraph();
    const id = attributes.id ?? attributes.name;
    if (id) this.flow.anchor(id);
    const setting = isBlock ? blockSetting(element, outer) : inlineSetting(element, outer);
    const [before, after] = AROUND.get(tag) ?? "";
    if (before) this.flow.text(before, setting, at);
    if (tag === "ul" || tag === "ol") this.list(element, setting);
    else if (tag === "table") this.table(element, setting);
    else if (tag === "pre") this.code(element, setting);
    else if (tag === "hr") this.flow.paragraph({ ...setting, style: "Rule" }, at);
    else if (tag === "br") this.flow.add({ kind: "break" }, setting, at);
    else if (tag === "img" || tag === "#diagram") this.picture(element, setting);
    else if (tag === "#maths") this.maths(element, setting);
    else if (tag === "#citation") this.citation(element, setting);
    else if (tag === "span" && /^(done|to-do)$/.test(attributes.class ?? "") && !children.length) {
      this.flow.add({ kind: "task", isDone: attributes.class === "done" }, setting, at);
      this.flow.text(" ", setting, at);
    } else this.all(children, setting);
    if (after) this.flow.text(after, setting, at);
    if (isBlock) this.flow.endParagraph();
  }

  private list({ tag, attributes, children }: Element, outer: Setting): void {
    const start = Number.parseInt(attributes.start ?? "", 10);
    const list: List = {
      marks: tag === "ul" ? "bullet" : (NUMBERS.get(attributes.type ?? "") ?? "decimal"),
      start: start >= 0 && start < 1e9 ? start : 1,
      level: Math.min(outer.depth, DEEPEST_LEVEL),
    };
    const style = outer.style === BODY.style ? "ListParagraph" : outer.style;
    // The bar of a quote runs where the marks start.
    const isInQuote = !outer.depth && outer.indent > 0;
    const setting = {
      ...outer,
      style,
      depth: outer.depth + 1,
      indent: indented(outer, isInQuote ? HANGING : LIST_INDENT),
      isTight: true,
    };
    for (const child of children) {
      const isItem = isElement(child) && child.tag === "li";
      const marks = isItem && tag === "ul" && isTask(child) ? { ...list, marks: "task" } : list;
      if (isItem) this.flow.startItem(marks, setting, child.at);
      this.all([child], setting);
      if (isItem) this.flow.endItem();
    }
  }

  private table(element: Element, setting: Setting): void {
    const inCell = { ...setting, style: "TableText", indent: 0, depth: 0, align: undefined };
    const { rows, others } = rowsOf(element, (cell) => this.blocks([cell], inCell));
    this.all(others, setting);
    if (rows.length)
      this.flow.addTable({ kind: "table", rows, indent: setting.indent, direction: setting.direction });
  }

  private code({ attributes, children, at }: Element, outer: Setting): void {
    const format: Format = { ...outer.format, code: true };
    const setting = {
      ...outer,
      style: "SourceCode",
      direction: "ltr",
      align: undefined,
      isPreformatted: true,
      isTight: false,
      format,
    };
    const { inlines } = Object.assign(this.flow.paragraph(setting, at), { language: attributes.language });
    this.all(children, setting);
    const last = inlines.at(-1);
    if (last?.kind === "text") last.text = last.text.replace(/\n$/, "");
    if (last?.kind === "text" && !last.text) inlines.pop();
  }

  private picture({ tag, attributes, at }: Element, setting: Setting): void {
    const {
      src = "",
      source = "",
      alt = "",
      title = "",
      width = "",
      height = "",
      "data-wiki": wiki,
    } = attributes;
    const about = { kind: "picture", alt, title, width, height } as const;
    if (tag === "#diagram") {
      this.flow.endParagraph();
      this.flow.add({ ...about, source: { kind: "diagram", source } }, { ...setting, align: "center" }, at);
      this.flow.endParagraph();
    } else if (SCHEME_FRAGMENT.exec(src)?.[1] !== "dark") {
      const target = { address: wiki ?? src, isWiki: wiki !== undefined };
      this.flow.add({ ...about, source: { kind: "picture", ...target } }, setting, at);
    }
  }

  private maths({ attributes: { source = "", variant = "" }, at }: Element, setting: Setting): void {
    const [isDisplayed, count] = [variant === "display", countEquations({ kind: "maths", source, variant })];
    const firstNumber = count ? this.equations + 1 : 0;
    this.equations += count;
    if (isDisplayed) this.flow.endParagraph();
    this.flow.add({ kind: "maths", tex: source.trim(), isDisplayed, firstNumber }, setting, at);
    if (isDisplayed) this.flow.endParagraph();
  }

  private citation({ attributes: { key, label }, at }: Element, setting: Setting): void {
    const definition = this.definitions.get(key);
    const known = definition && this.notes.get(definition);
    if (known) this.flow.add({ kind: "note-again", note: known }, setting, at);
    else if (!definition) this.flow.text(`[^${label}]`, setting, at);
    // Word has no footnotes within footnotes.
    else if (setting.isInNote) this.flow.text(` (${wordsOf(definition).trim()})`, setting, at);
    else {
      const note: Note = { blocks: [] };
      this.notes.set(definition, note);
      this.flow.add({ kind: "note", note }, setting, at);
      note.blocks = this.blocks(definition.children, { ...BODY, style: "FootnoteText", isInNote: true });
    }
  }
}

function inlineSetting({ tag, attributes }: Element, outer: Setting): Setting {
  const { href, title = "", "data-wiki": wiki } = attributes;
  const link = tag === "a" && href ? { address: wiki ?? href, isWiki: wiki !== undefined, title } : null;
  const format = link ? { link } : FORMATS.get(tag);
  return format ? { ...outer, format: { ...outer.format, ...format } } : outer;
}

function blockSetting({ tag, attributes }: Element, outer: Setting): Setting {
  const setting = { ...outer, style: STYLES.get(tag) ?? outer.style };
  const align = ALIGNMENTS.get(tag === "center" ? tag : (attributes.align?.toLowerCase() ?? ""));
  if (align && tag !== "table") setting.align = align;
  if (attributes.dir === "rtl" || attributes.dir === "ltr") setting.direction = attributes.dir;
  if (tag === "p") setting.isTight = "#tight" in attributes;
  if (tag === "p" && attributes.class === "alert-title")
    Object.assign(setting, { isTitle: true, format: { ...outer.format, bold: true } });
  if (tag === "blockquote") setting.style = calloutStyle(attributes.class) ?? "Quote";
  if (tag === "blockquote" || tag === "dd") setting.indent = indented(outer, QUOTE_INDENT);
  return setting;
}
