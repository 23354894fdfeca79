// What a drawing holds: pictures, boxes of text, or something that Markdown can't show.
import { type Content, cleaned, type Loss } from "./model";
import type { Relationships } from "./package";
import { attribute, descendant, descendants, type Element } from "./xml";

export interface Drawing {
  contents: Content[];
  textBoxes: Element[];
  address?: string;
  loss?: Loss;
}

const LOSSES: Array<[RegExp, Loss]> = [
  [/chart(?:ex)?$/, "charts"],
  [/diagram$/, "smartArt"],
];

/** In thousandths of a percent. Less than this comes from rounding. */
const LEAST_CROP = 1000;

const oneLine = (text = "") => cleaned(text).replace(/\s+/g, " ").trim();

/** Of the ways in which a file says one thing, the first. */
export const chosenForm = ({ children }: Element) => children[0]?.children ?? [];

function partsOf(elements: Element[]): Element[] {
  return elements.flatMap((each) => {
    if (each.name === "w:txbxContent") return each;
    return [each, ...partsOf(each.name === "mc:AlternateContent" ? chosenForm(each) : each.children)];
  });
}

export function readDrawing(drawing: Element, relationships: Relationships): Drawing {
  const parts = partsOf(drawing.children);
  const named = (name: string) => parts.filter((each) => each.name === name);
  const about = named("wp:docPr")[0] ?? named("v:shape")[0] ?? drawing;
  const description = cleaned(attribute(about, "descr") ?? attribute(about, "alt") ?? "").trim();
  const title = oneLine(attribute(about, "title"));
  const pictures = [...named("a:blip"), ...named("v:imagedata")].map((picture): Content => {
    // An SVG comes with a PNG for older programs.
    const [vector] = descendants(picture, (name) => name.endsWith(":svgBlip"));
    const id = ["r:embed", "r:link", "r:id"].map((name) => attribute(vector ?? picture, name)).find(Boolean);
    const { target = "", isExternal = false } = relationships.get(id ?? "") ?? {};
    return { kind: "picture", source: target, isExternal, description, title };
  });
  const rules = named("v:rect").filter((each) => attribute(each, "o:hr"));
  const wordArt = named("v:textpath").flatMap((each) => attribute(each, "string") || []);
  const contents: Content[] = [
    ...pictures.filter((each) => each.kind === "picture" && each.source),
    ...rules.map(() => ({ kind: "rule" as const })),
    ...wordArt.map((text) => ({ kind: "text" as const, text: oneLine(text) })),
  ];
  const textBoxes = named("w:txbxContent");
  const kind = attribute(named("a:graphicData")[0] ?? drawing, "uri") ?? "";
  const isEmpty = !contents.length && !textBoxes.length;
  const isCropped = named("a:srcRect").some(({ attributes }) =>
    Object.values(attributes).some((share) => Number(share) >= LEAST_CROP),
  );
  const loss = named("o:OLEObject").length
    ? "objects"
    : (LOSSES.find(([pattern]) => pattern.test(kind))?.[1] ??
      (isEmpty ? "shapes" : isCropped ? "cropping" : undefined));
  const address = relationships.get(attribute(descendant(about, "a:hlinkClick"), "r:id") ?? "")?.target;
  return { contents, textBoxes, address, loss };
}
