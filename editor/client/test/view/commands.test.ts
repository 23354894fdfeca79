import { describe, expect, test } from "vitest";
import { createState } from "../../src/state/document";
import { editLink, toggleBold, toggleCode, toggleItalic } from "../../src/view/markdown/formatting";
import { lowerCase, titleCase, upperCase } from "../../src/view/markdown/letter-case";
import { continueList, deleteListMark, shiftItems } from "../../src/view/markdown/lists";

const FAR_ABOVE = "Words.\n\n```\n- code\n```\n\n".repeat(1000);

/** "‸" marks the cursor, or both ends of the selection. Null if the command declines. */
function outcome(command, marked, above = "") {
  const [anchor, head] = [marked.indexOf("‸"), marked.replace("‸", "").indexOf("‸")];
  const selection = { anchor: above.length + anchor, head: above.length + (head < 0 ? anchor : head) };
  let state = createState(above + marked.replaceAll("‸", ""), 1).update({ selection }).state;
  if (!command({ state, dispatch: (transaction) => (state = transaction.state) })) return null;
  const { from, to, empty } = state.selection.main;
  expect(state.sliceDoc(0, above.length)).toBe(above);
  return `${state.sliceDoc(above.length, from)}‸${empty ? "" : `${state.sliceDoc(from, to)}‸`}${state.sliceDoc(to)}`;
}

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
  ],
  lower: [lowerCase, ["A ‸ΟΔΟΣ B‸ C", "A ‸οδος b‸ C"]],
  title: [titleCase, ["‸the END of an éra: a writer's way in‸", "‸The End of an Éra: A Writer's Way In‸"]],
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
    shiftItems("in"),
    ["- a\n- b‸", "- a\n  - b‸"],
    ["1. a\n2. b‸", "1. a\n   1. b‸"],
    ["- a\n\t- b\n\t- c‸", "- a\n\t- b\n\t\t- c‸"],
    ["- a\n  - b‸", "- a\n  - b‸"],
    ["- a\n  - b\n- c‸", "- a\n  - b\n  - c‸"],
    ["plain‸", null],
  ],
  "shift-tab": [shiftItems("out"), ["1. a\n   - b‸", "1. a\n- b‸"], ["- a‸", "- a‸"]],
};

describe.each(Object.entries(CASES))("%s", (_name, [command, ...cases]) => {
  test.each(cases)("%j gives %j, also far down a document", (before, expected) => {
    expect(outcome(command, before)).toBe(expected);
    expect(outcome(command, before, FAR_ABOVE)).toBe(expected);
  });
});

test("a list continues under front matter, but not inside it", () => {
  expect(outcome(continueList, "- a‸", "---\ntitle: x\n---\n")).toBe("- a\n- ‸");
  expect(outcome(continueList, "tags:\n- a‸\n---\n", "---\n")).toBe(null);
});
