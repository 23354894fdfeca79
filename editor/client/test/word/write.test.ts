import { expect, test } from "vitest";
import { originProperties, originsIn } from "../../src/word/origin";
import { Draft, writeDocx } from "../../src/word/write";
import { BLANK } from "../../src/word/write/drawing";
import { bodyOf, decided, edited, pandoc, partsOf, plain } from "./write-support";

const read = (text, ...options) => pandoc(writeDocx([plain(text)]), ...options);
const wordsOf = (text) =>
  bodyOf(plain(text))
    .replaceAll("</w:p>", "\n")
    .replace(/<[^>]*>/g, "")
    .trim();
const valuesOf = (xml, pattern) => [...xml.matchAll(pattern)].map(([, value]) => value);

test.each([
  "# One\n\n###### Six\n\nSome **bold**, *italic*, ~~struck~~ and `code`.",
  "[A site](https://example.com/a?b=1&c=2) and [below](#the-end).\n\n## The end",
  "- One\n\n  1. First\n\n  2. Second\n\n- Two",
  "3. Three\n\n4. Four\n\nBetween.\n\n1. Again",
  "> Quoted\n>\n> > Deeper",
  "    if (a < b)\n        return;\n\n    end",
  "Noted.[^1]\n\n[^1]: With a [link](https://example.com).\n\n    And more.",
  "| Site | Depth |\n|---|---|\n| North | **4** |",
])("pandoc reads back %j", (text) => {
  const tidy = (markdown) =>
    markdown
      .replace(/(?<=\S) +/g, " ")
      .replace(/^ +/gm, " ")
      .replace(/-{3,}/g, "---")
      .trim();
  expect(tidy(read(text))).toBe(tidy(text));
});

test.each([
  "x^{2} + y_{i}^{n}",
  String.raw`\frac{\sqrt[3]{a}}{\sqrt{b}}`,
  String.raw`\sum_{n = 1}^{N}a_{n} = \int_{0}^{1}x`,
  String.raw`\left( \frac{a}{b} \right)`,
  String.raw`\overline{AB} \in \mathbb{R}`,
  String.raw`\widehat{x} < \alpha`,
])("%s is an equation of Word's own", (tex) => {
  expect(read(`$$${tex}$$`, "--to=markdown").trim()).toBe(`$$${tex}$$`);
});

