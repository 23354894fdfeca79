import fc from "fast-check";
import { expect, test } from "vitest";
import { lastKept } from "../../src/state/review";
import { applied } from "../../src/text/difference";
import { trackedChanges } from "../../src/ui/word/export-review";
import { writeDocx } from "../../src/word/write";
import { Author } from "../review/author";
import { replace, suggest } from "../review/support";
import { tabWith } from "../support/tab";
import { bodyOf, commentedIn, decided, edited, pandoc, partsOf, plain, revisionsIn } from "./write-support";

const RUNS = Number(process.env.WORD_RUNS ?? 100);
const authors = fc.infiniteStream(fc.noBias(fc.nat())).map((numbers) => new Author(numbers));

/** With `isForPandoc`, nothing whose tracked changes pandoc skips: code blocks, formulas and table rows. */
function blockBy(author, isForPandoc = false) {
  const { pick, some, words } = author;
  const spans = [
    "_",
    "_",
    "**_**",
    "*_*",
    "`_`",
    "[_](https://example.com/1)",
    "[**_**](https://example.com/2)",
  ];
  const span = () =>
    pick(isForPandoc ? spans : [...spans, "$x_1$", "![_](a.png)", "==_=="]).replace(/_(?!1)/, words());
  const line = () => some(4, span).join(" ");
  const list = (mark) => some(3, () => `${mark} ${line()}${pick(["", "", `\n    - ${line()}`])}`).join("\n");
  const note = (label) => `${line()}[^${label}]\n\n[^${label}]: ${line()}`;
  const row = () => `| ${line()} | ${words()} |`;
  const kinds = [
    line,
    line,
    () => `## ${line()}`,
    () => `> ${line()}`,
    () => list("-"),
    () => list("1."),
    () => note(++author.count),
  ];
  const others = [
    () => list("- [ ]"),
    () => `\`\`\`\n${some(3, words).join("\n")}\n\`\`\``,
    () => `${row()}\n|-|-|\n${some(3, row).join("\n")}`,
  ];
  return pick(isForPandoc ? kinds : [...kinds, ...others])();
}

function versionsBy(author, isForPandoc = false) {
  const { pick, below, words } = author;
  const block = () => blockBy(author, isForPandoc);
  const before = `${author.some(6, block).join("\n\n")}\n\nThe end.\n`;
  const replacing = (pattern, by) => (text) => {
    const match = pick([null, ...text.slice(0, -10).matchAll(pattern)]);
    return match
      ? text.slice(0, match.index) + by(match[0]) + text.slice(match.index + match[0].length)
      : text;
  };
  const edits = [
    replacing(/w\d+x/g, words),
    replacing(/w\d+x/g, (word) => `**${word}**`),
    replacing(/ w\d+x/g, () => ""),
    replacing(/\.com\/\d/g, () => ".org/3"),
    replacing(/\n\n/g, () => `\n\n${block()}\n\n`),
    replacing(/^.+\n/gm, () => ""),
    replacing(/^[-|1].+\n/gm, (line) => line + line.replace(/w\d+x/g, words)),
    replacing(/(?<=x) (?=w)/g, () => "\n\n"),
    replacing(/\n\n(?=w)/g, () => " "),
    replacing(/^(?=w)/gm, () => pick(["# ", "- ", "> ", "3. "])),
  ];
  if (!isForPandoc)
    edits.push(replacing(/./gs, (sign) => pick(["", `${sign}\`\`\`\n`, "*", "|", "]", "%%"])));
  let after = before;
  for (let count = 1 + below(5); count; count--) after = pick(edits)(after);
  return [before, after];
}

test("accepting every change gives the present text's file, and rejecting every one the earlier text's", () => {
  const property = fc.property(authors, (author) => {
    const [before, after] = versionsBy(author);
    const file = writeDocx([edited(before, after)]);
    expect(decided(file, "accept"), `${before}→\n${after}`).toEqual(
      decided(writeDocx([plain(after)]), "accept"),
    );
    expect(decided(file, "reject"), `${before}→\n${after}`).toEqual(
      decided(writeDocx([plain(before)]), "accept"),
    );
  });
  fc.assert(property, { seed: 1, numRuns: RUNS });
});

