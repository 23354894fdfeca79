// Word files built from a little XML.
import { strToU8, zipSync } from "fflate";
import { applied } from "../../src/text/difference";
import { readDocx } from "../../src/word/read";

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;
const NAMESPACES = Object.entries({
  w: `${SCHEMAS}/wordprocessingml/2006/main`,
  r: RELATED,
  m: `${SCHEMAS}/officeDocument/2006/math`,
  a: `${SCHEMAS}/drawingml/2006/main`,
  wp: `${SCHEMAS}/drawingml/2006/wordprocessingDrawing`,
  mc: `${SCHEMAS}/markup-compatibility/2006`,
  w14: "http://schemas.microsoft.com/office/word/2010/wordml",
  w15: "http://schemas.microsoft.com/office/word/2012/wordml",
  v: "urn:schemas-microsoft-com:vml",
})
  .map(([prefix, address]) => `xmlns:${prefix}="${address}"`)
  .join(" ");

const escaped = (text) => text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
export const r = (text, properties = "") =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${escaped(text)}</w:t></w:r>`;
export const p = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : r(content)}</w:p>`;
export const val = (name, value) => `<w:${name} w:val="${value}"/>`;
export const by = (kind, author, content = "") => `<w:${kind} w:author="${author}">${content}</w:${kind}>`;
export const item = (text, id, level = 0, more = "") =>
  p(text, `<w:numPr>${val("ilvl", level)}${val("numId", id)}</w:numPr>${more}`);
export const row = (cells, properties = "") =>
  `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((cell) => `<w:tc>${cell.startsWith("<") ? cell : p(cell)}</w:tc>`).join("")}</w:tr>`;
export const table = (...rows) => `<w:tbl>${rows.join("")}</w:tbl>`;
export const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
export const field = (instruction, result) =>
  `${mark("begin")}<w:r><w:instrText>${instruction}</w:instrText></w:r>${mark("separate")}${result}${mark("end")}`;

const level = (number, format, text) =>
  `<w:lvl w:ilvl="${number}">${val("start", 1)}${val("numFmt", format)}${val("lvlText", text)}<w:pPr><w:ind w:left="${720 * (number + 1)}"/></w:pPr></w:lvl>`;
/** 1 is bullets, 2 is numbers with letters below them, and 3 starts those numbers again. */
const NUMBERING = `<w:abstractNum w:abstractNumId="1">${level(0, "bullet", "•")}${level(1, "bullet", "o")}</w:abstractNum>
<w:abstractNum w:abstractNumId="2">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "%2)")}</w:abstractNum>
<w:num w:numId="1">${val("abstractNumId", 1)}</w:num><w:num w:numId="2">${val("abstractNumId", 2)}</w:num>
<w:num w:numId="3">${val("abstractNumId", 2)}<w:lvlOverride w:ilvl="0">${val("startOverride", 1)}</w:lvlOverride></w:num>`;

const relationships = (list) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list
    .map(
      ([id, kind, target]) =>
        `<Relationship Id="${id}" Type="${RELATED}/${kind}" Target="${target}"${target.includes(":") ? ' TargetMode="External"' : ""}/>`,
    )
    .join("")}</Relationships>`;

/** `parts` are by their kinds, such as "styles". `links` are ID, kind and target. `rewrite` alters each part's XML. */
export function docx(
  body,
  { parts = {}, links = [], files = {}, main = "document.xml", rewrite = (xml) => xml } = {},
) {
  const all = Object.entries({ numbering: NUMBERING, ...parts });
  const texts = {
    "_rels/.rels": relationships([["main", "officeDocument", `word/${main}`]]),
    [`word/_rels/${main}.rels`]: relationships([
      ...all.map(([kind]) => [kind, kind, `${kind}.xml`]),
      ...links,
    ]),
    [`word/${main}`]: `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    ...Object.fromEntries(
      all.map(([kind, xml]) => [`word/${kind}.xml`, `<w:${kind} ${NAMESPACES}>${xml}</w:${kind}>`]),
    ),
  };
  return zipSync(
    {
      ...Object.fromEntries(Object.entries(texts).map(([path, xml]) => [path, strToU8(rewrite(xml))])),
      ...files,
    },
    { level: 1 },
  );
}

export async function read(body, options = {}) {
  const result = await readDocx(docx(body, options), options);
  return { ...result, after: applied(result.before, result.changes) };
}

export const markdown = async (body, options = {}) => (await read(body, options)).after.trimEnd();
