import fc from "fast-check";
import { renderToString } from "katex";
import { describe, expect, test } from "vitest";
import { createState } from "../src/state/document";
import { reader } from "../src/text/dialect";
import { placePictures } from "../src/text/from-html/pictures";
import { readHtml } from "../src/text/from-html/read";
import { writeMarkdown } from "../src/text/from-html/write";
import { carriedPictures } from "../src/ui/paste/carried-pictures";
import { fitted } from "../src/ui/paste/fit";
import { isInCode } from "../src/view/markdown/formatting";

const converted = (html) => writeMarkdown(readHtml(html).tree);

const run = (text, style = "") =>
  `<span style="font-size:11pt;font-family:Arial,sans-serif;font-weight:400;font-style:normal;text-decoration:none;vertical-align:baseline;white-space:pre-wrap;${style}">${text}</span>`;
const docs = (html) =>
  `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-7">${html}</b><br class="Apple-interchange-newline">`;
const docsItem = (level, text, more = "") =>
  `<li dir="ltr" aria-level="${level}" ${more}><p dir="ltr" role="presentation">${run(text)}</p></li>`;
const word = (html, styles = "") =>
  `<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><!--[if gte mso 9]><xml><w:View>Normal</w:View></xml><![endif]--><style><!-- /* Styles */ ${styles} --></style></head>\r\n<body lang=EN-GB>\r\n<!--StartFragment-->\r\n${html}\r\n<!--EndFragment--></body></html>`;
const wordItem = (list, level, marker, text) =>
  `<p class=MsoListParagraphCxSpMiddle style='text-indent:-18.0pt;mso-list:\r\nl${list} level${level} lfo1'><![if !supportLists]><span style='font-family:"Courier New"'><span\r\nstyle='mso-list:Ignore'>${marker}<span style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp;\r\n</span></span></span><![endif]>${text}<o:p></o:p></p>\r\n\r\n`;
const onlineItem = (level, number, text) =>
  `<div class="ListContainerWrapper SCXW1"><ol start="${number}"><li data-listid="2" data-aria-level="${level}"><p><span>${text}</span><span class="EOP SCXW1">&nbsp;</span></p></li></ol></div>`;

