import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test, vi } from "vitest";
import { createState, restoreState } from "../../src/state/document";
import { outlineChange, plainHeading, sectionAt, sections } from "../../src/state/sections";
import { toCheckpoint } from "../../src/state/stored/checkpoint";
import { splitTrailingBlankLines } from "../../src/text/blank-lines";
import { createParser } from "../../src/text/dialect";
import { openAfter } from "../../src/text/dialect/colon-fences";
import { frontMatterEnd } from "../../src/text/front-matter";
import { changeIn, RUNS, someChange, trickyDocument } from "./generators";

const headings = (text) => sections(createState(text, 1)).map(({ heading }) => heading);
const shape = (state) => sections(state).map(({ id: _, ...rest }) => rest);

test.each([
  ["nothing", "", [null]],
  ["text without headings", "Just words.\n", [null]],
  ["text before the first heading", "Hello.\n\n# A\n", [null, "A"]],
  ["blank lines before the first heading", "\n \n# A\n", ["A"]],
  ["closing hash marks", "# A ##\n## C# \n### ###\n", ["A", "C#", ""]],
  ["code and comments", "# A\n\n ~~~\n# no\n~~~~\n\n<!--\n# no\n-->\n\n    # no\n# B", ["A", "B"]],
  ["quotes and lists", "> # no\n\n- # no\n\n  # no\n# A", [null, "A"]],
  ["an HTML block, which only a blank line ends", "<div>\n# no\n\n# A", [null, "A"]],
  ["an underline below two lines", "One\ntwo\n---\n", ["One two"]],
  ["an underline below a lazy line", "> quote\nlazy\n===\n", [null]],
  ["an underline below a definition", "[a]: /url\n===\n", [null]],
  ["a definition above an underlined heading", "[a]: /url\nTitle\n===\n", [null, "Title"]],
  ["front matter", "---\n# comment\ntitle: x\n---\nMenu\n====\n", [null, "Menu"]],
  ["a leading rule", "---\n\n# A\n\nSome text.\n\n---\n\n# B\n", [null, "A", "B"]],
  ["a rule above an underlined heading", "---\nFoo\n---\n", [null, "Foo"]],
  ["a list a thousand deep", `${"- ".repeat(1000)}x\n\n# A\n`, [null, "A"]],
  ["TOML front matter", "+++\n# comment\ntitle = 'x'\n+++\n# A", [null, "A"]],
  ["plus signs around prose", "+++\n# A\nSome text.\n+++\n", [null, "A"]],
  ["an equals sign in a formula", "# A\n$$\na\n=\nb\n$$\n\\[\nc\n-\n\\]\n# B", ["A", "B"]],
  ["a formula that a full stop follows", "$$\na\n$$.\n# A", [null, "A"]],
  ["a rule below a table", "| a |\n|---|\n| b |\n---\n", [null]],
  ["a rule below rows that have lost their header", "| a |\n|---|\n\n| b |\n---\n", [null]],
  ["a heading above a row of dashes", "# a | b\n-|-\n", ["a | b"]],
  ["a %% comment", "# A\n%%\n# no\n\nCut. %%\n# B\n%% one line %%\n# C", ["A", "B", "C"]],
  ["nested ::: blocks", "::: {.a}\n::: b\n# no\n:::\n# no\n:::\n# A", [null, "A"]],
  ["a ::: in a code fence", ":::tip\n```\n:::\n```\n# no\n:::\n# A", [null, "A"]],
  [
    "a ::: below a tag, an item or a row",
    ":::a\n<br>\n:::\n:::b\n- c\n  :::\n:::d\ne|f\n-|-\n:::\n# A",
    [null, "A"],
  ],
  ["directives that nothing closes", '::: my.module\n\n:::image source="a.png" :::\n\n# A', [null, "A"]],
  ["an admonition and a footnote", "!!! note\n\n    # no\n\n[^a]: b\n===\n\n# A", [null, "A"]],
])("sections of %s", (_name, text, expected) => {
  expect(headings(text)).toEqual(expected);
});

test("a section knows its heading, body and end", () => {
  const state = createState("Top\n===\nbody\n## Next", 1);
  expect(shape(state)).toEqual([
    { heading: "Top", level: 1, from: 0, bodyFrom: 8, to: 13 },
    { heading: "Next", level: 2, from: 13, bodyFrom: 20, to: 20 },
  ]);
  expect([12, 13, 20].map((position) => sectionAt(state, position).heading)).toEqual(["Top", "Next", "Next"]);
});

