// Reads what a paragraph holds.
import { DIAGRAM_TITLE } from "../marks";
import { chosenForm, readDrawing } from "./drawings";
import { Fields, linkTo } from "./fields";
import { type Findings, isTracking } from "./findings";
import {
  BOOKMARK_START,
  type Content,
  cleaned,
  type Loss,
  type Piece,
  PLAIN,
  type Tracking,
  UNTRACKED,
} from "./model";
import type { Relationships } from "./package";
import type { Styles } from "./styles";
import { isSymbolFont, symbolOf } from "./symbols";
import { texOf } from "./tex";
import { attribute, child, descendants, type Element, isOn, valueIn } from "./xml";

const COMMENT_PLACES: Record<string, string> = {
  "w:commentRangeStart": "comment start",
  "w:commentRangeEnd": "comment end",
  "w:commentReference": "comment reference",
};

/** What a piece takes from the elements around it. */
interface Around extends Omit<Piece, "kind"> {
  /** What is lost of its looks. */
  looks?: Loss[];
  symbolFont?: string;
}

export interface Source {
  styles: Styles;
  findings: Findings;
  relationships: Relationships;
}

/** What a wrapper such as a content control or a smart tag holds. */
export function inside(element: Element): Element[] {
  if (element.name === "mc:AlternateContent") return chosenForm(element);
  return element.name.endsWith("Pr") ? [] : element.children;
}

const text = (value: string): Content => ({ kind: "text", text: value });

function looksOf(properties: Element): Loss[] {
  const looks: Loss[] = isOn(child(properties, "w:u")) ? ["underline"] : [];
  return /^(?:auto|000000)$/.test(valueIn(properties, "w:color") ?? "auto") ? looks : [...looks, "colour"];
}

export class Runs {
  private readonly fields = new Fields();
  private readonly bookmarks = new Map<string | undefined, string>();
  /** Those of the paragraph in hand. Between paragraphs, the places that wait for the next. */
  private readonly pieces: Piece[] = [];
  private readonly textBoxes: Array<[Element, Tracking]> = [];
  private readonly notesByBookmark = new Map<string, string>();
  private lastBookmark?: string;
  private isTypewritten = false;

  constructor(private readonly source: Source) {}

  get hasPieces(): boolean {
    return this.pieces.length > 0;
  }

  ofParagraph(paragraph: Element, tracking: Tracking, isTypewritten: boolean) {
    this.isTypewritten = isTypewritten;
    this.addInside(paragraph, { formats: PLAIN, tracking });
    this.fields.endParagraph();
    return { pieces: this.pieces.splice(0), textBoxes: this.textBoxes.splice(0) };
  }

  add(element: Element, around: Around): void {
    const { name } = element;
    const { findings } = this.source;
    if (name === "w:r") this.addInside(element, this.withFormats(element, around));
    else if (!name.endsWith("Pr")) {
      const content = this.contentOf(element, around);
      if (content) this.put(content, around);
      else if (isTracking(element))
        this.addInside(element, { ...around, tracking: findings.tracking([element], around.tracking) });
      else if (name === "w:hyperlink") this.addHyperlink(element, around);
      else if (/^w:(?:fldSimple|fldChar|instrText|delInstrText)$/.test(name))
        this.addOfField(element, around);
      else if (/^w:(?:drawing|pict|object)$/.test(name)) this.addDrawing(element, around);
      else if (name.startsWith("m:oMath")) this.addEquations(element, around);
      else if (name === "w:ruby") this.addWithReading(element, around);
      else this.addInside(element, around);
    }
  }

  private addInside(element: Element, around: Around): void {
    for (const each of inside(element)) this.add(each, around);
  }

  /** For an element that is one piece. */
  private contentOf(element: Element, { symbolFont }: Around): Content | undefined {
    const { name } = element;
    switch (name) {
      case "w:t":
      case "w:delText":
        if (symbolFont)
          return this.symbols(
            symbolFont,
            [...element.text].map((sign) => sign.codePointAt(0) ?? 0),
          );
        return text(cleaned(element.text).replaceAll("\n", " "));
      case "w:tab":
      case "w:ptab":
        return text("\t");
      case "w:noBreakHyphen":
        return text("\u2011");
      case "w:br":
      case "w:cr":
        return /page|column/.test(attribute(element, "type") ?? "") ? text(" ") : { kind: "break" };
      case "w:sym":
        return this.symbols(attribute(element, "font") ?? "", [
          Number.parseInt(attribute(element, "char") ?? "", 16),
        ]);
      case "w:footnoteReference":
      case "w:endnoteReference":
        return { kind: "note", id: `${name.replace("Reference", "")} ${attribute(element, "id")}` };
      case "w:bookmarkStart":
        this.lastBookmark = attribute(element, "name");
        this.bookmarks.set(attribute(element, "id"), attribute(element, "name") ?? "");
        return { kind: "place", name: BOOKMARK_START + attribute(element, "name") };
      case "w:bookmarkEnd":
        return { kind: "place", name: `bookmark end ${this.bookmarks.get(attribute(element, "id"))}` };
      default:
        if (!Object.hasOwn(COMMENT_PLACES, name)) return undefined;
        return { kind: "place", name: `${COMMENT_PLACES[name]} ${attribute(element, "id")}` };
    }
  }