/** Each character with its formats. pandoc keeps the shell of a heading, item or link that has lost its words. */
function asPandocReads(file, verdict) {
  const flat = (node, formats) => {
    if (Array.isArray(node)) return node.flatMap((each) => flat(each, formats));
    if (node?.t === "Str" || node?.t === "Code")
      return [...(node.t === "Str" ? node.c : node.c[1]).replaceAll(" ", "")].map(
        (sign) => `${sign} ${node.t} ${formats.toSorted()}`,
      );
    const own = {
      Strong: "bold",
      Emph: "italic",
      Note: "note",
      Header: `h${node?.c?.[0]}`,
      Link: node?.c?.[2]?.[0],
    }[node?.t];
    return node?.c ? flat(node.c, own ? [...formats, own] : formats) : [];
  };
  return flat(JSON.parse(pandoc(file, "--to=json", `--track-changes=${verdict}`)).blocks, []);
}

test("pandoc reads the same two texts", () => {
  const property = fc.property(fc.array(authors, { minLength: 10, maxLength: 10 }), (several) => {
    const versions = several.map((author) => versionsBy(author, true));
    const file = writeDocx(versions.map(([before, after]) => edited(before, after)));
    for (const [side, verdict] of ["reject", "accept"].entries())
      expect(asPandocReads(file, verdict)).toEqual(
        asPandocReads(writeDocx(versions.map((texts) => plain(texts[side]))), "accept"),
      );
  });
  fc.assert(property, { seed: 1, numRuns: Math.ceil(RUNS / 50), endOnFailure: true });
});

test.each([
  ["a word", "The **old** harbour.", "The **new** harbour.", ["del old", "ins new"]],
  ["markup", "A calm sea.", "A *calm* sea.", ["del calm", "ins calm"]],
  ["an address", "See [it](https://a.example).", "See [it](https://b.example).", ["del it", "ins it"]],
  ["code", "```\nx = 1\ny = 2\n```", "```\nx = 1\ny = 3\n```", ["del 2", "ins 3"]],
  ["an item", "1. Figs\n2. Dates", "1. Figs\n2. Limes\n3. Dates", ["ins ¶", "ins Limes"]],
  ["a row", "|A|\n|-|\n|one|\n|two|", "|A|\n|-|\n|two|", ["del ¶", "del ¶", "del one"]],
  ["a split", "We left at dawn. Fish were dear.", "We left at dawn.\n\nFish were dear.", ["ins ¶", "del  "]],
  ["a join", "We left at dawn.\n\nFish were dear.", "We left at dawn. Fish were dear.", ["del ¶", "ins  "]],
  ["wrapping", "We left\nat dawn.", "We left at\ndawn.", []],
  ["hidden text", "Calm %%one%% sea.", "Calm %%two%% sea.", []],
])("a change of %s marks no more than that", (_, before, after, marked) => {
  expect(revisionsIn(bodyOf(edited(before, after))).map((each) => each.replace(" Reviewer:", ""))).toEqual(
    marked,
  );
});

test("edits and suggestions keep their authors, also side by side", async () => {
  const tab = await tabWith("# Log\n\nWe left at dawn.\n\nFish were cheap.[^1]\n\n[^1]: So they said.\n");
  await replace(tab, "dawn", "noon", "drafter");
  await tab.call("append", { text: "First addition." }, "drafter");
  await tab.call("append", { text: "Something else entirely." }, "checker");
  suggest(tab);
  await replace(tab, "cheap", "dear", "checker");
  await replace(tab, "said", "swore", "checker");
  const { before, changes } = trackedChanges(tab.state);
  const parts = partsOf(writeDocx([{ before: before.toString(), changes, threads: [] }]));
  expect(revisionsIn(parts["word/document.xml"])).toEqual([
    "del drafter: dawn",
    "ins drafter: noon",
    "del checker: cheap",
    "ins checker: dear",
    "ins drafter: ¶",
    "ins drafter: First addition.",
    "ins checker: ¶",
    "ins checker: Something else entirely.",
  ]);
  expect(revisionsIn(parts["word/footnotes.xml"])).toEqual(["del checker: said", "ins checker: swore"]);
});

