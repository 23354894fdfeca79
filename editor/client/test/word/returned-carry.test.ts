import { describe, expect, test } from "vitest";
import { carry } from "../../src/word/returned/carry";

/** `sent` is how Word shows `own`, and the colleague makes `old` into `now` there. */
function edited(own: string, sent: string, old: string, now: string): string {
  expect(sent).toContain(old);
  const { text, missed } = carry(
    own,
    sent,
    sent.replace(old, () => now),
  );
  expect(missed).toEqual([]);
  return text;
}

const OWN = `---
title: Harbour
---

Harbour notes {#top}
=============

The _boats_ left at dawn, and the [harbour master][hm] watched them go from the
end of the pier. <!-- check this --> By noon the caf&eacute; was __full__ of
people who had nothing to do but wait.[^wait] Fish cost 5\\* more.

* nets
* ropes
    * tarred

1) Cast off
2) Sail

> They always come
> back by dusk.

| Boat   | Crew |
|--------|-----:|
| Petrel | 4    |

![A chart](maps/chart.png "Chart") with $x^2$ on it.

- Run it:

  ~~~sh
  sail --far
  ~~~

[^wait]: For hours.

[hm]: https://example.org/master
`;

const SENT = `# Harbour notes

The *boats* left at dawn, and the [harbour master](https://example.org/master) watched them go from the end of the pier. By noon the café was **full** of people who had nothing to do but wait.[^1] Fish cost 5\\* more.

- nets
- ropes
  - tarred

1. Cast off
2. Sail

> They always come back by dusk.

| Boat | Crew |
| --- | ---: |
| Petrel | 4 |

![A chart](image1.png) with \${x}^{2}$ on it.

- Run it:

  \`\`\`
  sail --far
  \`\`\`

[^1]: For hours.
`;

describe("an edit in Word changes only its own place in the Markdown", () => {
  test.each([
    ["nothing", "dawn", "dawn", "dawn", "dawn"],
    ["a word", "dawn", "dusk", "dawn", "dusk"],
    ["an emphasised word", "boats", "ships", "_boats_", "_ships_"],
    ["a reference link's words", "harbour master", "old master", "[harbour master]", "[old master]"],
    ["a link's address", "example.org/master", "example.org/new", "[hm] w", "(https://example.org/new) w"],
    [
      "a link taken off",
      "[harbour master](https://example.org/master)",
      "harbour master",
      "[harbour master][hm]",
      "harbour master",
    ],
    ["new emphasis", "at dawn", "at *dawn*", "at dawn", "at _dawn_"],
    ["bold drawn out", "was **full**", "**was full**", "was __full__", "__was full__"],
    ["bold taken off", "**full**", "full", "__full__", "full"],
    ["words across a line break", "from the end of", "from a corner of", "the\nend", "a\ncorner"],
    [
      "words around a hidden comment",
      "pier. By noon",
      "quay. At noon",
      "pier. <!-- check this --> By",
      "quay. <!-- check this --> At",
    ],
    ["a word with an entity", "café", "bar", "caf&eacute;", "bar"],
    [
      "a heading's level",
      "# Harbour",
      "### Harbour",
      "Harbour notes {#top}\n=============",
      "### Harbour notes {#top}",
    ],
    ["a heading's words", "Harbour notes", "Harbour log", "Harbour notes", "Harbour log"],
    ["a new item", "- nets\n", "- nets\n- floats\n", "* nets\n", "* nets\n* floats\n"],
    ["a new inner item", "tarred\n", "tarred\n  - plain\n", "tarred\n", "tarred\n    * plain\n"],
    ["an item moved out", "  - tarred", "- tarred", "    * tarred", "* tarred"],
    ["a removed item", "- nets\n", "", "* nets\n", ""],
    ["a new numbered item", "Sail\n", "Sail\n3. Moor\n", "Sail\n", "Sail\n3) Moor\n"],
    ["a removed first item", "1. Cast off\n2.", "1.", "1) Cast off\n2)", "1)"],
    ["a quote's second paragraph", "dusk.\n", "dusk.\n>\n> Mostly.\n", "dusk.\n", "dusk.\n>\n> Mostly.\n"],
    ["a quote made plain", "> They", "They", "> They always come\n> back", "They always come\nback"],
    ["a cell", "Petrel", "Tern", "| Petrel |", "| Tern   |"],
    ["a new row", "| 4 |\n", "| 4 |\n| Gull | 2 |\n", "| 4    |\n", "| 4    |\n| Gull   | 2    |\n"],
    [
      "a new column",
      "Crew |\n| --- | ---: |\n| Petrel | 4 |",
      "Crew | Age |\n| --- | ---: | --- |\n| Petrel | 4 | 9 |",
      "Crew |\n|--------|-----:|\n| Petrel | 4    |",
      "Crew | Age |\n|--------|-----:|---|\n| Petrel | 4    | 9 |",
    ],
    ["a picture's description", "A chart", "The chart", "A chart", "The chart"],
    ["an equation", "{x}^{2}", "x^3", "x^2", "x^3"],
    ["a line of code", "sail --far\n", "sail --near\n  moor\n", "sail --far\n", "sail --near\n  moor\n"],
    ["a footnote's words", "For hours", "For days", "For hours", "For days"],
    ["a new first paragraph", "# Harbour", "Draft.\n\n# Harbour", "Harbour notes", "Draft.\n\nHarbour notes"],
    ["a split paragraph", "dawn, and the [h", "dawn.\n\nThe [h", "dawn, and the [h", "dawn.\n\nThe [h"],
  ])("%s", (_, old, now, ownOld, ownNow) => {
    expect(OWN).toContain(ownOld);
    expect(edited(OWN, SENT, old, now)).toBe(OWN.replace(ownOld, () => ownNow));
  });
});

