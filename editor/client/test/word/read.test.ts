import fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import katex from "katex";
import { describe, expect, test } from "vitest";
import { reader } from "../../src/text/dialect";
import { readDocx } from "../../src/word/read";
import { writeDocx } from "../../src/word/write";
import { field, item, markdown, p, r, read, row, table, val } from "./read-support";
import { plain } from "./write-support";

const [BOLD, ITALIC, COURIER] = ["<w:b/>", "<w:i/>", '<w:rFonts w:ascii="Courier New"/>'];
const style = (id, name, more = "") => `<w:style w:styleId="${id}">${val("name", name)}${more}</w:style>`;
const styles = [
  style("berschrift2", "heading 2"),
  style("Chapter", "Chapter", val("basedOn", "berschrift2")),
  style("Contents", "TOC Heading", `${val("basedOn", "berschrift2")}<w:pPr>${val("outlineLvl", 9)}</w:pPr>`),
  style("Loop", "Loop", val("basedOn", "Loop")),
  style("Zitat", "Quote"),
  style("Fett", "Strong", `<w:rPr>${BOLD}</w:rPr>`),
  style("Toc", "toc 1"),
].join("");
const styled = (text, id) => p(text, val("pStyle", id));
const bookmark = (name) => `<w:bookmarkStart w:id="1" w:name="${name}"/><w:bookmarkEnd w:id="1"/>`;
const drawing = (content, about = "") =>
  `<w:r><w:drawing><wp:inline><wp:docPr ${about}/>${content}</wp:inline></w:drawing></w:r>`;
const box = `<w:txbxContent>${p("Boxed")}</w:txbxContent>`;

test.each([
  [
    "headings by translated and inherited styles",
    styled("A", "berschrift2") + styled(r("B", BOLD), "Chapter"),
    "## A\n\n## B",
  ],
  [
    "an outline level, or none",
    p("A", val("outlineLvl", 0)) + styled("B", "Contents") + styled("C", "Loop"),
    "# A\n\nB\n\nC",
  ],
  [
    "quotes by style and by indent",
    styled("A", "Zitat") + p("B") + p("C", '<w:ind w:left="720"/>'),
    "> A\n\nB\n\n> C",
  ],
  ["a hanging indent", p("A", '<w:ind w:left="720" w:hanging="720"/>'), "A"],
  [
    "a character style, switched off",
    p(r("a ", val("rStyle", "Fett")) + r("b", val("rStyle", "Fett") + val("b", 0))),
    "**a** b",
  ],
  ["overlapping formats", p(r("a ", BOLD) + r("b", BOLD + ITALIC) + r(" c", ITALIC)), "**a *b*** *c*"],
  ["marks that would not close", p(r("Note:", BOLD) + r("see")), "<strong>Note:</strong>see"],
  [
    "heights and highlights",
    p(r("H") + r("2", val("vertAlign", "subscript")) + r("O ") + r("is", val("highlight", "yellow"))),
    "H<sub>2</sub>O ==is==",
  ],
  ["hidden text", p(r("a ") + r("secret", "<w:vanish/>")), "a %%secret%%"],
  [
    "only the escapes that are needed",
    p("snake_case [1] $5, 2 * 3, 45% 😀") + p("1. *a* [^1]") + p("# b"),
    "snake_case [1] $5, 2 * 3, 45% 😀\n\n1\\. \\*a\\* \\[^1]\n\n\\# b",
  ],
  [
    "code by its font",
    p(r("Run ") + r("ls ", COURIER) + r("now")) + p(r("a", COURIER)) + p("") + p(r("  b", COURIER)),
    "Run `ls` now\n\n```\na\n\n  b\n```",
  ],
  ["a manuscript in Courier", p(r("It was dark.", COURIER)), "It was dark."],
  [
    "symbols",
    p('<w:r><w:sym w:font="Symbol" w:char="F061"/><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'),
    "α✓",
  ],
  [
    "wrappers",
    `<w:sdt><w:sdtPr/><w:sdtContent>${p(`<w:smartTag>${r("a")}</w:smartTag>${field("DATE", r(" May"))}`)}</w:sdtContent></w:sdt>`,
    "a May",
  ],
  [
    "a text box, once",
    p(
      `${r("A")}<w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`,
    ),
    "A\n\nBoxed",
  ],
  [
    "a link in a field",
    p(field('HYPERLINK "https://a.example/a b" \\l "c" \\o "Tip"', r("here"))),
    '[here](https://a.example/a%20b#c "Tip")',
  ],
  [
    "a table of contents",
    styled(
      field(
        "TOC",
        `<w:hyperlink w:anchor="_Toc1">${r("The end\t")}${field("PAGEREF _Toc1 \\h", r("7"))}</w:hyperlink>`,
      ),
      "Toc",
    ) + styled(bookmark("_Toc1") + r("The end"), "Chapter"),
    "- [The end](#the-end)\n\n## The end",
  ],
  [
    "nested lists",
    item("a", 2) + item("b", 1, 1) + p("more", '<w:ind w:left="720"/>') + item("c", 2),
    "1. a\n   - b\n\n   more\n\n2. c",
  ],
  [
    "lists that go on and start again",
    item("a", 2) + p("x") + item("b", 2) + item("c", 3),
    "1. a\n\nx\n\n2. b\n\n1) c",
  ],
  ["tasks", item("☐ a", 1) + item("☒ b", 1), "- [ ] a\n- [x] b"],
  [
    "tables",
    table(row([p(r("A", BOLD)), "B"]), row([p("a|b") + p("c"), p("1", val("jc", "right"))])),
    "| A         | B   |\n| --------- | --: |\n| a\\|b<br>c | 1   |",
  ],
  ["a table that is a frame", table(row([p("a") + item("b", 1)])), "a\n\n- b"],
])("it reads %s", async (_, body, expected) => {
  expect(await markdown(body, { parts: { styles } })).toBe(expected);
});

