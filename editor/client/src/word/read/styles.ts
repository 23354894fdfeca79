// What a run's and a paragraph's properties amount to, with those of their styles.
import { CODE_FONT } from "../../text/from-html/formats";
import type { Formats, Layout } from "./model";
import { indentIn, type Numbering } from "./numbering";
import { attribute, child, childrenNamed, type Element, isOn, numberOf, valueIn } from "./xml";

const LONGEST_ANCESTRY = 20;
const SWITCHES: Record<string, "bold" | "italic" | "strike" | "hidden" | "highlight"> = {
  "w:b": "bold",
  "w:i": "italic",
  "w:strike": "strike",
  "w:dstrike": "strike",
  "w:vanish": "hidden",
  "w:highlight": "highlight",
};
const HEIGHTS: Record<string, Formats["height"]> = { superscript: "sup", subscript: "sub" };

// Word keeps its own styles' names in English in every language. Only their IDs are translated.
const CODE_STYLE = /verbatim|^source text$|^(?:inline |html )?code(?: char)?$|^html (?:typewriter|keyboard)$/;
const ROLES: Array<[RegExp, Layout["role"]]> = [
  [/^(?:source code|code(?: ?block)?|html preformatted|preformatted text)$/, "code"],
  [/^(?:(?:intense |block ?)?quot(?:e|ations?)|(?:footnote )?block text)$/, "quote"],
  [/^(?:toc|contents) \d$/, "contents"],
];

const nameOf = (style: Element) => (valueIn(style, "w:name") ?? "").toLowerCase();

function firstOf<Value>(sources: Element[], read: (source: Element) => Value | undefined): Value | undefined {
  return sources.map(read).find((value) => value !== undefined);
}

function withRunProperties(formats: Formats, { children }: Element): Formats {
  const result = { ...formats };
  for (const property of children) {
    const name = SWITCHES[property.name];
    const font = property.name === "w:rFonts" && attribute(property, "ascii");
    if (name) result[name] = isOn(property);
    else if (property.name === "w:vertAlign") result.height = HEIGHTS[attribute(property, "val") ?? ""];
    else if (font && result.code !== "style") result.code = CODE_FONT.test(font.toLowerCase()) && "font";
  }
  return result;
}

export class Styles {
  private readonly byId: Map<string | undefined, Element>;
  private readonly ancestries = new Map<string | undefined, Element[]>();
  private readonly characterFormats = new Map<string | undefined, Formats>();
  /** Of the paragraphs that have nothing but a style, as most do. */
  private readonly styleLayouts = new Map<string | undefined, Layout>();

  constructor(
    styles: Element,
    private readonly numbering: Numbering,
  ) {
    this.byId = new Map(childrenNamed(styles, "w:style").map((each) => [attribute(each, "styleId"), each]));
  }

  /** A paragraph style's own bold or italics are its look, not emphasis, so only a run's properties count. */
  formats(properties: Element): Formats {
    const id = valueIn(properties, "w:rStyle");
    const styled =
      this.characterFormats.get(id) ??
      this.ancestry(id).reduceRight<Formats>(
        (formats, style) => ({
          ...withRunProperties(formats, child(style, "w:rPr")),
          ...(CODE_STYLE.test(nameOf(style)) && { code: "style" }),
        }),
        {},
      );
    this.characterFormats.set(id, styled);
    return id && properties.children.length === 1 ? styled : withRunProperties(styled, properties);
  }

  layout(properties: Element): Layout {
    const id = valueIn(properties, "w:pStyle");
    if (properties.children.some(({ name }) => name !== "w:pStyle" && name !== "w:rPr"))
      return this.layoutOf(properties, id);
    const layout = this.styleLayouts.get(id) ?? this.layoutOf(properties, id);
    this.styleLayouts.set(id, layout);
    return layout;
  }

  private layoutOf(properties: Element, id?: string): Layout {
    const styles = this.ancestry(id);
    const names = styles.length ? styles.map(nameOf) : [id?.toLowerCase() ?? ""];
    const inherited = styles.map((style) => child(style, "w:pPr"));
    const sources = [properties, ...inherited];
    const list = this.listOf(sources, id);
    const styleIndent = firstOf(inherited, indentIn) ?? 0;
    const indent = indentIn(properties) ?? (list && this.numbering.level(list).indent) ?? styleIndent;
    const borders = sources.map((source) => child(source, "w:pBdr"));
    const font = firstOf(styles, (style) => attribute(child(child(style, "w:rPr"), "w:rFonts"), "ascii"));
    const side = firstOf(sources, (source) => valueIn(source, "w:jc"));
    return {
      role: names.flatMap((name) => ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? [])[0] ?? "text",
      style: names[0] ?? "",
      heading: headingLevel(names, sources),
      list,
      indent,
      styleIndent,
      hanging: numberOf(attribute(child(properties, "w:ind"), "hanging")) ?? 0,
      isSpaced: isOn(child(properties, "w:contextualSpacing")) === false,
      isTypewritten: CODE_FONT.test(font?.toLowerCase() ?? ""),
      keepsWithNext: isOn(child(properties, "w:keepNext")),
      isBoxed: borders.some((border) => isOn(child(border, "w:between"))),
      alignment: side === "center" ? side : side === "right" || side === "end" ? "right" : undefined,
      hasRule: borders.some((border) => isOn(child(border, "w:bottom")) && !isOn(child(border, "w:left"))),
      isDropCap: /drop|margin/.test(attribute(child(properties, "w:framePr"), "dropCap") ?? ""),
    };
  }

  private listOf(sources: Element[], style?: string): Layout["list"] {
    const numbers = sources.map((source) => child(source, "w:numPr"));
    const id = firstOf(numbers, (each) => valueIn(each, "w:numId"));
    if (!id || !this.numbering.has(id)) return undefined;
    const level =
      firstOf(numbers, (each) => numberOf(valueIn(each, "w:ilvl"))) ?? this.numbering.levelOfStyle(id, style);
    return { id, level: Math.max(0, Math.min(level, 8)) };
  }

  /** The style, then the one that it is based on, and so on. */
  private ancestry(id?: string): Element[] {
    const known = this.ancestries.get(id);
    if (known) return known;
    const styles: Element[] = [];
    for (let next = id; next && styles.length < LONGEST_ANCESTRY; ) {
      const style = this.byId.get(next);
      if (style) styles.push(style);
      next = style && valueIn(style, "w:basedOn");
    }
    this.ancestries.set(id, styles);
    return styles;
  }
}

/** `sources` are the paragraph's own properties and then its styles', which `names` name. */
function headingLevel(names: string[], sources: Element[]): number | undefined {
  const levels = [undefined, ...names].flatMap((name, index) => {
    const named = name === "title" ? 1 : numberOf(/^heading ?([1-9])$/.exec(name ?? "")?.[1]);
    const outline = sources[index] && numberOf(valueIn(sources[index], "w:outlineLvl"));
    return named ?? (outline === undefined ? [] : outline + 1);
  });
  // The tenth level is body text.
  return levels[0] && levels[0] > 0 && levels[0] < 10 ? Math.min(levels[0], 6) : undefined;
}
