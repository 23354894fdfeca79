import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ParsedMarkdown } from "../../src/text/parsed-markdown";
import { useMatching } from "./support";

const { edit, open } = useMatching();

describe("new text follows the document's quote style", () => {
  test.each([
    [
      "It’s “fine”.",
      `we don't say "no" or 'never' to the dogs' owner`,
      "we don’t say “no” or ‘never’ to the dogs’ owner",
    ],
    ["It’s fine.", `["a"][b], ["c"](d)`, "[“a”][b], [“c”](d)"],
    ["It’s fine.", `a "b", 'c' or 'A4'`, "a “b”, ‘c’ or ‘A4’"],
    [`It's "fine".`, "don’t say “no”", `don't say "no"`],
    ["Er sagt „ja“.", 'sie "nein"', "sie „nein“"],
    ["C’est «\u00a0oui\u00a0».", `l'autre "non"`, "l’autre «\u00a0non\u00a0»"],
    ["Un « oui », un «&nbsp;si&nbsp;», un « ah ».", 'un "non"', "un « non »"],
    ["Er sagt »ja« und »so«.", 'sie "nein"', "sie »nein«"],
    ["Он сказал «да».", "«фильм “Мы”»", "«фильм “Мы”»"],
    ["It’s “fine”: `a['b'] = \"it's\"`.", "isn't", "isn’t"],
    [`It’s here, it's there.`, "isn't", "isn't"],
    ["No marks.", `isn't "so"`, `isn't "so"`],
  ])("after %j, %j is written %j", async (sample, replace, expected) => {
    expect((await edit(`${sample}\n\nHERE\n`, "HERE", replace)).text).toBe(`${sample}\n\n${expected}\n`);
  });

  test.each([
    ["HERE", '`it\'s "a"`'],
    ["```\nHERE\n```", `it's "a"`],
    ["HERE", `[a](b "it's") <a title="it's">b</a>`],
    ["HERE", `$f'(x)$ {{< note "it's" >}}`],
    ["[it's]: u\n\nHERE", "see [it's] or [it's][]"],
    ["HERE", `a 5' 6" plank`],
  ])("but not in %j with %j", async (block, replace) => {
    const text = `It’s “fine”.\n\n${block}\n`;
    expect((await edit(text, "HERE", replace)).text).toBe(text.replace("HERE", () => replace));
  });

  test("nor in front matter, nor where the marks are the edit, nor with fuzzy off", async () => {
    const text = "---\ntitle: HERE\n---\n\nIt’s “fine”, it’s “good”.\n";
    expect((await edit(text, "HERE", '"A: b"')).text).toContain('title: "A: b"');
    expect((await edit(text, "“fine”", '"fine"')).text).toContain('"fine"');
    expect((await edit(text, "fine", "isn't", { fuzzy: false })).text).toContain("isn't");
    expect(await edit(text, "fine", "isn't")).toMatchObject({ now_reads: "It’s “isn’t”, it’s “good”." });
  });
});

