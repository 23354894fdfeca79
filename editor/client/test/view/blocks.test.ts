import fc from "fast-check";
import { expect, test } from "vitest";
import { markdown } from "../../src/preview/markdown/syntax";
import { setHeading } from "../../src/view/markdown/blocks/headings";
import { toggleList } from "../../src/view/markdown/blocks/list-kinds";
import { toggleCodeBlock, toggleQuote } from "../../src/view/markdown/blocks/wrapping";
import { offers, offersAt, taken } from "../../src/view/markdown/slash";
import { outcome, testCases, unmarked } from "./support";

const LONG = "A line that is long enough to have been wrapped";
const OFFERS = offers(() => {});

/** Takes the first block that the slash offers. */
function slash({ state, dispatch }) {
  const [offer] = offersAt(state, OFFERS);
  if (offer) dispatch(state.update(taken(state, offer)));
  return Boolean(offer);
}

testCases({
  "heading 2": [
    setHeading(2),
    ["‸a", "## ‸a"],
    ["# a‸ #", "## a‸ ##"],
    ["## a‸ ##", "a‸"],
    ["a‸\n===", "a‸\n---"],
    ["a‸\n---", "a‸"],
    ["a‸\nb", "## a‸\nb"],
    [`> ${LONG}\n> b‸`, `> ## ${LONG} b‸`],
    ["- a‸", "- ## a‸"],
    ["‸", "## ‸"],
    ["## ‸", "‸"],
    ["a\n‸\nb", "a\n\n## ‸\n\nb"],
    ["‸## a\n\nb‸", "‸## a\n\n## b‸"],
    ["```\na‸\n```", null],
    ["| a‸ |\n|-|", null],
  ],
  "heading 3": [setHeading(3), ["a‸\n===\nb", "### a‸\nb"]],
  paragraph: [
    setHeading(0),
    ["a\n# b‸\nc", "a\n\nb‸\n\nc"],
    ["> # b‸\n> c", "> b‸\n>\n> c"],
    ["# 1. Start‸", "1\\. Start‸"],
    ["a‸", "a‸"],
  ],
  bullets: [
    toggleList("bullet"),
    ["a‸", "- a‸"],
    ["* x\n\ny\n\na‸", "* x\n\ny\n\n* a‸"],
    ["‸a\nb\n\nc‸", "- ‸a\n- b\n- c‸"],
    [`${LONG}\nb‸`, `- ${LONG}\n  b‸`],
    ["a‸\nb", "- a‸\n\nb"],
    ["> a‸", "> - a‸"],
    ["a‸\n===", "- a‸"],
    ["‸# T\n\na‸", "‸# T\n\n- a‸"],
    ["1. a‸\n   - b\n2. c", "- a‸\n  - b\n- c"],
    ["- [x] a‸", "- a‸"],
    ["‸- a\n- b‸", "‸a\n\nb‸"],
    ["- a\n- b‸\n  - c", "- a\n\nb‸\n- c"],
    ["- a\n\t- b‸", "- a\n\n\tb‸"],
    ["- ‸", "‸"],
    ["a\n‸", "a\n\n- ‸"],
    ["+ a\n‸", "+ a\n+ ‸"],
    ["    code‸", null],
  ],
  numbers: [
    toggleList("number"),
    ["‸a\n\nb‸", "1. ‸a\n2. b‸"],
    ["1) a\n2) b\n\nc‸", "1) a\n2) b\n\n3) c‸"],
    ["- a\n- b‸\n  - c\n\n  d\n- [x] e", "1. a\n2. b‸\n   - c\n\n   d\n3. [x] e"],
    ["- ‸a\n  - b\n    more\n- c‸", "1. ‸a\n   1. b\n      more\n2. c‸"],
  ],
  tasks: [
    toggleList("task"),
    ["a‸", "- [ ] a‸"],
    ["1. a‸\n2. b", "1. [ ] a‸\n2. b"],
    ["- ‸", "- [ ] ‸"],
    ["- [x] ‸a\n- b‸", "- [x] ‸a\n- [ ] b‸"],
    ["- [x] a‸", "a‸"],
  ],
  quote: [
    toggleQuote,
    ["a‸\nb\n\nc", "> a‸\n> b\n\nc"],
    ["‸a\n\n- b‸\n- c", "> ‸a\n>\n> - b‸\n> - c"],
    ["> a‸\n>\n>b", "a‸\n\nb"],
    ["> a\n>\n> > b‸\n> > c", "> a\n>\n> b‸\n> c"],
    ["a\n> b‸", "a\n\nb‸"],
    ["‸", "> ‸"],
  ],
  "code block": [
    toggleCodeBlock,
    ["a‸", "```\na‸\n```"],
    ["‸", "```\n‸\n```"],
    ["~~~\nx\n~~~\n\n‸", "~~~\nx\n~~~\n\n~~~\n‸\n~~~"],
    ["a ``` b‸", "````\na ``` b‸\n````"],
    ["> - a‸\nb", "> - ```\n>   a‸\n>   b\n>   ```"],
    ["x\n```js\na‸\n```\ny", "x\n\na‸\n\ny"],
    ["- ```\n  a‸\n  ```", "- a‸"],
    ["```\n‸\n```", "‸"],
  ],
  slash: [
    slash,
    ["/h2‸", "## ‸"],
    ["a\n/Num‸\nb", "a\n\n1. ‸\n\nb"],
    ["> /todo‸", "> - [ ] ‸"],
    ["- a\n\n  /code‸", "- a\n\n  ```\n  ‸\n  ```"],
    ["/callout‸", "> [!NOTE]\n> ‸"],
    ["/math‸", "$$\n‸\n$$"],
    ["/dia‸", "```mermaid\nflowchart LR\n  Start --> End‸\n```"],
    ["a\n/rule‸", "a\n\n---\n\n‸"],
    ["a[^1].\n\n/foot‸\n\n[^1]: b", "a[^1].[^2]\n\n[^2]: ‸\n\n[^1]: b"],
    ...[
      "/etc",
      "/usr",
      "/home",
      "/tmp",
      "/lib",
      "/dev",
      "/table/",
      "/code.py",
      "//",
      "/ ",
      "a /",
      "and/",
    ].map((path) => [`${path}‸`, null]),
    ["/‸a", null],
    ["```\n/‸\n```", null],
    ["$$\n/‸\n$$", null],
    ["a\n\n    /‸", null],
    ["<!--\n/‸\n-->", null],
  ],
});

