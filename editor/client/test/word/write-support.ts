// Reads an exported file as Word would, with none of the product's code.
import { execFileSync } from "node:child_process";
import { strFromU8, unzipSync } from "fflate";
import { difference } from "../../src/text/difference";
import { writeDocx } from "../../src/word/write";

export const plain = (before, threads = []) => ({ before, changes: [], threads });

export const edited = (before, after, threads = []) => ({
  before,
  changes: difference(before, after).map((change) => ({ ...change, author: "Reviewer" })),
  threads,
});

export const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strFromU8(part)]));

export const bodyOf = (document, resources?) =>
  partsOf(writeDocx([document], resources))["word/document.xml"];

export const pandoc = (bytes, ...options) =>
  execFileSync("pandoc", ["--from=docx", "--to=gfm", "--wrap=none", ...options], { input: bytes }).toString();

const all = (xml, pattern) => [...xml.matchAll(new RegExp(pattern, "gs"))];
const wordsIn = (xml) => xml.replace(/<w:br\/>/g, "\n").replace(/<[^>]*>/g, "");

/** Such as "del Reviewer: old". A paragraph's mark is "¶". */
export const revisionsIn = (xml) =>
  all(xml, '<w:(ins|del) w:id="\\d+" w:author="([^"]*)"(?:/>|>(.*?)</w:\\1>)').map(
    ([, kind, author, content]) => `${kind} ${author}: ${content ? wordsIn(content) : "¶"}`,
  );

export const commentedIn = (xml) =>
  all(xml, '<w:commentRangeStart w:id="(\\d+)"/>(?=(.*?)<w:commentRangeEnd w:id="\\1"/>)').map(
    ([, , passage]) => wordsIn(passage),
  );

/** Takes out the revisions of one kind, and leaves the others as plain content. */
function without(xml, kind) {
  const mark = new RegExp(`<w:${kind} [^>]*/>`);
  let carried = "";
  return xml
    .replace(new RegExp(`<w:${kind} [^>]*[^/]>.*?</w:${kind}>`, "gs"), "")
    .replace(/<w:tr>.*?<\/w:tr>/gs, (row) => (mark.test(row.split("<w:tc>")[0]) ? "" : row))
    .replace(/<w:tbl>(?:(?!<w:tr>).)*?<\/w:tbl>/gs, "")
    .replace(/<w:p>(<w:pPr>.*?<\/w:pPr>)(.*?)<\/w:p>/gs, (_, properties, content) => {
      const whole = carried + content;
      carried = mark.test(properties) ? whole : "";
      return mark.test(properties) ? "" : `<w:p>${properties}${whole}</w:p>`;
    })
    .replace(/<\/?w:(?:ins|del)\b[^>]*>|<w:bookmark[^>]*>/g, "")
    .replaceAll("w:delText", "w:t");
}

/** A line for each paragraph, with its style, its number and the format of each word, once all changes are decided. */
export function decided(bytes, verdict: "accept" | "reject") {
  const parts = partsOf(bytes);
  const counts = new Map();
  const markOf = (id, level) => {
    const [definition] = all(
      parts["word/numbering.xml"],
      `w:abstractNumId="${id}">.*?<w:lvl w:ilvl="${level}">(.*?)</w:lvl>`,
    );
    const [start, format, text] = ["start", "numFmt", "lvlText"].map(
      (name) => all(definition[1], `<w:${name} w:val="(.*?)"`)[0][1],
    );
    counts.set(id, (counts.get(id) ?? Number(start) - 1) + 1);
    return `${level}:${format === "bullet" ? text : counts.get(id)}`;
  };
  const lines = (xml, part) =>
    all(
      without(xml, verdict === "accept" ? "del" : "ins"),
      "<w:tr>|<w:tc>|<w:p>(<w:pPr>.*?</w:pPr>)(.*?)</w:p>",
    ).flatMap(([tag, properties, content]) => {
      if (!properties) return tag;
      const look = all(properties, "<w:(?:pStyle|ind|jc) [^>]*>").join("");
      const [list] = all(properties, '<w:ilvl w:val="(\\d)"/><w:numId w:val="(\\d+)"');
      const words = runs(content, part);
      // The paragraph that keeps two tables apart has nothing to show.
      return !words && look.includes("TableText")
        ? []
        : `${look} ${list ? markOf(list[2], list[1]) : ""} ${words}`;
    });
  const runs = (content, part) => {
    let [link, last, text] = ["", "", ""];
    for (const [tag, id, anchor, format = "", inside] of all(
      content,
      '<w:hyperlink (?:r:id="(\\w+)"|(w:anchor))|</w:hyperlink>|<m:oMath>.*?</m:oMath>|<w:r>(<w:rPr>.*?</w:rPr>)?(.*?)</w:r>',
    )) {
      if (tag.includes("w:hyperlink"))
        link =
          anchor ??
          (id ? all(parts[`word/_rels/${part}.xml.rels`], `Id="${id}" [^>]*Target="(.*?)"`)[0][1] : "");
      else if (inside === undefined) text += tag;
      else {
        const note = /footnoteReference w:id="(\d+)"/.exec(inside)?.[1];
        const look = link + format.replace(/<w:rFonts[^>]*>|<\/?w:rPr>/g, "");
        text += look === last ? "" : `{${look}}`;
        text += note
          ? `[${lines(all(parts["word/footnotes.xml"], `<w:footnote w:id="${note}">.*?</w:footnote>`)[0][0], "footnotes")}]`
          : (/descr="(.*?)"/.exec(inside)?.[0] ?? wordsIn(inside));
        last = look;
      }
    }
    return text;
  };
  return lines(parts["word/document.xml"], "document");
}