  private withFormats(run: Element, around: Around): Around {
    const { styles, findings } = this.source;
    const properties = child(run, "w:rPr");
    if (!properties.children.length && !this.isTypewritten) return around;
    const read = (element: Element) => {
      const formats = styles.formats(element);
      return this.isTypewritten && formats.code === undefined
        ? { ...formats, code: "font" as const }
        : formats;
    };
    const font = attribute(child(properties, "w:rFonts"), "ascii");
    return {
      tracking: around.tracking,
      link: around.link,
      formats: read(properties),
      former: findings.former(properties, read),
      looks: looksOf(properties),
      symbolFont: font && isSymbolFont(font) ? font : undefined,
    };
  }

  private symbols(font: string, codes: number[]): Content {
    const signs = codes.map((code) => symbolOf(font, code));
    if (signs.includes(undefined)) this.source.findings.lose("symbols");
    return text(cleaned(signs.map((sign) => sign ?? "\ufffd").join("")));
  }

  private addHyperlink(element: Element, around: Around): void {
    const address = this.source.relationships.get(attribute(element, "r:id") ?? "")?.target;
    const link = linkTo(address, attribute(element, "anchor"), attribute(element, "tooltip"));
    this.addInside(element, { ...around, link });
  }

  private addOfField(element: Element, around: Around): void {
    const { fields } = this;
    if (element.name === "w:fldSimple") {
      fields.begin();
      fields.instruct(attribute(element, "instr") ?? "");
      this.startResult(around);
      this.addInside(element, around);
      fields.end();
    } else if (element.name === "w:fldChar") {
      const type = attribute(element, "fldCharType");
      const box = child(child(element, "w:ffData"), "w:checkBox");
      const isTicked = isOn(child(box, "w:checked")) ?? isOn(child(box, "w:default"));
      if (box.name) this.put(text(isTicked ? "☒" : "☐"), around);
      if (type === "separate") this.startResult(around);
      else if (type === "begin" || type === "end") fields[type]();
    } else fields.instruct(element.text);
  }

  /** A note is cited again by a field that names a bookmark around its first citation. */
  private startResult(around: Around): void {
    const [kind, bookmark = ""] = this.fields.separate();
    if (kind === "TOC") this.source.findings.lose("pageNumbers");
    const id = kind === "NOTEREF" && this.notesByBookmark.get(bookmark);
    if (!id) return;
    this.put({ kind: "note", id }, around);
    this.fields.hide();
  }

  private addDrawing(element: Element, around: Around): void {
    const { findings, relationships } = this.source;
    const { contents, textBoxes, address, loss } = readDrawing(element, relationships);
    if (loss) findings.lose(loss);
    for (const content of contents) {
      if (content.kind === "picture" && !content.isExternal && content.title !== DIAGRAM_TITLE)
        findings.pictures.add(content.source);
      this.put(content, { ...around, link: linkTo(address) ?? around.link });
    }
    for (const box of textBoxes) {
      findings.lose("textBoxes");
      this.textBoxes.push([box, around.tracking]);
    }
  }

  private addEquations(element: Element, around: Around): void {
    const isDisplayed = element.name === "m:oMathPara";
    for (const each of isDisplayed ? descendants(element, (name) => name === "m:oMath") : [element])
      this.put({ kind: "formula", tex: texOf(each, this.source.findings), isDisplayed }, around);
  }

  /** Japanese and Chinese set a word's reading above it. */
  private addWithReading(ruby: Element, around: Around): void {
    this.add(child(ruby, "w:rubyBase"), around);
    this.put(text("("), around);
    this.add(child(ruby, "w:rt"), around);
    this.put(text(")"), around);
  }

  private put(content: Content, { formats, former, tracking, link = this.fields.link, looks }: Around): void {
    const { findings } = this.source;
    const words = content.kind === "text" ? content.text : "";
    if (content.kind !== "place" && !this.fields.isShowing) return;
    const description =
      content.kind === "picture" ? content.description + content.title + content.source : "";
    findings.count(words.length, formats.code === "font");
    if (link || description)
      findings.countMarkup(description.length + (link?.address.length ?? 0) + (link?.title?.length ?? 0));
    if (content.kind === "note" && this.lastBookmark) this.notesByBookmark.set(this.lastBookmark, content.id);
    if (content.kind !== "place") this.lastBookmark = undefined;
    // Links are underlined and coloured by custom, and code by its syntax.
    if (looks && !link && !formats.code && words.trim()) for (const loss of looks) findings.lose(loss);
    // A comment on deleted words stays where they were.
    this.pieces.push(
      Object.assign(content, {
        formats,
        former,
        link,
        tracking: content.kind === "place" ? UNTRACKED : tracking,
      }),
    );
  }
}
