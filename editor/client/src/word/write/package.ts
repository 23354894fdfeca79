// The parts of the file, and the zip that holds them.
import { strToU8, type Zippable, zipSync } from "fflate";
import type { WordFile } from "./file";
import { PLAIN } from "./model";
import { field } from "./runs";
import { FONTS_FILE, type Languages, stylesFile } from "./styles";
import { around, element, escaped, property, Relationships, SCHEMAS, xmlFile } from "./xml";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const THREADS = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended";
/** Higher levels take twice as long, and save a tenth. */
const COMPRESSION = 2;

export interface Contents {
  body: string;
  page: string;
  title: string;
  languages: Languages;
  customProperties: Array<[string, string]>;
  hasChanges: boolean;
}

/** The lines above the notes of a page, by their IDs. */
const SEPARATORS = [
  [-1, "separator"],
  [0, "continuationSeparator"],
] as const;

function footnotesFile(notes: string[]): string {
  const lines = SEPARATORS.map(([id, type]) =>
    element(
      "w:footnote",
      { "w:type": type, "w:id": id },
      `<w:p><w:pPr><w:spacing w:after="0"/></w:pPr><w:r><w:${type}/></w:r></w:p>`,
    ),
  );
  return xmlFile("w:footnotes", lines.join("") + notes.join(""));
}

/** Without the last of these, Word opens the file in its compatibility mode. */
function settingsFile(hasChanges: boolean): string {
  const mode = {
    "w:name": "compatibilityMode",
    "w:uri": "http://schemas.microsoft.com/office/word",
    "w:val": 15,
  };
  return xmlFile(
    "w:settings",
    (hasChanges ? "<w:trackRevisions/>" : "") +
      around("w:footnotePr", SEPARATORS.map(([id]) => element("w:footnote", { "w:id": id })).join("")) +
      around("w:compat", element("w:compatSetting", mode)),
  );
}

function coreFile(title: string): string {
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const times = ["created", "modified"].map((name) =>
    element(`dcterms:${name}`, { "xsi:type": "dcterms:W3CDTF" }, now),
  );
  return xmlFile("cp:coreProperties", around("dc:title", escaped(title)) + times.join(""), {
    "xmlns:cp": `${SCHEMAS}/package/2006/metadata/core-properties`,
    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
    "xmlns:dcterms": "http://purl.org/dc/terms/",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
  });
}

function customFile(properties: Array<[string, string]>): string {
  const all = properties.map(([name, value], index) =>
    element(
      "property",
      { fmtid: "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}", pid: index + 2, name },
      around("vt:lpwstr", escaped(value)),
    ),
  );
  return xmlFile("Properties", all.join(""), {
    xmlns: `${SCHEMAS}/officeDocument/2006/custom-properties`,
    "xmlns:vt": `${SCHEMAS}/officeDocument/2006/docPropsVTypes`,
  });
}

export function packaged(file: WordFile, contents: Contents): Uint8Array<ArrayBuffer> {
  const { relationships, comments } = file;
  const top = new Relationships();
  const parts: Record<string, string> = {};
  const types = [
    element("Default", {
      Extension: "rels",
      ContentType: "application/vnd.openxmlformats-package.relationships+xml",
    }),
    element("Default", { Extension: "xml", ContentType: "application/xml" }),
    ...["png", "jpeg", "gif"].map((format) =>
      element("Default", { Extension: format, ContentType: `image/${format}` }),
    ),
  ];
  const add = (path: string, type: string, xml: string) => {
    parts[path] = xml;
    types.push(element("Override", { PartName: `/${path}`, ContentType: `${type}+xml` }));
    return path;
  };
  const addToText = (name: string, xml: string, relationship = name) => {
    add(`word/${name}.xml`, `${OFFICE}.wordprocessingml.${name}`, xml);
    return relationships.text.idOf(relationship, `${name}.xml`);
  };

  addToText("styles", stylesFile(contents.languages));
  addToText("settings", settingsFile(contents.hasChanges));
  addToText("fontTable", FONTS_FILE);
  addToText("numbering", file.numbering.file());
  addToText("footnotes", footnotesFile(file.footnotes));
  if (comments.count) {
    addToText("comments", comments.file());
    addToText("commentsExtended", comments.threadsFile(), THREADS);
  }
  const pageNumber = around("w:pPr", property("pStyle", "Footer")) + field("PAGE", "1", { format: PLAIN });
  const footer = addToText("footer", xmlFile("w:ftr", around("w:p", pageNumber)));
  const section = around(
    "w:sectPr",
    element("w:footerReference", { "w:type": "default", "r:id": footer }) + contents.page,
  );
  const text = xmlFile("w:document", around("w:body", contents.body + section));
  top.idOf("officeDocument", add("word/document.xml", `${OFFICE}.wordprocessingml.document.main`, text));
  top.idOf(
    `${SCHEMAS}/package/2006/relationships/metadata/core-properties`,
    add(
      "docProps/core.xml",
      "application/vnd.openxmlformats-package.core-properties",
      coreFile(contents.title),
    ),
  );
  top.idOf(
    "custom-properties",
    add("docProps/custom.xml", `${OFFICE}.custom-properties`, customFile(contents.customProperties)),
  );

  const texts = {
    "[Content_Types].xml": xmlFile("Types", types.join(""), {
      xmlns: `${SCHEMAS}/package/2006/content-types`,
    }),
    "_rels/.rels": top.file(),
    "word/_rels/document.xml.rels": relationships.text.file(),
    "word/_rels/footnotes.xml.rels": relationships.notes.file(),
    ...parts,
  };
  const zip: Zippable = Object.fromEntries(Object.entries(texts).map(([path, xml]) => [path, strToU8(xml)]));
  for (const [{ bytes }, path] of file.media) zip[`word/${path}`] = [bytes, { level: 0 }];
  return zipSync(zip, { level: COMPRESSION }) as Uint8Array<ArrayBuffer>;
}
