import { Text } from "@codemirror/state";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changedWords, hunksBetween } from "../../src/ui/diff/hunks";

const lines = fc.array(fc.constantFrom("", "", "a", "a b", "b c d", "# e", "f 😀"), {
  minLength: 1,
  maxLength: 14,
});

test("a diff hides no change: its lines turn one text into the other", () => {
  const property = fc.property(lines, lines, (before, after) => {
    const patched = [...before];
    for (const { removed, added } of hunksBetween(Text.of(before), Text.of(after)).reverse()) {
      patched.splice(
        removed.first - 1,
        removed.end - removed.first,
        ...after.slice(added.first - 1, added.end - 1),
      );
    }
    expect(patched).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a deleted line is shown alone, and its words are counted", () => {
  const before = Text.of(["keep", "lose these three", "stay"]);
  const [{ removed, added }, ...others] = hunksBetween(before, Text.of(["keep", "stay"]));
  expect([removed.first, removed.end, added.end - added.first, others]).toEqual([2, 3, 0, []]);
  expect(changedWords(before, [removed])).toBe(3);
});
