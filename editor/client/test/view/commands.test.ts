import fc from "fast-check";
import { expect, test } from "vitest";
import { markdown } from "../../src/preview/markdown/syntax";
import { editLink, toggleBold, toggleCode, toggleItalic } from "../../src/view/markdown/formatting";
import { shift } from "../../src/view/markdown/indent";
import { lowerCase, titleCase, upperCase } from "../../src/view/markdown/letter-case";
import { continueList, deleteListMark } from "../../src/view/markdown/lists";
import { outcome, testCases, unmarked } from "./support";

const CASES = {
  bold: [
    toggleBold,
    ["a ‸b‸ c", "a **‸b‸** c"],
    ["a‸ b ‸c", "a‸ **b** ‸c"],
    ["a **‸b‸** c", "a ‸b‸ c"],
    ["a ‸__b__‸ c", "a ‸b‸ c"],
    ["wo‸rd", "**wo‸rd**"],
    ["a ‸", "a **‸**"],
    ["a **‸**", "a ‸"],
    ["a **b‸**", "a **b**‸"],
    ["a **b ‸**", "a **b** ‸"],
    ["‸# T\n\n- [ ] a\n- b‸", "‸# **T**\n\n- [ ] **a**\n- **b‸**"],
    ["**‸one**\n\n**two‸**", "‸one\n\ntwo‸"],
    ["‸**one**\n\ntwo‸", "‸**one**\n\n**two‸**"],
    ["‸**one\ntwo**‸", "‸one\ntwo‸"],
    ["‸a **b** c‸", "**‸a b c‸**"],
    ["**a ‸b** c‸", "**a ‸b c‸**"],
    ["[a ‸b](c) d‸", "**[a ‸b](c) d‸**"],
    ["`a ‸b‸`", "**`a ‸b‸`**"],
    ["a**‸(b)‸**c", "a‸(b)‸c"],
    ["‸a\\\nb\n\n---\n\n```\nc\n```‸", "**‸a**\\\n**b**\n\n---\n\n```\nc\n```‸"],
    ["‸| a | b |\n|-|-|‸", "‸| **a** | **b** |\n|-|-|‸"],
    ["‸> [!NOTE]\n> a\n\n[^n]: b c‸", "‸> [!NOTE]\n> **a**\n\n[^n]: **b c‸**"],
  ],
  italic: [toggleItalic, ["**‸b‸**", "***‸b‸***"], ["***‸b‸***", "**‸b‸**"], ["a **‸**", "a ***‸***"]],
  code: [toggleCode, ["‸a‸", "`‸a‸`"], ["``a‸b``", "a‸b"]],
  link: [
    editLink,
    ["see ‸this‸", "see [this](‸)"],
    ["‸https://a.example‸", "[‸](https://a.example)"],
    ["[th‸is](there)", "[this](‸there‸)"],
    ["‸", "[‸]()"],
  ],
  upper: [
    upperCase,
    ["‸straße [é](http://a.example/b) `c` &amp;‸", "‸STRASSE [É](http://a.example/b) `c` &amp;‸"],
    ["‸so $e^x$ costs $5 or $6[^n] [a][b]‸", "‸SO $e^x$ COSTS $5 OR $6[^n] [A][b]‸"],
    ["‸a\n$$\n\\alpha\n+ b\n$$\nc <!-- d -->‸", "‸A\n$$\n\\alpha\n+ b\n$$\nC <!-- d -->‸"],
    ["$a + ‸b‸$", "$a + ‸b‸$"],
    ["‸done :tada: {.a}‸", "‸DONE :tada: {.A}‸"],
    ["‸the end {#end .wide}\n---\n‸", "‸THE END {#end .wide}\n---\n‸"],
  ],
  lower: [lowerCase, ["A ‸ΟΔΟΣ B‸ C", "A ‸οδος b‸ C"]],
  title: [
    titleCase,
    ["‸the end Of an éra: a writer's way in‸", "‸The End of an Éra: A Writer's Way In‸"],
    ["‸how NASA put vitamin A on the iPhone‸", "‸How NASA Put Vitamin A on the iPhone‸"],
    ["## ‸what it is for {#aims}‸", "## ‸What It Is For {#aims}‸"],
    ["‸see README.md and node.js‸", "‸See README.md and Node.js‸"],
    ["‸THE END OF A `b` DAY\nby the BBC‸", "‸The End of a `b` Day\nBy the BBC‸"],
  ],
  enter: [
    continueList,
    ["- a‸", "- a\n- ‸"],
    ["- [x] a‸", "- [x] a\n- [ ] ‸"],
    ["1. a‸\n2. b", "1. a\n2. ‸\n3. b"],
    ["- a\n\n- b‸", "- a\n\n- b\n\n- ‸"],
    ["> a‸", "> a\n> ‸"],
    ["- a\n- ‸", "- a\n\n‸"],
    ["- a\n  - b\n  - ‸", "- a\n  - b\n- ‸"],
    ["```\n- a‸\n```", null],
    ["plain‸", null],
  ],
  backspace: [deleteListMark, ["- ‸", "‸"], ["- a‸", null]],
  tab: [
    shift("in"),
    ["- a\n- b‸", "- a\n  - b‸"],
    ["1. a\n2. b‸", "1. a\n   1. b‸"],
    ["- a\n\t- b\n\t- c‸", "- a\n\t- b\n\t\t- c‸"],
    ["- a\n  - b‸", "- a\n  - b‸"],
    ["- a\n  - b\n- c‸", "- a\n  - b\n  - c‸"],
    ["1. a\n2. b‸\n   - child\n\n   more\n3. c", "1. a\n   1. b‸\n      - child\n\n      more\n2. c"],
    ["1. a\n   1. x\n2. ‸b\n3. c\n‸4. d", "1. a\n   1. x\n   2. ‸b\n   3. c\n‸2. d"],
    ["1. a\n   - x\n2. b‸", "1. a\n   - x\n   - b‸"],
    ["1. a\n1. b‸\n1. c", "1. a\n   1. b‸\n1. c"],
    ["8. a\n9. b‸\n10. c\n    - d", "8. a\n   1. b‸\n9. c\n   - d"],
    ["> - a\n> - b‸\n>   c", "> - a\n>   - b‸\n>     c"],
    ["- a\n- ‸", "- a\n  - ‸"],
    ["```\n‸\n```", "```\n    ‸\n```"],
    ["```\n- a\n- b‸\n```", "```\n- a\n- b    ‸\n```"],
    ["```\nif\n\ta\n‸", "```\nif\n\ta\n\t‸"],
    ["- a\n  ```\n  ‸b\n\n    c\n  ```‸", "- a\n  ```\n    ‸b\n\n      c\n  ```‸"],
    ["plain‸", null],
  ],
  "shift-tab": [
    shift("out"),
    ["1. a\n   - b‸\n2. c", "1. a\n2. b‸\n3. c"],
    ["1. a\n   1. b‸\n      - child\n   2. c\n2. d", "1. a\n2. b‸\n   - child\n   - c\n3. d"],
    ["1. a\n   1. x\n   2. b‸\n   3. c", "1. a\n   1. x\n2. b‸\n   1. c"],
    ["- a\n  - b\n  - ‸", "- a\n  - b\n- ‸"],
    ["- a‸", "- a‸"],
    ["> ```\n>     a‸\n> ```", "> ```\n> a‸\n> ```"],
    ["- ```\n  a‸\n  ```", "- ```\n  a‸\n  ```"],
  ],
};