test("equations are numbered through the document, and a broken one stays as its TeX", () => {
  const text =
    "$$\\begin{align}a&=b\\\\c&=d\\end{align}$$\n\n$$\\begin{equation}e\\end{equation}$$\n\n$\\frac{$";
  expect(wordsOf(text).match(/\(\d\)|\\frac\{/g)).toEqual(["(1)", "(2)", "(3)", "\\frac{"]);
  expect(new Draft([plain(text)]).write({}).unreadFormulas).toEqual(["\\frac{"]);
});

test("front matter and hidden text stay out of every part", () => {
  const text = `---\ntitle: "Tides: a & b"\nkey: SECRET\n---\n\nShown %%SECRET%% <!-- SECRET --> ![a <!-- SECRET --> %%SECRET%%](b.png) ^secret-1

%%\nSECRET\n\nSECRET\n%%\n\n<!--\nSECRET\n\nSECRET -->\n\n<script>SECRET("<b>")</script>\n\n[//]: # (SECRET)

\`\`\`mermaid\ngraph LR\n  %% SECRET\n  A --> B\n\`\`\`\n\n[^uncited]: SECRET`;
  const parts = partsOf(writeDocx([edited(text, text.replace("Shown", "Seen"))]));
  expect(Object.values(parts).join("")).not.toMatch(/secret/i);
  expect(parts["docProps/core.xml"]).toContain("<dc:title>Tides: a &amp; b</dc:title>");
  expect(valuesOf(parts["word/document.xml"], /pStyle w:val="(\w+)"/g)[0]).toBe("Title");
});

test.each([
  ["a<sup>2</sup> <kbd>Ctrl</kbd> &copy; :tada:", "a2 Ctrl © 🎉"],
  ["<details><summary>More</summary>\n\nInside\n\n</details>\n\nAfter", "More\nInside\nAfter"],
  ["A Vec<T> and a <textarea>.\n\nStill here.", "A Vec and a .\nStill here."],
  ['> [!tip]\n> Mind it.\n\n!!! note "Aside"\n    Too.', "Tip\nMind it.\nAside\nToo."],
  ["- [x] Done\n- [ ] Not", "☒ Done\n☐ Not"],
  ["日本語の\n文章、\nand\nso on", "日本語の文章、 and so on"],
  ["Bell\u0007 and half \ud83d a pair", "Bell and half  a pair"],
  ["[[Page#Part|Words]] and [^none]", "Words and [^none]"],
])("%j gives its words", (text, words) => {
  expect(wordsOf(text)).toBe(words);
});

test("a tag that is left open ends with its paragraph", () => {
  expect(read("One <b>two\n\nThree")).toBe("One **two**\n\nThree\n");
});

test("very deep nesting loses no words", () => {
  expect(wordsOf(`${"<div>\n\n".repeat(3000)}${"> ".repeat(190)}Deep`)).toBe("Deep");
});

test("an HTML table becomes a full grid, whose header repeats", () => {
  const xml = bodyOf(plain("<table><tr><th colspan=2>Both<th>c<tr><td rowspan=2>Tall<td>a<tr><td>b</table>"));
  expect(
    xml
      .split("<w:tr>")
      .slice(1)
      .map((row) => row.match(/<w:tc>|tblHeader|gridSpan|restart|continue/g).join(" ")),
  ).toEqual([
    "tblHeader <w:tc> gridSpan <w:tc>",
    "<w:tc> restart <w:tc> <w:tc>",
    "<w:tc> continue <w:tc> <w:tc>",
  ]);
});

test("a paragraph takes its direction from its first letter outside code", () => {
  const paragraphs = bodyOf(plain("`code` שלום, world עולם.\n\nHello שלום.")).split("<w:p>").slice(1);
  expect(paragraphs.map((each) => each.includes("<w:bidi/>"))).toEqual([true, false]);
  expect(paragraphs.map((each) => valuesOf(each, /<w:rtl\/><\/w:rPr><w:t [^>]*>([^<]*)/g))).toEqual([
    [" שלום, ", " עולם."],
    ["שלום"],
  ]);
});

test("only addresses that are safe to open become links", () => {
  const text =
    '<a href="javascript:go()">a</a> <a href="file:///c">b</a> <a href="\\\\host\\share">c</a> [d](<my notes.pdf>) [e](#none) [f](mailto:a@example.com)';
  const links = partsOf(writeDocx([plain(text)]))["word/_rels/document.xml.rels"];
  expect(valuesOf(links, /Target="([^"]*)" TargetMode/g)).toEqual(["my%20notes.pdf", "mailto:a@example.com"]);
});

test("a picture fits the page and keeps its shape, and a missing one is named", () => {
  const draft = new Draft([plain("![Wide](wide.png) ![[wide.png|96]] ![Lost](lost.png)")]);
  const wide = { ...BLANK, width: 4000, height: 1000 };
  const pictures = new Map(
    draft
      .needs()
      .pictures.slice(0, 2)
      .map(({ key }) => [key, wide]),
  );
  const xml = partsOf(draft.write({ pictures, locale: "en-US" }).bytes)["word/document.xml"];
  const inches = valuesOf(xml, /<wp:extent (.*?)\/>/g).map((size) =>
    size.match(/\d+/g).map((emu) => (emu / 914_400).toFixed(2)),
  );
  expect(inches).toEqual([
    ["6.50", "1.63"],
    ["1.00", "0.25"],
  ]);
  expect(xml).toContain('descr="Wide"');
  expect(xml).toContain("[Picture: Lost]");
});

test.each([
  ["en-US", 12_240],
  ["fr-CA", 12_240],
  ["en-GB", 11_906],
  ["ja", 11_906],
])("the paper suits %s", (locale, width) => {
  expect(bodyOf(plain("Text"), { locale })).toContain(`<w:pgSz w:w="${width}"`);
});

test("documents in one file keep their own notes and anchors, and link to each other", () => {
  const chapter = (name, other) =>
    plain(`# Start\n\n${name}[^1] again[^1] [own](#start) [[${other}#Start]]\n\n[^1]: Of ${name}.`);
  const draft = new Draft([chapter("One", "Two"), chapter("Two", "One")]);
  const links = new Map(draft.needs().links.map(({ key, document }) => [key, 1 - document]));
  const { bytes } = draft.write({ links });
  const xml = partsOf(bytes)["word/document.xml"];
  expect(valuesOf(pandoc(bytes), /\]\((.*?)\)/g)).toEqual(["#start", "#start-1", "#start-1", "#start"]);
  expect(
    decided(bytes, "accept")
      .join()
      .match(/Of \w+/g),
  ).toEqual(["Of One", "Of Two"]);
  expect(valuesOf(xml, /NOTEREF (\S+)/g)).toEqual(["_RefNote1", "_RefNote2"]);
  for (const unique of [/<w:bookmarkStart w:id="(\d+)"/g, /w:name="(.*?)"/g])
    expect(valuesOf(xml, unique)).toEqual([...new Set(valuesOf(xml, unique))]);
  expect(valuesOf(xml, /w:name="(_TablaCognita.*?)"/g)).toEqual(["_TablaCognita_1", "_TablaCognita_2"]);
});

test("the origins of many documents fit Word's properties", () => {
  const origins = Array.from({ length: 40 }, () => ({
    documentId: crypto.randomUUID(),
    accepted: "0123456789abc",
    rejected: "cba9876543210",
  }));
  const properties = originProperties(origins);
  expect(Math.max(...properties.map(([, value]) => value.length))).toBeLessThan(256);
  expect(originsIn(new Map(properties))).toEqual(origins);
});

test("right to left, a quote's bar and a table's numbers are on the right", () => {
  expect(bodyOf(plain("> שלום"))).toMatch(/<w:pBdr><w:left w:val="nil"\/><w:right w:val="single"/);
  expect(bodyOf(plain("| עומק |\n|-|\n| 4 |")).match(/<w:bidi\/>/g)).toHaveLength(2);
  expect(bodyOf(plain("> Hello\n\n| Depth |\n|-|\n| 4 |"))).not.toMatch(/w:bidi|w:pBdr/);
});