test("front matter is no block, and a rule does not open one", () => {
  for (const command of [slash, setHeading(1), toggleQuote, toggleCodeBlock, toggleList("task")])
    expect(outcome(command, "---\na: b\n/‸\n---\n")).toBe(null);
  expect(outcome(slash, "/rule‸")).toBe("***\n\n‸");
});

const blocks = fc.constantFrom(
  ...[
    "one two",
    `${LONG}\nthree`,
    "# four",
    "five\n---",
    "- six\n- seven\n  - eight",
    "9. nine\n10. ten\n\n    more",
  ],
  ...["- [x] done", "> said\n> twice", "> - inner", "```\ncode\n```", "| left | right |\n|-|-|"],
);
const selections = fc
  .tuple(fc.array(blocks, { minLength: 1, maxLength: 4 }), fc.nat(), fc.option(fc.nat(), { freq: 2 }))
  .map(([all, one, other]) => {
    const text = all.join("\n\nbetween\n\n");
    const [from, to] = [one, other ?? one].map((place) => place % (text.length + 1)).sort((a, b) => a - b);
    return `${text.slice(0, from)}‸${from < to ? `${text.slice(from, to)}‸` : ""}${text.slice(to)}`;
  });

test("a change of heading, list or quote leaves every word as it reads, and code as code", () => {
  const read = (text) =>
    markdown
      .parse(unmarked(text), {})
      .flatMap(({ type, content }) =>
        type === "inline"
          ? (content.replace(/^<span.*?<\/span>|^\[ \]$/, "").match(/\S+/g) ?? [])
          : content || [],
      );
  const commands = fc.constantFrom(
    ...[0, 1, 3].map(setHeading),
    ...["bullet", "number", "task"].map(toggleList),
    toggleQuote,
  );
  const property = fc.property(selections, commands, (text, command) => {
    expect(read(outcome(command, text) ?? text)).toEqual(read(text));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("putting text in a quote or a code block, and taking it out, gives the original", () => {
  const property = fc.property(selections, fc.constantFrom(toggleQuote, toggleCodeBlock), (text, command) => {
    const once = outcome(command, text);
    const isOnText = text.split("‸")[1].trim() || !/\n‸\n|‸\n+‸/.test(text);
    fc.pre(once?.length > text.length && isOnText && !/^[^‸]*\n‸\n[^‸]*$/.test(text));
    expect(unmarked(outcome(command, once))).toBe(unmarked(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
