// Our export, rewritten as other programs save it.
import { execFileSync } from "node:child_process";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { ReturnedFile } from "../../src/word/returned";
import { carry } from "../../src/word/returned/carry";
import { writeDocx } from "../../src/word/write";
import { partsOf, plain } from "./write-support";

const TEXT = `# Harbour

The _boats_ left at ==dawn==, and the [master][hm] watched them go from the
end of the pier.[^wait] See [the stores](#stores).

## Stores

* nets
  * small
* ropes

  More on ropes.

> They always come back.
>
> > Nearly always.

> [!NOTE]
> Mind the \`tide\`.

---

| Boat   | Crew |
|--------|-----:|
| Petrel | 4    |

[^wait]: For hours.

[hm]: https://example.org
`;

const SENT = writeDocx([{ ...plain(TEXT), origin: { documentId: "doc", accepted: "a", rejected: "a" } }]);

type Rewrite = (xml: string, path: string) => string;

const rewritten = (bytes: Uint8Array, rewrite: Rewrite) =>
  zipSync(
    Object.fromEntries(
      Object.entries(unzipSync(bytes)).map(([path, part]) => [path, strToU8(rewrite(strFromU8(part), path))]),
    ),
  );

async function broughtBack(bytes: Uint8Array) {
  const file = await ReturnedFile.open(bytes, "back.docx");
  file.needs([TEXT]);
  await file.newPictures({});
  return file.texts().texts[0];
}

const fieldPart = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const definedIn = (id: string, tag: string) =>
  new RegExp(`w:styleId="${id}"(?:(?!</w:style>).)*?<w:${tag}>(.*?)</w:${tag}>`, "s").exec(
    partsOf(SENT)["word/styles.xml"],
  )?.[1] ?? "";

const REWRITES: Record<string, Rewrite> = {
  "runs split by Word's own marks": (xml) =>
    xml.replace(
      /<w:r>(<w:rPr>(?:(?!<\/w:rPr>).)*<\/w:rPr>)?<w:t\b[^>]*>(\w)([^<]+)<\/w:t><\/w:r>/g,
      `<w:proofErr w:type="spellStart"/><w:r w:rsidR="00A1">$1<w:lastRenderedPageBreak/><w:t>$2</w:t></w:r>\
<w:bookmarkStart w:id="99" w:name="_GoBack"/><w:bookmarkEnd w:id="99"/><w:r>$1<w:t xml:space="preserve">$3</w:t></w:r>`,
    ),
  "other IDs": (xml) =>
    xml.replace(
      /("rId|w:(?:numId|abstractNumId)(?: w:val)?="|footnote(?:Reference)? w:id=")([1-9])/g,
      (_, name, digit) => `${name}4${digit}`,
    ),
  "style IDs in another language": (xml) =>
    xml.replace(
      /(w:styleId|(?:Style|basedOn|w:next|w:link) w:val)="(\w+)"/g,
      (_, name, id) => `${name}="${[...id].reverse().join("")}"`,
    ),
  "links as fields": (xml) =>
    xml.replace(
      /<w:hyperlink (?:r:id="\w+"|w:anchor="(\w+)")[^>]*>(.*?)<\/w:hyperlink>/g,
      (_, anchor, runs) => {
        const code = `<w:r><w:instrText> HYPERLINK ${anchor ? `\\l "${anchor}"` : '"https://example.org/"'} </w:instrText></w:r>`;
        return fieldPart("begin") + code + fieldPart("separate") + runs + fieldPart("end");
      },
    ),
  "no properties, bookmarks or styles but headings": (xml) =>
    xml
      .replace(/<property .*<\/property>|<w:bookmark[^>]*>/gs, "")
      .replace(/<w:rStyle w:val="(\w+)"\/>/g, (_, id) => definedIn(id, "rPr"))
      .replace(/<w:pStyle w:val="((?!Heading)\w+)"\/>/g, (_, id) => definedIn(id, "pPr")),
};

const retyped: Rewrite = (xml) => xml.replace("come back", "come home").replace("watched", "saw");

describe.each([
  ...Object.entries(REWRITES).map(
    ([name, rewrite]) => [name, (bytes: Uint8Array) => rewritten(bytes, rewrite)] as const,
  ),
  [
    "what pandoc keeps",
    (bytes: Uint8Array) =>
      new Uint8Array(execFileSync("pandoc", ["--from=docx", "--to=docx", "--output=-"], { input: bytes })),
  ] as const,
])("a file with %s", (_, resaved) => {
  test("changes nothing if it is untouched", async () => {
    expect(partsOf(resaved(SENT))["word/document.xml"]).not.toBe(partsOf(SENT)["word/document.xml"]);
    expect(await broughtBack(resaved(SENT))).toMatchObject({ text: TEXT, missed: [] });
  });

  test("brings just its edits", async () => {
    expect(await broughtBack(resaved(rewritten(SENT, retyped)))).toMatchObject({
      text: retyped(TEXT, ""),
      missed: [],
    });
  });
});

test("a converted file can still lose the start of a quote, or gain a quote", () => {
  const base = "* nets\n\n> One thing.\n>\n> Another matter.\n\nThe end.\n";
  for (const theirs of [base.replace("> One thing.\n>\n", ""), base.replace("The end", "> The end")])
    expect(carry(base, base, theirs, true).text).toBe(theirs);
});

test("a formula that has only lost a part is not changed, but reported", () => {
  const base = "So $x \\in [0,1)$ holds.\n";
  expect(carry(base, base, "So $x\\in$ holds.\n")).toMatchObject({
    text: base,
    missed: [{ was: base.trim() }],
  });
  expect(carry(base, base, base.replace("1", "2")).text).toBe(base.replace("1", "2"));
});

test("a footnote that comes back empty keeps its text", async () => {
  const emptied = rewritten(SENT, (xml) => xml.replace("For hours.", ""));
  expect(await broughtBack(emptied)).toMatchObject({ text: TEXT });
});
