import fc from "fast-check";
import { expect, test } from "vitest";
import { applied, difference } from "../../src/text/difference";
import { merge } from "../../src/text/merge";
import { RUNS } from "./generators";

const changes = (before, after) =>
  difference(before, after).map(({ from, to, insert }) => [before.slice(from, to), insert]);

test.each([
  ["whole words", "the cat sat", "the cart sat", [["cat", "cart"]]],
  ["neighbouring words as one", "a big red box", "a small blue box", [["big red", "small blue"]]],
  [
    "a whole sentence",
    "The cat sat. The end.",
    "The cat sat. The dog ran. The end.",
    [["", " The dog ran."]],
  ],
  ["single characters where there are no spaces", "今日は晴れです", "今日は雨です", [["晴れ", "雨"]]],
  ["whole emoji", "a 👩‍👩‍👧 b", "a 👩‍👩‍👦 b", [["👩‍👩‍👧", "👩‍👩‍👦"]]],
  [
    "only the line breaks of rewrapped text",
    "one two\nthree",
    "one\ntwo three",
    [
      [" ", "\n"],
      ["\n", " "],
    ],
  ],
])("a difference replaces %s", (_name, before, after, expected) => {
  expect(changes(before, after)).toEqual(expected);
});

test("a difference leads to the new text, and splits no word or surrogate pair", () => {
  const text = fc
    .array(fc.constantFrom("cat", "cart", " ", " ", "\n", "\n\n", ". ", "😀", "😁", "𝒜", "é", "字"), {
      size: "medium",
    })
    .map((parts) => parts.join(""));
  const property = fc.property(text, text, (before, after) => {
    const found = difference(before, after);
    expect(applied(before, found)).toBe(after);
    for (const { from, to, insert } of found) {
      expect(insert.isWellFormed() && before.slice(from, to).isWellFormed()).toBe(true);
      for (const edge of [from, to]) expect(before.slice(edge - 1, edge + 1)).not.toMatch(/^[a-z]{2}$/);
    }
  });
  fc.assert(property, { numRuns: 300 * RUNS });
});

test("a huge rewrite is exact, however coarse", () => {
  const words = (step) => Array.from({ length: 100_000 }, (_, index) => `w${(index * step) % 997}`).join(" ");
  expect(applied(words(3), difference(words(3), words(5))) === words(5)).toBe(true);
});

const MERGES = [
  ["different sentences", "One. Two.", "One. Mine.", "First. Two.", "First. Mine."],
  ["a sentence added after a changed one", "One.", "One. Mine.", "First.", "First. Mine."],
  ["both adding at the end", "One.", "One.\n\nMine.", "One. Yours.", "One. Yours.\n\nMine."],
  [
    "a changed sentence and additions to it",
    "One.",
    "One. Mine.",
    "First.\n\nYours.",
    "First. Mine.\n\nYours.",
  ],
  ["an addition that the other side has seen", "One.", "One. Mine.", "First. Mine.", "First. Mine."],
  ["an opening that the other side has seen", "One.", "Mine. One.", "Mine. First.", "Mine. First."],
  ["an addition that the other side has elsewhere", "One. Two.", "One. Two. Mine.", "Mine. One. Two.", null],
  ["the same change", "One. Two.", "Uno. Two.", "Uno. Dos.", "Uno. Dos."],
  ["list items", "1. one\n2. two", "1. uno\n2. two", "1. one\n2. dos", "1. uno\n2. dos"],
  ["table rows", "| a |\n|---|\n| b |", "| x |\n|---|\n| b |", "| a |\n|---|\n| y |", "| x |\n|---|\n| y |"],
  ["a heading and the line below", "# A\nb", "# X\nb", "# A\ny", "# X\ny"],
  ["lines of code", "```\na\nb\n```", "```\nx\nb\n```", "```\na\ny\n```", "```\nx\ny\n```"],
  ["sentences without spaces", "晴れ。暑い。", "雨。暑い。", "晴れ。寒い。", "雨。寒い。"],
  ["one sentence", "We leave at dawn.", "They leave at dawn.", "We leave at noon.", null],
  ["one wrapped sentence", "We leave\nat dawn.", "They leave\nat dawn.", "We leave\nat noon.", null],
  ["an unfinished sentence", "We leave", "We leave at", "They leave", null],
  ["a change to what the other deleted", "One.\n\nTwo.", "One.\n\nTwo too.", "One.", null],
  ["an addition to a line that the other deleted", "- A.\n- B.", "- A.\n- B. Mine.", "- A.", null],
];

test.each(MERGES)("merging %s", (_name, base, kept, incoming, expected) => {
  expect(merge(base, kept, incoming)).toBe(expected);
  const inLongText = (text) => text && `${"Filler goes here.\n\n".repeat(600)}# Last\n\n${text}`;
  expect(merge(inLongText(base), inLongText(kept), inLongText(incoming))).toBe(inLongText(expected));
});

test("changes to different sentences always merge, into exactly both", () => {
  const sentence = fc.record({ by: fc.nat(2), adds: fc.boolean(), gap: fc.constantFrom(" ", "\n", "\n\n") });
  const property = fc.property(fc.array(sentence, { minLength: 1 }), (sentences) => {
    const version = (...sides) =>
      sentences
        .map(({ by, adds, gap }, index) => {
          const changed = adds
            ? `Line ${index} stays. Side ${by} adds ${index}.`
            : `Line ${index} is by ${by}.`;
          return (sides.includes(by) ? changed : `Line ${index} stays.`) + gap;
        })
        .join("");
    expect(merge(version(), version(1), version(2))).toBe(version(1, 2));
  });
  fc.assert(property, { numRuns: 200 * RUNS });
});

test("sentences merge within one very long line, in any script", () => {
  const line = Array.from({ length: 2000 }, (_, index) => `第${index}文です。`).join("");
  const edit = (text, index) => text.replace(`第${index}文`, "別の文");
  expect(merge(line, edit(line, 1000), edit(line, 1001)) === edit(edit(line, 1000), 1001)).toBe(true);
});