test("it reads Strict files, other prefixes and a main part with another name", async () => {
  const rewrite = (xml) =>
    xml
      .replace(
        /schemas.openxmlformats.org\/(wordprocessingml|officeDocument)\/2006/g,
        "purl.oclc.org/ooxml/$1",
      )
      .replace(/\bw(?=[:=])/g, "x");
  expect(await markdown(item(r("a", BOLD), 1), { rewrite, main: "document2.xml" })).toBe("- **a**");
});

test("footnotes and endnotes are numbered together, in the order of the text", async () => {
  const parts = {
    footnotes: `<w:footnote w:id="7">${p(" One") + p("More")}</w:footnote>`,
    endnotes: `<w:endnote w:id="7">${p("End")}</w:endnote>`,
  };
  const body = p(`${r("a")}<w:r><w:endnoteReference w:id="7"/><w:footnoteReference w:id="7"/></w:r>`);
  expect(await markdown(body, { parts })).toBe("a[^1][^2]\n\n[^1]: End\n\n[^2]: One\n\n    More");
});

test("pictures come once each, and what can't come is listed", async () => {
  const links = [
    ["a", "image", "media/a.png"],
    ["b", "image", "media/b.emf"],
    ["c", "image", "file:///c.png"],
    ["d", "hyperlink", " Java&#9;Script:alert(1)"],
    ["h", "header", "header.xml"],
  ];
  const body = [
    p(
      drawing('<a:blip r:embed="a"/>', 'descr="A [map]"') +
        '<w:r><w:pict><v:shape><v:imagedata r:id="a"/></v:shape></w:pict></w:r>',
    ),
    p(
      drawing('<a:blip r:embed="b"/>', 'descr="A plan"') +
        drawing('<a:blip r:link="c"/>') +
        drawing('<a:graphicData uri="x/chart"/>'),
    ),
    p(`<w:hyperlink r:id="d">${r("Click")}</w:hyperlink>${r(" me", val("u", "single"))}`),
  ].join("");
  const files = { "word/media/a.png": Uint8Array.of(1, 2), "word/media/b.emf": Uint8Array.of(3) };
  const { after, pictures, leftOut } = await read(body, { links, files, parts: { header: p("Draft") } });
  expect(pictures).toMatchObject([{ type: "image/png", bytes: Uint8Array.of(1, 2) }]);
  expect(after.replaceAll(pictures[0].name, "x")).toBe("![A \\[map\\]](x)![](x)\n\nA plan\n\nClick me\n");
  const starts = [
    "1 chart",
    "1 picture that browsers",
    "1 picture that the file only",
    "Headers",
    "Links to scripts",
    "Underlining",
  ];
  expect(leftOut).toEqual(starts.map((start) => expect.stringMatching(`^${start}`)));
  expect((await read(p("Plain"))).leftOut).toEqual([]);
});

test("for comparing, an edit changes no line but its own", async () => {
  const lines = async (cell, items) =>
    (
      await markdown(table(row(["A", "B"]), row([cell, "b"])) + items.map((each) => item(each, 2)).join(""), {
        forComparing: true,
      })
    ).split("\n");
  const [before, after] = [await lines("a", ["x", "y"]), await lines("a longer cell", ["x", "new", "y"])];
  expect(after.filter((line) => !before.includes(line))).toEqual(["| a longer cell | b |", "1. new"]);
});