describe("a hard-wrapped paragraph", () => {
  const lines = [
    "The ferry leaves the north quay at seven, and it",
    "calls at both of the islands before it turns for",
    "home in the early afternoon.",
  ];
  const wrapped = lines.join("\n");

  test.each([
    ["", ""],
    ["> ", "> "],
    ["- ", "  "],
  ])("stays wrapped at its width, after %j", async (marker, indent) => {
    const block = (some) => `${marker}${some.join(`\n${indent}`)}\n`;
    expect((await edit(block(lines), "at seven", "at seven on `working days`")).text).toBe(
      block([
        "The ferry leaves the north quay at seven on",
        "`working days`, and it calls at both of the",
        "islands before it turns for home in the early",
        "afternoon.",
      ]),
    );
  });

  test("closes up after a deletion, and wraps a paragraph that is split off", async () => {
    expect((await edit(wrapped, " the north quay at seven", "")).text).toBe(
      "The ferry leaves, and it calls at both of the\nislands before it turns for home in the early\nafternoon.",
    );
    const added = "afternoon.\n\nTickets are sold on board, and children under five go free.";
    expect((await edit(wrapped, "afternoon.", added)).text).toMatch(/children under\nfive go free\.$/);
  });

  test("is left alone by a word of about the same length, and by an edit that only unwraps it", async () => {
    expect((await edit(wrapped, "seven", "eighteen")).text).toBe(wrapped.replace("seven", "eighteen"));
    expect((await edit(wrapped, wrapped, lines.join(" "))).text).toBe(lines.join(" "));
  });

  test.each([
    [
      "a sentence to a line",
      "The ferry leaves the north quay at seven sharp.\nIt calls at both of the islands on its way.",
    ],
    ["hard breaks", lines.join("  \n")],
    ["code", `~~~\n${wrapped}\n~~~`],
    ["one line", lines.join(" ")],
  ])("is not taken for %s", async (_, text) => {
    const longer = "seven on every working day of the year";
    expect((await edit(text, "seven", longer)).text).toBe(text.replace("seven", longer));
  });

  test("keeps its words, its width and its one block, whatever goes in", async () => {
    const word = fc.constantFrom("a", "tide", "harbour", "-", "1.", "#", ">", "`a b`", "[a b](u)");
    const property = fc.asyncProperty(fc.array(word, { maxLength: 30, size: "max" }), async (words) => {
      const replace = ["south", ...words, "quay"].join(" ");
      const { text } = await edit(wrapped, "north quay", replace);
      expect(text.replaceAll("\n", " ")).toBe(lines.join(" ").replace("north quay", replace));
      expect(new ParsedMarkdown(text).paragraphs()).toEqual([{ from: 0, to: text.length }]);
      // A line goes on rather than let a marker start the next.
      for (const line of text.split("\n"))
        expect(line.replace(/( (?:[-#>]|1\.))+$/, "").length).toBeLessThanOrEqual(52);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

test.each([
  ["One.\n\nIt’s two.\n\nThree.\n", "One.\n\nThree.\n"],
  ["It’s two.\n\nThree.\n", "Three.\n"],
  ["One.\n\nIt’s two.\n", "One.\n"],
  ["It’s two.\n", ""],
  ["One.\nIt’s two.\n\nThree.\n", "One.\n\nThree.\n"],
  ["One.\n\nIt’s two.\n\n    code\n", "One.\n\n    code\n"],
  ["> One.\n>\n> It’s two.\n>\n> Three.\n", "> One.\n>\n> Three.\n"],
  ["> One.\n>\n> It’s two.\n\nThree.\n", "> One.\n\nThree.\n"],
  ["- One.\n\n  It’s two.\n\n- Three.\n", "- One.\n\n- Three.\n"],
])("deleting the paragraph in %j leaves no extra blank lines", async (text, expected) => {
  for (const search of ["It’s two.", "It's two.", "It’s two.\n"]) {
    expect([search, (await edit(text, search, "")).text]).toEqual([search, expected]);
  }
});

const HARBOUR = [
  "The ferry’s crew call the north quay “the deep end”, and they tie up there",
  "whenever the tide is too low for them to reach the steps by the old market.",
].join("\n");
const TICKETS =
  'Tickets aren\'t sold on board, so buy one at the "blue hut" before you walk down to the water.';
const TICKETS_STYLED =
  "Tickets aren’t sold on board, so buy one at the “blue hut” before you walk\ndown to the water.";

test("a line that grows is wrapped like the paragraphs around it, if they are wrapped", async () => {
  expect((await edit(`${HARBOUR}\n\nBuy one.\n`, "Buy one.", TICKETS)).text).toBe(
    `${HARBOUR}\n\n${TICKETS_STYLED}\n`,
  );
  const mixed = `${HARBOUR}\n\n${HARBOUR.replace("\n", " ")}\n\nBuy one.\n`;
  expect((await edit(mixed, "Buy one.", TICKETS)).text).toContain("walk down");
});

test.each([
  ["> One is here. Two is here.\n", "here. Two", "here.\n\nTwo", "> One is here.\n>\n> Two is here.\n"],
  ["> One is *here*. Two.\n", "is here. Two", "is here.\n\nTwo", "> One is *here*.\n>\n> Two.\n"],
  ["> One.\n>\n> Three.\n", "One.", "One.\n\nTwo.", "> One.\n>\n> Two.\n>\n> Three.\n"],
  ["> - One\n> - Three\n", "One", "One\n- Two", "> - One\n> - Two\n> - Three\n"],
  ["1. One. Two.\n2. Three.\n", "One. ", "One.\n\n", "1. One.\n\n   Two.\n2. Three.\n"],
  ["> One.\n\nThree.\n", "One.", "One.\n\nTwo.", "> One.\n\nTwo.\n\nThree.\n"],
  ["> One.\n>\n> Three.\n", "> One.", "> One.\n\nTwo.\n", "> One.\n\nTwo.\n\n>\n> Three.\n"],
  ["    one(two)\n", "one(", "one(\n", "    one(\ntwo)\n"],
])("new lines stay in a block that goes on: %j, %j to %j", async (text, search, replace, expected) => {
  expect((await edit(text, search, replace)).text).toBe(expected);
});

test("a paragraph that is only split is wrapped again", async () => {
  expect(
    (await edit(HARBOUR, "and they tie up there whenever", "and\n\nthey tie up there whenever")).text,
  ).toMatch(
    /and\n\nthey tie up there whenever the tide is too low for them to reach the steps\nby the old market\.$/,
  );
});

describe("the section tools", () => {
  const start = `# Ferry\n\n${HARBOUR}\n`;
  async function textAfter(text, tool, args) {
    const tab = await open(text);
    expect(await tab.call(tool, args)).not.toHaveProperty("error");
    return tab.text;
  }

  test.each([
    ["append", { text: TICKETS }],
    ["insert_after", { section: "Ferry", text: TICKETS }],
    ["replace_section", { section: "Ferry", content: `${start}\n${TICKETS}` }],
  ])("%s quotes and wraps new text like the old", async (tool, args) => {
    expect(await textAfter(start, tool, args)).toBe(`${start}\n${TICKETS_STYLED}\n`);
  });

  test.each(["> [!NOTE] ", "<Note>", "summary:: "])(
    "don't break a line that starts with %j",
    async (lead) => {
      const text = `${lead}${"long ".repeat(20)}line`;
      expect(await textAfter(start, "append", { text })).toBe(`${start}\n${text}\n`);
    },
  );

  test("wrap a callout below its title", async () => {
    expect(await textAfter(start, "append", { text: `> [!NOTE] Fares\n> ${TICKETS}` })).toContain(
      "> [!NOTE] Fares\n> Tickets aren’t sold on board, so buy one at the “blue hut” before you\n> walk down to the water.",
    );
  });

  test("read new text after the table or code fence that it goes on with", async () => {
    const row = `| ${"long ".repeat(20)}|`;
    expect(await textAfter(`${start}\n| Fare |\n| --- |\n| Day |\n`, "append", { text: row })).toContain(row);
    const text = "```\n\nIt's out.\n\n```\nit's in\n```";
    expect(await textAfter(`${start}\n\`\`\`sh\nls\n`, "append", { text })).toContain(
      text.replace("It's", "It’s"),
    );
  });

  test("leave alone what is sent again, and a rewrite of nothing but marks and spacing", async () => {
    const text = `${start}\n${HARBOUR}\n\n${HARBOUR}\n\n${HARBOUR}\n\n${TICKETS}\n`;
    const content = `${text}\nThat's all.\n`;
    expect(await textAfter(text, "replace_section", { section: "Ferry", content })).toBe(
      `${text}\nThat’s all.\n`,
    );
    const plain = HARBOUR.replace("\n", " ").replace("’", "'");
    expect(await textAfter(start, "replace_section", { section: "Ferry", content: plain })).toContain(plain);
  });

  test("find a heading under the quote marks that it was sent with", async () => {
    const edits = [
      { op: "append", text: "## What's on" },
      { op: "insert_after", section: "What's on", text: "Music." },
    ];
    expect(await textAfter(start, "apply_edits", { edits })).toBe(`${start}\n## What’s on\n\nMusic.\n`);
  });
});

test.each([
  ["One. It’s two. Three.", "One. Three."],
  ["One. It’s two.\n", "One.\n"],
  ["It’s two. Three.", "Three."],
  ["> One.\n> It’s two. Three.", "> One.\n> Three."],
  ["- It’s two. Three.", "- Three."],
  ["| It’s two. | b |", "|  | b |"],
  ["- One.\n- It’s two.\n- Three.\n", "- One.\n- Three.\n"],
  ["- One.\n\n- It’s two.\n\nThree.\n", "- One.\n\nThree.\n"],
  ["> - One.\n> - It’s two.\n", "> - One.\n"],
  ["- It’s two.\n  - Three.\n", "- \n  - Three.\n"],
  ["- It’s two.\nThree.\n", "- \nThree.\n"],
])("deleting the sentence in %j leaves no spare space or empty item", async (text, expected) => {
  for (const search of ["It’s two.", "It's two."])
    expect([search, (await edit(text, search, "")).text]).toEqual([search, expected]);
});

test("only a single word may overrun a round width such as 80", async () => {
  const text = `${"tide ".repeat(15)}turns\nat noon.`;
  expect((await edit(text, "turns", "turned")).text).toBe(text.replace("turns", "turned"));
  expect((await edit(text, "turns", "is low")).text).toBe(`${"tide ".repeat(15)}is\nlow at noon.`);
});