test("a new footnote takes a free label, and the others keep theirs", () => {
  const theirs = SENT.replace("wait.[^1]", "wait.[^2]")
    .replace("dawn,", "dawn,[^1]")
    .replace("[^1]: For", "[^1]: At five.\n\n[^2]: For");
  expect(carry(OWN, SENT, theirs).text).toBe(
    OWN.replace("dawn,", "dawn,[^1]").replace("hours.\n", "hours.\n\n[^1]: At five.\n"),
  );
});

test("a removed footnote goes with its text", () => {
  const theirs = SENT.replace("[^1]", "").replace("\n[^1]: For hours.\n", "");
  expect(carry(OWN, SENT, theirs).text).toBe(
    OWN.replace("[^wait]", "").replace("[^wait]: For hours.\n\n", ""),
  );
});

test("new text is wrapped and quoted like its neighbours, whose lines stay", () => {
  const line = "It’s a long way from the harbour to the fishing grounds, and the boats are";
  const own = `${line}\nslow in any wind.\n`;
  const added = "It's said that nobody has ever made the journey there and back within one day of summer.";
  expect(edited(own, own.replace("\n", " "), "wind.", `wind.\n\n${added}`)).toBe(
    `${own}\n${added.replace("'", "’").replace(" one day", " one\nday")}\n`,
  );
});

test("a wiki link with new words leads to the same note", () => {
  expect(edited("See [[Tide tables]].\n", "See Tide tables.\n", "tables", "charts")).toBe(
    "See [[Tide tables|Tide charts]].\n",
  );
});

test("a paragraph that is split in a list indented with tabs stays in its item", () => {
  const [own, sent] = ["1. Go\n\t1. Out to sea\n", "1. Go\n   1. Out to sea\n"];
  expect(edited(own, sent, "Out to", "Out\n\n      to")).toBe("1. Go\n\t1. Out\n\n\t   to sea\n");
});

test.each([
  ["tidies a web address", "[a b](https://example.org)", "[a b](https://example.org/)"],
  ["rewrites a relative address", "[a b](maps/one.html)", "[a b](file:///home/mail/maps/one.html)"],
  ["respells a formula", "$\\bar{x}\\in\\mathbb{N}\\mid\\log_2n$", "$\\overline{x}\\in N|{log}_2n$"],
  ["joins two blocks of code", "```\na\n```\n\n```\nb\n```", "```\na\nb\n```"],
  ["cuts a link short", "[a `b` c](one.html#top)", "[a](one.html#top) `b` c"],
])("it is no edit when a word processor %s", (_, sent, saved) => {
  expect(edited(sent, sent, sent, saved)).toBe(sent);
});

test("words that would become a mark are escaped", () => {
  expect(edited("See 1. Then go.\n", "See 1. Then go.\n", "See 1.", "1\\.")).toBe("1\\. Then go.\n");
});

test("an edit inside what Word shows differently is left out, and reported with its place", () => {
  const own = "One.\n\nSee <https://example.org/tables> first.\n";
  const { text, missed } = carry(
    own,
    "One.\n\nSee https://example.org/tables first.\n",
    "Two.\n\nSee https://example.org/charts first.\n",
  );
  expect(text).toBe(own.replace("One", "Two"));
  expect(missed).toMatchObject([
    { from: 6, to: own.length - 1, becomes: "See https://example.org/charts first." },
  ]);
});

test("a range of their text is found in the writer's", () => {
  const { text, locate } = carry(OWN, SENT, SENT.replace("dawn", "first light"));
  const from = SENT.replace("dawn", "first light").indexOf("nothing to do");
  const found = locate({ from, to: from + 13 });
  expect(text.slice(found.from, found.to)).toBe("nothing to do");
});

test("a picture in a tag is not written anew for an edit of its description", () => {
  const own = 'See <img alt="A map" src="map.png" width="200"> here.\n';
  const sent = "See ![A map](map.png) here.\n";
  expect(carry(own, sent, sent.replace("A map", "A chart"))).toMatchObject({
    text: own,
    missed: [{ from: 0 }],
  });
});

test("new words are wrapped as the text around them is, in a paragraph that shows no width of its own", () => {
  const wrapped = `${"Waves and more waves came in, ".repeat(2)}and then\nthe sea was calm again.\n\n`;
  const own = `${wrapped.repeat(4)}We waited.\nThen we left.\n`;
  const sent = own.replace(/(?<=.)\n(?=.)/g, " ");
  const text = edited(own, sent, "waited", `waited${" and waited".repeat(12)}`);
  expect(Math.max(...text.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(80);
});