test("a plain heading has no inline markup", () => {
  expect(plainHeading("**A** `b` [c](d) ![e](f) <i>g</i> &amp; ~~h~~ [i][j] k_l")).toBe(
    "A b c e g & h i k_l",
  );
  expect(plainHeading("==A== [[b|c]] $d$%%e%% {#f .g}")).toBe("A c d");
  expect(plainHeading("The set {a, b}")).toBe("The set {a, b}");
});

test("after any changes the outline is that of a fresh parse, and of a whole one by markdown-it", () => {
  const whole = createParser();
  const steps = fc.array(fc.array(someChange, { minLength: 1, maxLength: 3 }), {
    maxLength: 12,
    size: "max",
  });
  const property = fc.property(trickyDocument, steps, (text, changes) => {
    let state = createState(text, 1);
    for (const step of changes) {
      const transaction = state.update({ changes: step.map((each) => changeIn(state.doc, each)) });
      const [old, { created, deleted, affected, reshaped }] = [state, outlineChange(transaction)];
      state = transaction.state;
      expect(shape(state)).toEqual(shape(createState(state.doc.toString(), 1)));

      const [before, after] = [old, state].map(
        (each) => new Map(sections(each).map(({ id, from, to }) => [id, each.sliceDoc(from, to)])),
      );
      expect(after.size).toBe(sections(state).length);
      expect(created).toEqual([...after.keys()].filter((id) => !before.has(id)));
      const own = (text) => (reshaped && text ? splitTrailingBlankLines(text)[0] : text);
      expect(affected).toEqual([...after.keys()].filter((id) => own(before.get(id)) !== own(after.get(id))));
      expect(deleted.map(({ id }) => id)).toEqual(
        [...before.keys()].filter((id) => !after.has(id) && before.get(id).trim()),
      );
    }
    const tokens = whole.parse(state.sliceDoc(frontMatterEnd(state.doc)), {});
    let fenced = 0;
    const levels = tokens.flatMap(({ type, level, tag }) => {
      fenced = openAfter(fenced, type);
      return type === "heading_open" && !level && !fenced ? +tag[1] : [];
    });
    expect(sections(state).flatMap(({ level }) => level || [])).toEqual(levels);
  });
  fc.assert(property, { numRuns: 300 * RUNS });
});

/** How many characters the block parser is given while `action` runs. */
function parsedDuring(action) {
  const spy = vi.spyOn(Object.getPrototypeOf(new MarkdownIt().block), "tokenize");
  action();
  const states = new Set(spy.mock.calls.map(([state]) => state));
  spy.mockRestore();
  return [...states].reduce((sum, { src }) => sum + src.length, 0);
}

test.each([
  ["many headings", "## Part\n\nSome words.\n\n".repeat(3000)],
  ["one giant section", `# All\n\n${"Some words.\n\n".repeat(5000)}`],
  ["a huge table", `| a | b |\n|---|---|\n${"| one | two |\n".repeat(5000)}`],
  ["a huge fence", `~~~\n${"# some code\n".repeat(5000)}~~~\n`],
  ["a huge list", "- some item\n".repeat(5000)],
  ["a huge nested list", `1. top\n${"   - some item\n".repeat(5000)}`],
  ["a huge quote", "> Some words.\n>\n".repeat(5000).concat("> End.")],
  ["a huge ::: block", `::: note\n${"## Part\n\nSome words.\n\n".repeat(3000)}:::\n`],
  ["a huge admonition", `!!! note\n${"\n    Some words.\n".repeat(5000)}`],
  ["a huge comment", `%%\n${"Some words.\n\n".repeat(5000)}%%\n`],
  ["a run of footnotes", "[^label]: Some words.\n".repeat(3000)],
  ["a run of definitions", "[label]: /some/address\n".repeat(3000)],
])("a keystroke in %s parses only its surroundings", (_name, text) => {
  const state = createState(text, 1);
  const from = state.doc.lineAt(text.length >> 1).to;
  for (const insert of ["x", "\n"]) {
    const parsed = parsedDuring(() => state.update({ changes: { from, insert } }).state);
    expect(parsed).toBeGreaterThan(0);
    expect(parsed).toBeLessThan(4000);
  }
});

test("a stored section keeps its ID when a later parser reads the text around it differently", () => {
  const stored = toCheckpoint(createState("# A\n\n# B\n\nxxC\n", 7));
  const [a, b] = stored.sections.map(([, id]) => id);
  const [, ...ids] = sections(restoreState({ ...stored, doc: "xxA\n\n# B\n\n# C\n" }, 7)).map(({ id }) => id);
  expect(ids).toEqual([b, expect.not.stringMatching(`^(${a}|${b})$`)]);
});
