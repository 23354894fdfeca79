const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\n": "&#10;",
  "\t": "&#9;",
};
/** Word refuses a file with a control character or half of a surrogate pair. */
const SPECIAL = /[&<>"\p{Cc}\p{Cs}\ufffe\uffff]/gu;

export function escaped(text: string): string {
  return text.replace(SPECIAL, (character) => ENTITIES[character] ?? "");
}

type Attributes = Record<string, string | number | undefined>;

/** `content` is XML. Attributes that are undefined are left out. */
export function element(name: string, attributes: Attributes = {}, content = ""): string {
  let start = name;
  for (const [key, value] of Object.entries(attributes))
    if (value !== undefined) start += ` ${key}="${escaped(String(value))}"`;
  return content ? `<${start}>${content}</${name}>` : `<${start}/>`;
}

/** One of Word's properties, or nothing if it has no value. */
export function property(name: string, value: string | number | undefined): string {
  return value === undefined ? "" : element(`w:${name}`, { "w:val": value });
}

/** Nothing if there is no content. */
export const around = (name: string, content: string) => content && `<${name}>${content}</${name}>`;

export const SCHEMAS = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;

const WORD_NAMESPACES = {
  "xmlns:w": `${SCHEMAS}/wordprocessingml/2006/main`,
  "xmlns:r": RELATIONSHIPS,
  "xmlns:m": `${SCHEMAS}/officeDocument/2006/math`,
  "xmlns:wp": `${SCHEMAS}/drawingml/2006/wordprocessingDrawing`,
  "xmlns:a": `${SCHEMAS}/drawingml/2006/main`,
  "xmlns:pic": `${SCHEMAS}/drawingml/2006/picture`,
  "xmlns:mc": `${SCHEMAS}/markup-compatibility/2006`,
  "xmlns:w14": "http://schemas.microsoft.com/office/word/2010/wordml",
  "xmlns:w15": "http://schemas.microsoft.com/office/word/2012/wordml",
  "mc:Ignorable": "w14 w15",
};

export function xmlFile(root: string, content: string, namespaces: Attributes = WORD_NAMESPACES): string {
  return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${element(root, namespaces, content)}`;
}

/** What one part of the file points to. */
export class Relationships {
  private readonly known = new Map<string, { id: string; xml: string }>();

  /** `type` is a whole address, or the last word of a standard one. */
  idOf(type: string, target: string): string {
    const key = `${type} ${target}`;
    const id = this.known.get(key)?.id ?? `rId${this.known.size + 1}`;
    const xml = element("Relationship", {
      Id: id,
      Type: type.includes("/") ? type : `${RELATIONSHIPS}/${type}`,
      Target: target,
      TargetMode: type === "hyperlink" ? "External" : undefined,
    });
    this.known.set(key, { id, xml });
    return id;
  }

  file(): string {
    const all = [...this.known.values()].map(({ xml }) => xml);
    return xmlFile("Relationships", all.join(""), { xmlns: `${SCHEMAS}/package/2006/relationships` });
  }
}
