import { Decoration } from "@codemirror/view";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createState } from "../../src/state/document";

import { styledIn, syntaxStyles } from "../../src/view/markdown/highlight";
import { lengthensWord } from "../../src/view/markdown/lengthened-word";

const BLOCKS = [
  "# A title here",
  "Under a line\n---",
  "Some *slanted small words* and **more of them** too. ".repeat(12),
  "- one two\n- two `some more code`\n\n  inside it",
  `\`\`\` rust\n${"# not a heading\n\n*plain*\n".repeat(30)}\`\`\``,
  "> quoted text\n> [a long link](there 'its own title') www.example.org and so",
  "| a | b |\n|---|---|\n| ~~c d e~~ | d |",
  "[label]: address\n\n[not]: a definition",
  "A <span hidden > tag and $a + b + c$ here",
  "::: note\nIn a box\n:::",
];
const documents = fc
  .array(fc.constantFrom(...BLOCKS), { minLength: 5, maxLength: 25 })
  .map((blocks) => createState(blocks.join("\n\n"), 1));

const drawn = (state) => Decoration.set(syntaxStyles(state, 0, state.doc.length), true);

function listed(decorations) {
  const all = [];
  for (const each = decorations.iter(); each.value; each.next())
    all.push(`${each.from}-${each.to} ${each.value.spec.class}`);
  return all.sort();
}

test("styles that are found a few blocks at a time are those of the whole text", () => {
  const property = fc.property(documents, (state) => {
    const text = state.doc.toString();
    const whole = styledIn(text, 0, text.length).filter(({ style }) => !style.point);
    const expected = Decoration.set(
      whole.map(({ style, from, to }) => style.range(from, to)),
      true,
    );
    const marks = drawn(state).update({ filter: (from, to) => from < to });
    expect(listed(marks)).toEqual(listed(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a letter that only lengthens a word leaves the styles that parsing again would give", () => {
  const property = fc.property(documents, fc.nat(), fc.constantFrom(..."xxéé *"), (state, place, insert) => {
    const changes = { from: place % state.doc.length, insert };
    const typed = state.update({ changes, userEvent: "input.type" });
    const before = drawn(state);
    fc.pre(lengthensWord(typed, before));
    expect(listed(before.map(typed.changes))).toEqual(listed(drawn(typed.state)));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
