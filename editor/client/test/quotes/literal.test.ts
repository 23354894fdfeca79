import { Text } from "@codemirror/state";
import fc from "fast-check";
import { expect, test } from "vitest";
import { occurrences } from "../../src/text/literal";
import { tabWith } from "../support/tab";

test("the literal search finds what a plain scan finds, overlaps and line breaks included", () => {
  const text = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "a", "b", "\n"), minLength, maxLength, size: "max" });
  fc.assert(
    fc.property(text(0, 400), text(1, 6), fc.nat(50), (content, query, skipped) => {
      const from = Math.min(skipped, content.length);
      const expected = [...content]
        .map((_, at) => at)
        .filter((at) => at >= from && content.startsWith(query, at));
      const doc = Text.of(content.split("\n"));
      expect([...occurrences(doc, query, { from, to: doc.length })]).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a replacement is plain text, and the cursor inside the quote stays", async () => {
  const tab = await tabWith("# Fees\nThe pri‸ce is TBD today.\n");
  const result = await tab.call("replace_text", { search: "price is TBD", replace: "price is $1 $` \\0" });
  expect(tab.shown()).toBe("# Fees\nThe pri‸ce is $1 $` \\0 today.\n");
  expect(result).toMatchObject({ matched: "price is TBD", line: 2, replacements: 1, fuzzy_applied: false });
});

test("overlapping matches are ambiguous, and all takes those that are apart", async () => {
  const tab = await tabWith("ha ha ha");
  const { error } = await tab.call("replace_text", { search: "ha ha", replace: "ho" });
  expect(error).toMatchObject({ code: "FUZZY_MATCH_AMBIGUOUS", total: 2 });
  await tab.call("replace_text", { search: "ha ha", replace: "ho", options: { all: true } });
  expect(tab.text).toBe("ho ha");
});

test.each([
  [{ occurrence: 2 }, "# A\nfig pear\n# B\nfig\n"],
  [{ section: "B" }, "# A\nfig fig\n# B\npear\n"],
  [{ section: "A", all: true }, "# A\npear pear\n# B\nfig\n"],
])("options %j choose among matches", async (options, expected) => {
  const tab = await tabWith("# A\nfig fig\n# B\nfig\n");
  await tab.call("replace_text", { search: "fig", replace: "pear", options });
  expect(tab.text).toBe(expected);
});

test("an occurrence past the last is refused with the count", async () => {
  const tab = await tabWith("fig fig");
  const { error } = await tab.call("replace_text", {
    search: "fig",
    replace: "",
    options: { occurrence: 3 },
  });
  expect(error).toMatchObject({ code: "FUZZY_MATCH_FAILED", total: 2 });
  expect(tab.text).toBe("fig fig");
});

test("a quote does not stop between a letter and its accent", async () => {
  const tab = await tabWith("re\u0301sume\u0301 and sume");
  await tab.call("replace_text", { search: "sume", replace: "x" });
  expect(tab.text).toBe("re\u0301sume\u0301 and x");
});

test("search_document sees through case, wrapping and curly quotes, and counts past its limit", async () => {
  const tab = await tabWith("# İz\nIt’s late. it's\nlate\n# B\nIT'S LATE");
  const { matches, total } = await tab.call("search_document", { query: "it's late", limit: 2 });
  expect(total).toBe(3);
  expect(matches).toMatchObject([
    { line: 2, text: "It’s late", context: "It’s late. it's" },
    { line: 2, text: "it's\nlate" },
  ]);
  expect((await tab.call("search_document", { query: "LATE", case_sensitive: true })).total).toBe(1);
  expect((await tab.call("search_document", { query: "late", section: "B" })).total).toBe(1);
});
