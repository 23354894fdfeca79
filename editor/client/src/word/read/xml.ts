// XML as a light tree, with the usual prefixes whatever the file calls its namespaces.
import { decodeXML } from "entities/decode";
import { Parser } from "saxen";
import { damaged, LIMITS, Refusal, tooLong } from "./refusals";

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

const IN_BOTH_STANDARDS = {
  w: ["wordprocessingml", "main"],
  r: ["officeDocument", "relationships"],
  m: ["officeDocument", "math"],
  a: ["drawingml", "main"],
  wp: ["drawingml", "wordprocessingDrawing"],
};
const PREFIXES: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(IN_BOTH_STANDARDS).flatMap(([prefix, [area, name]]) => [
      [`http://schemas.openxmlformats.org/${area}/2006/${name}`, prefix],
      [`http://purl.oclc.org/ooxml/${area}/${name}`, prefix],
    ]),
  ),
  "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc",
  "http://schemas.microsoft.com/office/word/2010/wordml": "w14",
  "http://schemas.microsoft.com/office/word/2012/wordml": "w15",
  "urn:schemas-microsoft-com:vml": "v",
  "urn:schemas-microsoft-com:office:office": "o",
};

/** These make up most of a file. */
const NEEDS_NO_ATTRIBUTES = new Set(["w:r", "w:t", "w:rPr", "w:pPr"]);

/** Stands for an element that is missing, so that a path through it needs no checks. */
export const NOTHING: Element = { name: "", attributes: {}, children: [], text: "" };

export function child({ children }: Element, name: string): Element {
  for (const each of children) if (each.name === name) return each;
  return NOTHING;
}

export const has = (parent: Element, name: string) => child(parent, name) !== NOTHING;

export const childrenNamed = (parent: Element, name: string) =>
  parent.children.filter((each) => each.name === name);

/** It does not look inside those that it finds. */
export function descendants(parent: Element, isWanted: (name: string) => boolean): Element[] {
  return parent.children.flatMap((each) => (isWanted(each.name) ? each : descendants(each, isWanted)));
}

export const descendant = (parent: Element, name: string) =>
  descendants(parent, (each) => each === name)[0] ?? NOTHING;

/** A name without a prefix may have the element's own. */
export function attribute({ name: tag, attributes }: Element, name: string): string | undefined {
  if (!tag) return undefined;
  const value = attributes[name] ?? attributes[tag.slice(0, tag.indexOf(":") + 1) + name];
  return value?.includes("&") ? decodeXML(value) : value;
}

export const valueIn = (parent: Element, name: string) => attribute(child(parent, name), "val");

export const numberOf = (value?: string) => (value && Number.isFinite(+value) ? +value : undefined);

/** Undefined if the switch is not there at all. */
export function isOn(element: Element): boolean | undefined {
  return element === NOTHING ? undefined : !/^(?:0|false|off|none)$/.test(attribute(element, "val") ?? "");
}

/** Reads XML piece by piece. The children of a document's body go to `take` and are not kept. */
export class XmlReader {
  private readonly top: Element = { ...NOTHING, children: [] };
  private readonly open = [this.top];
  private readonly parser = new Parser().ns(PREFIXES);
  private held = 0;
  private heldOutsideBody = 0;
  private sinceLastTag = 0;

  constructor(
    part: string,
    private readonly take?: (block: Element) => void,
  ) {
    this.parser
      .on("openTag", (name, attributes) =>
        this.enter(name, NEEDS_NO_ATTRIBUTES.has(name) ? NOTHING.attributes : attributes()),
      )
      .on("closeTag", () => this.leave())
      .on("text", (text) => this.addText(text.includes("&") ? decodeXML(text) : text))
      .on("cdata", (text) => this.addText(text))
      .on("attention", () => {
        throw damaged(`“${part}” declares a document type, which Word never does`);
      })
      .on("error", ({ message }) => {
        throw damaged(`“${part}” is not well-formed (${message.slice(0, 80)})`);
      });
  }

  write(xml: string): void {
    this.sinceLastTag += xml.length;
    if (this.sinceLastTag > LIMITS.tagLength) throw tooLong();
    this.parser.write(xml);
  }

  end(): Element {
    this.parser.end();
    return this.top.children[0] ?? NOTHING;
  }

  private enter(name: string, attributes: Record<string, string>): void {
    if (this.open.length > LIMITS.depth) throw new Refusal(`Its parts nest over ${LIMITS.depth} deep.`);
    if (++this.held > LIMITS.heldElements)
      throw new Refusal(
        "One of its tables, paragraphs or lists of notes is too large. Split it in Word first.",
      );
    if (name === "w:body") this.heldOutsideBody = this.held;
    this.sinceLastTag = 0;
    this.open.push({ name, attributes, children: [], text: "" });
  }

  private leave(): void {
    const element = this.open.pop() as Element;
    const parent = this.open.at(-1) as Element;
    if (parent.name === "w:body" && this.take) {
      this.held = this.heldOutsideBody;
      this.take(element);
    } else parent.children.push(element);
  }

  private addText(text: string): void {
    const element = this.open.at(-1) as Element;
    if (element.name !== "w:body") element.text += text;
  }
}