describe("HTML becomes Markdown", () => {
  test.each([
    [
      "a web page",
      `<h2 style="font-weight:600">Tides<a href="https://a.example/#tides">¶</a></h2><p>See<span>&nbsp;</span><a href="https://a.example/t?a=1&amp;b=2" title="T">the <em>table</em></a>,<strong> now </strong>or <del>never</del>.</p><blockquote><p>High at <code>6</code></p></blockquote><hr><p>H<sub>2</sub>O <mark>rises</mark> <u>fast</u></p>`,
      "## Tides\n\nSee [the *table*](https://a.example/t?a=1&b=2), **now** or ~~never~~.\n\n> High at `6`\n\n---\n\nH<sub>2</sub>O ==rises== fast",
    ],
    [
      "code on the web",
      `<p>Run:</p><div class="highlight highlight-source-shell"><pre>ls <b>a_b</b>\n  \\*</pre><button>Copy</button></div>`,
      "Run:\n\n```shell\nls a_b\n  \\*\n```",
    ],
    [
      "lists on the web",
      `<ol start="3"><li><p>a</p><ul><li><input type="checkbox" disabled checked> b</li></ul></li><li>c</li></ol>`,
      "3. a\n   - [x] b\n4. c",
    ],
    [
      "formulas",
      `<p>So <span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^2</annotation></semantics></math></span><span class="katex-html">x12</span></span> grows.</p>`,
      "So $x_1^2$ grows.",
    ],
    [
      "what nobody sees",
      `<p>a<script>b()</script><span hidden>c</span><span style="display: none">d</span> <a href="javascript:e()">f</a><img src="https://a.example/p" width="1" height="1"></p>`,
      "a f",
    ],
    [
      "a link around blocks",
      `<a href="https://a.example"><h3>T</h3><p>w</p></a>`,
      "### [T](https://a.example)\n\n[w](https://a.example)",
    ],
    [
      "an email laid out in tables",
      `<table><tr><td><table role="presentation"><tr><td><b>Dear all</b>,<br><br>one<br>two</td><td></td></tr></table></td></tr></table>`,
      "**Dear all**,\n\none\\\ntwo",
    ],
    [
      "words that only look like marks",
      "<p>snake_case, AT&amp;T, $5 [1] ~3 https://a.example/a_b me@a.example</p><p>1. *a* $x$ ==b== &lt;i&gt;</p><p><b>提醒：</b>明天</p>",
      "snake_case, AT&T, $5 [1] ~3 https://a.example/a_b me@a.example\n\n1\\. \\*a\\* \\$x\\$ \\==b\\== \\<i>\n\n**提醒：**明天",
    ],
    [
      "Google Docs' formats",
      docs(
        `<h1>${run("Plan", "font-weight:700")}</h1><p>${run("Very ", "font-weight:700")}${run("bold", "font-weight:700;font-style:italic")}${run(" and ")}<a href="https://a.example">${run("one ")}</a><a href="https://a.example">${run("link")}</a>${run(" to ")}${run("make", "font-family:'Roboto Mono',monospace")}</p><br><p>${run("if a:", "font-family:Consolas")}</p><br><p>${run("    b()", "font-family:Consolas")}</p>`,
      ),
      "# Plan\n\n**Very _bold_** and [one link](https://a.example) to `make`\n\n```\nif a:\n\n    b()\n```",
    ],
    [
      "Google Docs' lists",
      docs(
        `<ol>${docsItem(1, "a")}<ul>${docsItem(2, "b")}</ul>${docsItem(1, "c")}</ol><ul>${docsItem(1, "d")}${docsItem(2, "e")}${docsItem(3, "f")}${docsItem(1, "g", 'role="checkbox" aria-checked="true" style="text-decoration:line-through"')}</ul>`,
      ),
      "1. a\n   - b\n2. c\n\n- d\n  - e\n    - f\n- [x] g",
    ],
    [
      "Word",
      word(
        `<p class=MsoTitle>Report<o:p></o:p></p><p class=MsoNormal>A <b style='mso-bidi-font-weight:normal'>long\r\nline</b><o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>${wordItem(0, 1, "·", "a")}${wordItem(0, 2, "o", "b")}${wordItem(0, 1, "·", "c")}${wordItem(1, 1, "4.", "d")}${wordItem(1, 2, "a.", "e")}${wordItem(1, 1, "5.", "f")}`,
      ),
      "# Report\n\nA **long line**\n\n- a\n  - b\n- c\n\n4. d\n   1. e\n5. f",
    ],
    [
      "a copy from the depths of a list",
      word(wordItem(0, 3, "§", "a") + wordItem(0, 1, "·", "b")),
      "- a\n- b",
    ],
    [
      "Word for the web",
      `<div><p role="heading" aria-level="2">Steps</p></div>${onlineItem(1, 1, "a")}${onlineItem(2, 1, "b")}${onlineItem(1, 2, "c")}`,
      "## Steps\n\n1. a\n   1. b\n2. c",
    ],
    [
      "Excel",
      word(
        `<table><col width=64><tr><td class=xl65>Fish</td><td class=xl65>kg</td></tr><tr><td>a|b<br style='mso-data-placement:same-cell'>c</td><td align=right>12</td></tr><tr><td class=xl65>All</td><td align=right>&nbsp;9</td></tr></table>`,
        ".xl65\n{font-weight:700;}",
      ),
      "| Fish      | kg |\n| --------- | -: |\n| a\\|b<br>c | 12 |\n| **All**   |  9 |",
    ],
    [
      "merged cells, and blocks in a cell",
      `<table><caption>T</caption><tr><td colspan="2"><p><b>a</b></p></td></tr><tr><td><p>b</p><p>c</p></td><td><ul><li>d</li></ul></td></tr></table>`,
      "T\n\n| a      |     |\n| ------ | --- |\n| b<br>c | • d |",
    ],
    [
      "a formula in a cell",
      '<table><tr><td><math alttext="|x"></math></td><td>b</td></tr></table>',
      "| $\\vert{}x$ | b |\n| ---------- | - |",
    ],
    ["one cell", "<google-sheets-html-origin><table><tr><td><i>7</i></td></tr></table>", "*7*"],
  ])("%s", (_name, html, markdown) => expect(converted(html)).toBe(markdown));

  test.each([
    "x_1^{10}-\\frac{a}{\\sqrt{b+1}}",
    "\\hat{x}\\mathbb{R}\\{\\sqrt[3]{2}\\}\\text{if}",
    "\\begin{matrix}a & b \\\\ c & d\\end{matrix}",
  ])("a formula that Chromium copied without its source: %s", (tex) => {
    const html = renderToString(tex).replace(/<annotation.*<\/annotation>/, "");
    expect(converted(html)).toBe(`$${tex}$`);
  });

  test("text reads as it did, whatever marks it holds", () => {
    const signs = [..."*_`~$[]()<>&#!|\\=%:^+-. 1a", "==", "%%", ":::", "[^", "[[", ":tada:", "&amp;"];
    const words = fc.array(fc.constantFrom(...signs), { minLength: 1 }).map((all) => all.join(""));
    fc.assert(
      fc.property(words, (text) => {
        const shown = reader.utils.escapeHtml(text.trim().replace(/ +/g, " "));
        fc.pre(shown !== "");
        expect(reader.render(converted(`<p>${shown}</p>`))).toBe(`<p>${shown}</p>\n`);
      }),
      { numRuns: 1000 },
    );
  });
});

