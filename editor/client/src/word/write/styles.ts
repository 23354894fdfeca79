// Word's built-in styles have its own IDs and names, so that its galleries, outline and tables of contents know them.
// Those for code and definitions have pandoc's.
import { LIST_INDENT, QUOTE_INDENT } from "./model";
import { around, element, property, xmlFile } from "./xml";

/** The colours of each kind's bar and background. */
const CALLOUTS = {
  Note: ["2F6FB5", "EEF4FB"],
  Tip: ["2E7D46", "EEF7F0"],
  Important: ["7450B8", "F4F0FB"],
  Warning: ["A86A00", "FDF6E7"],
  Caution: ["C0392B", "FCEFEE"],
  Tab: ["8C8C8C", "F6F6F6"],
};
const HEADING_SIZES = [36, 30, 26, 23, 22, 22];
const HEADING_COLOUR = property("color", "1F3864");
const GREY = "BFBFBF";
const BOLD = "<w:b/><w:bCs/>";
const ITALIC = "<w:i/><w:iCs/>";
const EAST_ASIAN_FONTS: Record<string, string> = {
  ja: "Yu Gothic",
  ko: "Malgun Gothic",
  zh: "Microsoft YaHei",
};

export function calloutStyle(className = ""): string | undefined {
  const kind = Object.keys(CALLOUTS).find((each) => className === `alert-${each.toLowerCase()}`);
  return kind && `Callout${kind}`;
}

/** The indent that a paragraph has from its style. */
export function indentOfStyle(style: string): number {
  if (style === "ListParagraph") return LIST_INDENT;
  return style === "Quote" || style.startsWith("Callout") ? QUOTE_INDENT : 0;
}

const size = (halfPoints: number) => property("sz", halfPoints) + property("szCs", halfPoints);
const spacing = (before: number, after: number, line?: number) =>
  element("w:spacing", {
    "w:before": before,
    "w:after": after,
    "w:line": line,
    "w:lineRule": line && "auto",
  });
const border = (side: string, colour: string, width: number, space: number) =>
  element(`w:${side}`, { "w:val": "single", "w:sz": width, "w:space": space, "w:color": colour });
const shading = (fill: string) => element("w:shd", { "w:val": "clear", "w:color": "auto", "w:fill": fill });
const indent = (left: number) => element("w:ind", { "w:left": left });
const fonts = (name: string, eastAsia?: string) =>
  element("w:rFonts", { "w:ascii": name, "w:hAnsi": name, "w:eastAsia": eastAsia, "w:cs": name });

const QUOTE_BAR = border("left", GREY, 18, 8);
const calloutBar = (colour: string) => border("left", colour, 24, 8);

/** Borders keep their side whichever way a paragraph reads, so one that reads from the right needs its own. */
export function barOnTheRight(style: string): string {
  const [colour] = Object.entries(CALLOUTS).find(([kind]) => style === `Callout${kind}`)?.[1] ?? [];
  const bar = colour ? calloutBar(colour) : style === "Quote" && QUOTE_BAR;
  return bar ? around("w:pBdr", property("left", "nil") + bar.replace("w:left", "w:right")) : "";
}

interface Style {
  name: string;
  basedOn?: string;
  next?: string;
  isCustom?: boolean;
  isDefault?: boolean;
  paragraph?: string;
  run?: string;
  table?: string;
}

const PARAGRAPH_STYLES: Record<string, Style> = {
  // Without a font here, LibreOffice sets a table's code in the default one.
  Normal: { name: "Normal", isDefault: true, run: fonts("Calibri") },
  BodyText: { name: "Body Text" },
  Title: {
    name: "Title",
    next: "BodyText",
    paragraph: `<w:keepNext/>${spacing(0, 280, 240)}`,
    run: HEADING_COLOUR + size(56),
  },
  ...Object.fromEntries(
    HEADING_SIZES.map((halfPoints, level) => [
      `Heading${level + 1}`,
      {
        name: `heading ${level + 1}`,
        next: "BodyText",
        paragraph: `<w:keepNext/><w:keepLines/>${spacing(Math.max(400 - 80 * level, 200), 100, 240)}${property("outlineLvl", level)}`,
        run: (level < 5 ? BOLD : ITALIC) + HEADING_COLOUR + size(halfPoints),
      },
    ]),
  ),
  ListParagraph: { name: "List Paragraph", paragraph: `${indent(LIST_INDENT)}<w:contextualSpacing/>` },
  Quote: {
    name: "Quote",
    next: "BodyText",
    paragraph: around("w:pBdr", QUOTE_BAR) + indent(QUOTE_INDENT),
    run: property("color", "404040"),
  },
  ...Object.fromEntries(
    Object.entries(CALLOUTS).map(([kind, [bar = "", fill = ""]]) => [
      `Callout${kind}`,
      {
        name: `Callout ${kind}`,
        basedOn: "Quote",
        isCustom: true,
        paragraph:
          around("w:pBdr", border("top", fill, 4, 4) + calloutBar(bar) + border("bottom", fill, 4, 4)) +
          shading(fill),
      },
    ]),
  ),
  SourceCode: {
    name: "Source Code",
    isCustom: true,
    paragraph:
      around(
        "w:pBdr",
        ["top", "left", "bottom", "right", "between"].map((side) => border(side, "E0E0E0", 4, 4)).join(""),
      ) +
      shading("F6F6F6") +
      spacing(120, 200, 240),
    run: `${fonts("Consolas")}<w:noProof/>${size(19)}`,
  },
  Rule: {
    name: "Horizontal Rule",
    isCustom: true,
    next: "BodyText",
    paragraph: around("w:pBdr", border("bottom", GREY, 6, 1)) + spacing(0, 240, 120),
  },
  DefinitionTerm: {
    name: "Definition Term",
    isCustom: true,
    next: "BodyText",
    paragraph: `<w:keepNext/>${spacing(0, 60)}`,
    run: BOLD,
  },
  TableText: { name: "Table Text", isCustom: true, paragraph: spacing(50, 50, 240) },
  Caption: { name: "caption", next: "BodyText", run: ITALIC + property("color", "44546A") + size(19) },
  FootnoteText: { name: "footnote text", paragraph: spacing(0, 60, 240), run: size(19) },
  CommentText: { name: "annotation text", paragraph: spacing(0, 60, 240), run: size(20) },
  Footer: {
    name: "footer",
    paragraph: spacing(0, 0, 240) + property("jc", "center"),
    run: property("color", "595959") + size(19),
  },
};