test("the changes lead from the text last kept to the present one, whatever agents did", async () => {
  const property = fc.asyncProperty(authors, async (author) => {
    const tab = await tabWith(author.document());
    for (let count = 0; count < 5; count++) {
      const agent = author.pick(["drafter", "checker"]);
      suggest(tab, !author.below(3));
      await tab.call("read_document", {}, agent);
      const [tool, args] = author.edit(tab.text);
      await tab.call(tool, args, agent);
    }
    expect(applied(lastKept(tab.state).doc.toString(), trackedChanges(tab.state).changes)).toBe(tab.text);
  });
  await fc.assert(property, { seed: 1, numRuns: Math.ceil(RUNS / 3) });
});

const said = (author, text) => ({ author, text, time: "2026-03-01T10:00:00.123Z" });
const threadOn = (text, quote, fields = {}) => {
  const from = text.lastIndexOf(quote);
  return { from, to: from + quote.length, resolved: false, messages: [said("Reviewer", "Why?")], ...fields };
};

test.each([
  ["the sea and the sky", "the", "the"],
  ["A [map](https://example.com/map) of the map room", "map room", "map room"],
  ["Some **bold \\* text** here", "ld \\* text** he", "ld * text he"],
  ["| a | b |\n|-|-|\n| same | same too |", "same too", "same too"],
  ["> - one\n>   two three", "two", "two"],
  ["```js\nlet js = 1;\n```", "js = 1", "js = 1"],
  ["---\nkey: value\n---\n\nFirst.\n\nSecond.", "st.\n\nSec", "st.Sec"],
  ["---\nkey: value\n---\n\nFirst.", "value", ""],
  ["%%only this%%", "this", ""],
])("a thread in %j covers its passage", (text, quote, covered) => {
  expect(commentedIn(bodyOf(plain(text, [threadOn(text, quote)])))).toEqual([covered]);
});

test("a thread keeps its replies and whether it is resolved", () => {
  const text = "We left at noon.";
  const messages = [said("Reviewer", "Why noon?"), said("Second reviewer", "The tide.\n\nIt turns.")];
  const threads = [threadOn(text, "left"), threadOn(text, "noon", { messages, resolved: true })];
  const file = writeDocx([edited("We left at dawn.", text, threads)]);
  const read = pandoc(file, "--to=markdown", "--track-changes=all");
  expect(read).toMatch(
    /\[Why noon\?\]\{.comment-start id="\d+" author="Reviewer" date="2026-03-01T10:00:00Z"/,
  );
  expect(read).toContain('author="Second reviewer"');
  expect(partsOf(file)["word/commentsExtended.xml"].match(/(?<=<w15:commentEx ).*?(?=\/>)/g)).toEqual([
    'w15:paraId="10000001" w15:done="0"',
    'w15:paraId="10000002" w15:done="1"',
    'w15:paraId="10000003" w15:paraIdParent="10000002" w15:done="1"',
  ]);
});

test("no comment has a footnote's ID", () => {
  const text = "One[^1] two[^2]\n\n[^1]: A\n[^2]: B";
  const parts = partsOf(writeDocx([plain(text, [threadOn(text, "One"), threadOn(text, "two")])]));
  const ids = (parts["word/footnotes.xml"] + parts["word/comments.xml"]).match(/w:id="[^"]*"/g);
  expect(new Set(ids).size).toBe(6);
});

test("a thread in a footnote goes on the note's number", () => {
  const text = "One[^1] two[^2] three\n\n[^2]: Later\n[^1]: Sooner";
  const parts = partsOf(writeDocx([plain(text, [threadOn(text, "Later")])]));
  expect(parts["word/footnotes.xml"]).not.toContain("w:comment");
  expect(commentedIn(parts["word/document.xml"])).toEqual([""]);
  expect(parts["word/document.xml"]).toMatch(
    /commentRangeStart.*footnoteReference w:id="2".*commentRangeEnd/,
  );
});