test.each([
  [
    "VS Code",
    `<div style="font-family: Menlo, monospace;white-space: pre;"><div><span style="font-weight:bold"># a</span></div></div>`,
    true,
  ],
  [
    "JetBrains",
    `<div style="color:#080808"><pre style="font-family:'JetBrains Mono',monospace"><i>a</i><br>b</pre></div>`,
    true,
  ],
  [
    "macOS's Terminal",
    `<style>p.p1 {margin: 0; font: 11.0px Menlo}</style><p class="p1"><b>$ ls</b></p>`,
    true,
  ],
  ["Markdown in a message", "<div>**a**</div><div><br></div><div>- b</div>", true],
  ["a code block on the web", "<pre><code>a</code></pre>", false],
  ["a site in a typewriter's font", `<div style="font-family:monospace"><h1>a</h1><p>b</p></div>`, false],
  ["Word's paragraphs", word("<p>a</p><p>b</p>"), false],
])("whether plain text is better: %s", (_name, html, isBetter) => {
  expect(readHtml(html).isBetterPlain).toBe(isBetter);
});

test("Word's footnotes and endnotes are numbered after the document's own", () => {
  const mark = (id, to, text) =>
    `<a style='mso-footnote-id:${id}' href="#_${to}" title=""><span class=MsoFootnoteReference><span style='mso-special-character:footnote'><![if !supportFootnotes]><span class=MsoFootnoteReference>${text}</span><![endif]></span></span></a>`;
  const notes = (kind, id, text) =>
    `<div style='mso-element:${kind}-list'><![if !supportFootnotes]><br clear=all><hr align=left size=1 width="33%"><![endif]>
    <div style='mso-element:${kind}' id=${id}1><p class=MsoFootnoteText>${mark(`${id}1`, `${id}ref1`, "[1]")} ${text}</p></div></div>`;
  const html = word(
    `<p class=MsoNormal>High${mark("ftn1", "ftn1", "[1]")} and low.${mark("edn1", "edn1", "[i]")}</p>${notes("footnote", "ftn", "At <i>Wick</i>.")}${notes("endnote", "edn", "At Oban.")}`,
  );
  expect(writeMarkdown(readHtml(html, 4).tree)).toBe(
    "High[^5] and low.[^6]\n\n[^5]: At *Wick*.\n\n[^6]: At Oban.",
  );
});

/** "‸" marks the cursor. */
const stateAt = (marked) =>
  createState(marked.replace("‸", ""), 1).update({ selection: { anchor: marked.indexOf("‸") } }).state;
const LIST = "<ul><li>x</li><li>y</li></ul>";

test.each([
  ["a ‸b", "<h2><i>x</i></h2>", "a *x* b"],
  ["‸", "<h2>x</h2>", "## x"],
  ["a‸b", LIST, "a\n\n- x\n- y\n\nb"],
  ["a\n‸\nb", LIST, "a\n\n- x\n- y\n\nb"],
  ["* a\n  * ‸\n* b", LIST, "* a\n  * x\n  * y\n* b"],
  ["1. a‸", LIST, "1. a\n2. x\n3. y"],
  ["> - a ‸", "<p>x</p><p>y</p>", "> - a x\n>\n>   y"],
  ["| a | b |\n|-|-|\n| ‸ | c |", "<p><b>x|</b></p><p>y</p>", "| a | b |\n|-|-|\n| **x\\|**<br>y  | c |"],
  ["‸", "<pre><code>x</code></pre>", "```\nx\n```\n\n"],
])("a paste suits its place: %j", async (marked, html, result) => {
  const text = await fitted(readHtml(html).tree, "x ", stateAt(marked), writeMarkdown);
  expect(marked.replace("‸", text)).toBe(result);
});

test("code, maths and front matter take plain text", () => {
  const inside = [
    "```\n‸\n```",
    "```\na\n‸",
    "`a‸b`",
    "$$\n‸x\n$$",
    "---\na: ‸\n---\n",
    "- a\n  ```\n  ‸\n  ```",
    "    a‸",
  ];
  const outside = ["‸", "`a`‸", "‸`a`", "```\na\n```\n‸", "---\na: b\n---\n‸"];
  expect([...inside, ...outside].filter((marked) => isInCode(stateAt(marked)))).toEqual(inside);
});

test("pictures come from their addresses or from Word's RTF, and those on the web stay there", async () => {
  const sources = [
    "data:image/gif;base64,QUI=",
    "https://a.example/c.png",
    "file:///t/clip_image002.jpg",
    "cid:4",
  ];
  const { tree } = readHtml(sources.map((source) => `<p><img src="${source}"></p>`).join(""));
  const rtf = String.raw`{\*\shppict{\pict\picw9\jpegblip\bliptag-12{\*\blipuid 0a1b}43${"\r\n"}44}}{\nonshppict{\pict\wmetafile8 0100}}`;
  await placePictures(tree, (addresses) =>
    Promise.all(
      carriedPictures(addresses, rtf).map(async (read) => read() && `${await read().text()}.${read().type}`),
    ),
  );
  expect(writeMarkdown(tree)).toBe("![](AB.image/gif)\n\n![](https://a.example/c.png)\n\n![](CD.image/jpeg)");
  expect(carriedPictures(["file:///a", "file:///b"], rtf).map((read) => read())).toEqual([
    undefined,
    undefined,
  ]);
});