const CHARACTER_STYLES: Record<string, Style> = {
  DefaultParagraphFont: { name: "Default Paragraph Font", isDefault: true },
  Hyperlink: { name: "Hyperlink", run: property("color", "0563C1") + property("u", "single") },
  VerbatimChar: { name: "Verbatim Char", isCustom: true, run: `${fonts("Consolas")}<w:noProof/>` },
  FootnoteReference: { name: "footnote reference", run: property("vertAlign", "superscript") },
  CommentReference: { name: "annotation reference", run: size(16) },
  PlaceholderText: { name: "Placeholder Text", run: property("color", "666666") },
};

export const CELL_MARGIN = 108;
const margin = (side: string) => element(`w:${side}`, { "w:w": CELL_MARGIN, "w:type": "dxa" });
const GRID = ["top", "left", "bottom", "right", "insideH", "insideV"].map((side) => border(side, GREY, 4, 0));

const TABLE_STYLES: Record<string, Style> = {
  TableNormal: {
    name: "Normal Table",
    isDefault: true,
    table: around("w:tblPr", around("w:tblCellMar", margin("left") + margin("right"))),
  },
  Table: {
    name: "Table",
    isCustom: true,
    table:
      around(
        "w:tblPr",
        around("w:tblBorders", GRID.join("")) + around("w:tblCellMar", margin("left") + margin("right")),
      ) +
      element(
        "w:tblStylePr",
        { "w:type": "firstRow" },
        around("w:rPr", BOLD) + around("w:tcPr", shading("E9EEF6")),
      ),
  },
};

function stylesOf(type: string, styles: Record<string, Style>): string {
  const [base] = Object.keys(styles);
  const each = ([id, style]: [string, Style]) =>
    element(
      "w:style",
      {
        "w:type": type,
        "w:default": style.isDefault ? 1 : undefined,
        "w:customStyle": style.isCustom ? 1 : undefined,
        "w:styleId": id,
      },
      property("name", style.name) +
        property("basedOn", style.isDefault ? undefined : (style.basedOn ?? base)) +
        property("next", style.next) +
        (type === "paragraph" && !/^(Foot|Comment)/.test(id) ? "<w:qFormat/>" : "") +
        around("w:pPr", style.paragraph ?? "") +
        around("w:rPr", style.run ?? "") +
        (style.table ?? ""),
    );
  return Object.entries(styles).map(each).join("");
}

/** Word keeps a language for each of three kinds of script. */
export interface Languages {
  latin?: string;
  eastAsian?: string;
  rightToLeft?: string;
}

export function stylesFile({ latin, eastAsian, rightToLeft }: Languages): string {
  const run =
    fonts("Calibri", EAST_ASIAN_FONTS[eastAsian?.slice(0, 2) ?? ""]) +
    size(22) +
    element("w:lang", { "w:val": latin, "w:eastAsia": eastAsian, "w:bidi": rightToLeft });
  const defaults =
    around("w:rPrDefault", around("w:rPr", run)) +
    around("w:pPrDefault", around("w:pPr", spacing(0, 160, 264)));
  return xmlFile(
    "w:styles",
    around("w:docDefaults", defaults) +
      stylesOf("paragraph", PARAGRAPH_STYLES) +
      stylesOf("character", CHARACTER_STYLES) +
      stylesOf("table", TABLE_STYLES),
  );
}

const font = (name: string, family: string, pitch: string) =>
  element("w:font", { "w:name": name }, property("family", family) + property("pitch", pitch));

/** Says what to use on a computer that lacks them. */
export const FONTS_FILE = xmlFile(
  "w:fonts",
  font("Calibri", "swiss", "variable") + font("Consolas", "modern", "fixed"),
);