testCases(CASES);

test("a list continues under front matter, but not inside it", () => {
  expect(outcome(continueList, "- a‸", "---\ntitle: x\n---\n")).toBe("- a\n- ‸");
  expect(outcome(continueList, "tags:\n- a‸\n---\n", "---\n")).toBe(null);
});

test("front matter keeps its case, and takes no marks", () => {
  expect(outcome(upperCase, "‸---\ntitle: x\n---\na‸")).toBe("‸---\ntitle: x\n---\nA‸");
  expect(outcome(toggleBold, "‸---\ntitle: x\n---\na‸")).toBe("‸---\ntitle: x\n---\n**a‸**");
});

test("nesting renumbers a long list to its end", () => {
  const items = (first, count) => Array.from({ length: count }, (_, at) => `${first + at}. item\n`).join("");
  const nested = outcome(shift("in"), `${items(1, 3000)}3001. b‸\n${items(3002, 3000)}`);
  expect(nested).toBe(`${items(1, 3000)}      1. b‸\n${items(3001, 3000)}`);
});

test("a toggle twice gives the original", () => {
  const words = fc.array(fc.constantFrom("one", "(two)", "thrée,", "[a b](c)", "~~d e~~", "$x$"), {
    minLength: 1,
    maxLength: 4,
  });
  const starts = fc.constantFrom("", "# ", "- ", "1. ", "> ", "- [ ] ");
  const line = fc.tuple(starts, words).map(([start, all]) => start + all.join(" "));
  const block = fc.oneof(
    line,
    line,
    fc.constantFrom("---", "```\ncode\n```", "| a | b |\n|-|-|\n| c | d |", "a\nb"),
  );
  const texts = fc
    .array(block, { minLength: 1, maxLength: 4 })
    .map((blocks) => `a\n\n${blocks.join("\n\n")}`);
  const toggles = fc.constantFrom(toggleBold, toggleItalic, toggleCode);
  const property = fc.property(texts, fc.nat(), fc.nat(), toggles, (text, one, other, toggle) => {
    const [from, to] = [one, other].map((place) => place % (text.length + 1)).sort((a, b) => a - b);
    fc.pre(from < to);
    const once = outcome(toggle, `${text.slice(0, from)}‸${text.slice(from, to)}‸${text.slice(to)}`);
    expect(unmarked(outcome(toggle, once))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("nesting moves an item with all that it holds, and Shift+Tab gives the original", () => {
  const { list } = fc.letrec((tie) => ({
    list: fc.record({
      first: fc.constantFrom("-", "*", 1),
      items: fc.array(tie("item"), { minLength: 1, maxLength: 11, size: "max" }),
    }),
    item: fc.record({
      more: fc.constantFrom([], ["more"], ["```", "- code", "```"]),
      inner: fc.option(tie("list"), { maxDepth: 2, freq: 2, depthSize: "small" }),
    }),
  }));
  const linesOf = ({ first, items }) =>
    items.flatMap(({ more, inner }, index) => {
      const marker = first === 1 ? `${index + 1}. ` : `${first} `;
      const held = [...more, ...(inner ? linesOf(inner) : [])];
      return [
        `${marker}${index ? "later" : "item"}`,
        ...held.map((line) => " ".repeat(marker.length) + line),
      ];
    });
  const itemsOf = (text) => markdown.parse(text, {}).filter(({ type }) => type === "list_item_open");

  const property = fc.property(list, fc.nat(), fc.constantFrom("", "> "), (shape, place, quote) => {
    const lines = linesOf(shape).map((line) => quote + line);
    const text = lines.join("\n");
    const before = itemsOf(text);
    const movable = before.filter(({ map }) => lines[map[0]].endsWith("later"));
    fc.pre(movable.length > 0);
    const [first, end] = movable[place % movable.length].map;
    const nested = outcome(shift("in"), lines.with(first, `${lines[first]}‸`).join("\n"));
    const deeper = before.map(({ level, map }) => level + (map[0] >= first && map[0] < end ? 2 : 0));
    expect(itemsOf(unmarked(nested)).map(({ level }) => level)).toEqual(deeper);
    expect(unmarked(outcome(shift("out"), nested))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