describe("any text with any formats", () => {
  const FORMATS = { strong: BOLD, em: ITALIC, s: "<w:strike/>", mark: val("highlight", "yellow") };
  const word = fc.constantFrom(..."ab 1 *_`~=[]()<>&#!\\$%:^|{}-+.字。", "amp;", "http://a", "smile");
  const runs = fc.array(
    fc.tuple(fc.string({ unit: word, minLength: 1, maxLength: 5 }), fc.subarray(Object.keys(FORMATS))),
    { minLength: 1, maxLength: 5 },
  );
  const xmlOf = (text, formats) => r(text, formats.map((name) => FORMATS[name]).join(""));
  const signs = (text, formats) =>
    [...text.replaceAll(" ", "")].map((sign) => `${sign} ${[...formats].sort()}`);

  function shown(text) {
    const open = new Set();
    return reader
      .parse(text, {})
      .flatMap(({ type, children }) => (/^paragraph_/.test(type) ? [] : (children ?? [{ type }])))
      .flatMap(({ type, content = "", nesting }) => {
        if (type === "text") return signs(content, open);
        const name = (type === "html_inline" ? content.replace(/\W/g, "").replace("del", "s") : type).replace(
          /_(open|close)$/,
          "",
        );
        if (!(name in FORMATS)) return [type];
        open[nesting > 0 || /^<\w/.test(content) ? "add" : "delete"](name);
        return [];
      });
  }

  test("reads back as it was, however its runs are split", async () => {
    const check = async (paragraphs) => {
      const whole = await markdown(
        paragraphs.map((each) => p(each.map(([text, formats]) => xmlOf(text, formats)).join(""))).join(""),
      );
      const split = paragraphs.map((each) =>
        p(
          each
            .flatMap(([text, formats]) => [...text].map((sign) => xmlOf(sign, formats)))
            .join(`<w:proofErr/>${bookmark("b")}`),
        ),
      );
      expect(shown(whole), whole).toEqual(
        paragraphs.flat().flatMap(([text, formats]) => signs(text, formats)),
      );
      expect(await markdown(split.join(""))).toBe(whole);
    };
    await fc.assert(fc.asyncProperty(fc.array(runs, { minLength: 1, maxLength: 30, size: "max" }), check), {
      seed: 1,
      numRuns: Number(process.env.RUNS ?? 30),
    });
  }, 120_000);
});

describe("an export comes back as it was", () => {
  const again = async (text) =>
    (await readDocx(writeDocx([{ before: text, changes: [], threads: [] }]))).before;

  test.each([
    "# Title\n\nSome *words*, **more**, `code` and a [link](https://a.example) to the [top](#title).",
    "- a\n  1. b\n  2. c\n- d\n\nText\n\n3. e\n\n4. f\n\n   ```\n   g\n   ```",
    "- [ ] a\n- [x] b",
    "> a\n>\n> > b\n>\n> - c\n>\n> ```\n> d\n> ```\n\n---\n\n- a\n\n  > b",
    "> [!WARNING]\n> Hot.\n\n> [!TIP] Try this\n> Cold.",
    "> [!NOTE]\n> Mind.\n>\n> > Within.\n>\n> Still.\n\n> Apart.\n>\n> Too.",
    "```c++\na\n```\n\n```\nb\n\n\tc\n```",
    "```mermaid\ngraph TD\n  A --> B\n```",
    "A[^1] and again[^1].\n\n[^1]: A *note*.",
    "| A   | B   |\n| --- | :-: |\n| a   | b   |",
  ])("%s", async (text) => {
    expect(await again(`${text}\n`)).toBe(`${text}\n`);
  });

  test.each([
    "x^2+y_{ij}",
    "\\frac{a}{b}\\le\\sqrt[3]{\\alpha x}",
    "\\sum_{i=1}^n i",
    "\\lim_{x\\to 0}\\sin x",
    "\\hat{x}\\in\\mathbb{R}",
    "\\left(\\frac{1}{2}\\right)^n",
    "\\underbrace{a+b}_n\\,dx",
    "\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}",
    "\\binom{n}{k}",
    "\\begin{pmatrix} a & b \\\\ c & d \\end{pmatrix}",
    "\\begin{cases} 1 & \\text{if so} \\\\ 0 & x \\end{cases}",
  ])("%s", async (tex) => {
    const drawn = (source) =>
      katex
        .renderToString(source, { output: "mathml", displayMode: true })
        .replace(/<annotation.*|<\/?mrow>/gs, "");
    const back = await again(`$$\n${tex}\n$$\n`);
    expect(drawn(back.replaceAll("$$", "")), back).toBe(drawn(tex));
  });
});

test("a cropped picture is listed, since all of it shows", async () => {
  const cropped = (share) =>
    p(`<w:r><w:drawing><a:blip r:embed="a"/><a:srcRect l="${share}"/></w:drawing></w:r>`);
  const options = { links: [["a", "image", "a.png"]], files: { "word/a.png": new Uint8Array(4) } };
  const { leftOut } = await read(cropped(25_000) + cropped(1), options);
  expect(leftOut).toEqual([expect.stringMatching("^The cropping of 1 picture:")]);
});

test("a file that has lost its list of parts says so", async () => {
  const { "word/_rels/document.xml.rels": _lost, ...parts } = unzipSync(writeDocx([plain("# Words")]));
  expect((await readDocx(zipSync(parts))).leftOut).toEqual([expect.stringContaining("damaged")]);
});
