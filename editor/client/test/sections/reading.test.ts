import { describe, expect, test } from "vitest";
import { dirtyCount } from "../../src/state/sections";
import { dirtyHeadings, idOf, idsOf, retype, tabWith, typeAfter } from "./support";

const BOOK = "# A\n\na\n\n## B\n\nb\n\n### C\n\nc\n\n# D\n\nd\n";

test("get_structure gives each section's lines, down to a level", async () => {
  const tab = await tabWith(`top\n${BOOK}`);
  const { sections } = await tab.call("get_structure", { max_level: 2 });
  expect(
    sections.map(({ heading, level, line_start, line_end }) => [heading, level, line_start, line_end]),
  ).toEqual([
    [null, 0, 1, 1],
    ["A", 1, 2, 5],
    ["B", 2, 6, 9],
    ["D", 1, 14, 17],
  ]);
});

test("get_section gives the subsections' text only when asked", async () => {
  const tab = await tabWith(BOOK);
  const subsections = [{ id: idOf(tab, "C"), heading: "C", level: 3, line_start: 9, line_end: 12 }];
  expect(await tab.call("get_section", { section: "B" })).toMatchObject({
    content: "## B\n\nb\n\n",
    line_end: 8,
    subsections,
  });
  expect(await tab.call("get_section", { section: "B", include_subsections: true })).toMatchObject({
    content: "## B\n\nb\n\n### C\n\nc\n\n",
    line_end: 12,
  });
});

test.each([1, 3, 15, 100])("pages of %i lines add up to the document", async (max_lines) => {
  const tab = await tabWith(BOOK);
  let content = "";
  for (let start_line = 1; start_line; ) {
    const page = await tab.call("read_document", { start_line, max_lines });
    expect(page).toMatchObject({ total_lines: 16, sections: 4, content: expect.stringMatching(/\n$/) });
    content += page.content;
    start_line = page.next_line;
  }
  expect(content).toBe(BOOK);
  expect((await tab.call("read_document", { start_line: 17 })).error.code).toBe("INVALID_REQUEST");
});

describe("naming a section", () => {
  const NAMES =
    "# Day\n## 🌱 **Idées**\n## Log\n### log\n# Night\n## Log\n### Deep\n## In > Out\n## `C#`\n## 🎉\n## 🌙\n# Deep\n";

  test.each([
    ["🌱 **Idées**", 2],
    ["## 🌱 **Idées**", 2],
    [" IDÉES ", 2],
    ["log", 4],
    ["Day > Log", 3],
    ["# night>log", 6],
    ["Night > Deep", 7],
    ["Night > Log > Deep", 7],
    ["In > Out", 8],
    ["Night > in > out", 8],
    ["c#", 9],
    ["🌙", 11],
    ["# Deep", 12],
  ])("%j", async (section, line) => {
    expect((await (await tabWith(NAMES)).call("get_section", { section })).line_start).toBe(line);
  });

  test("twins are listed, and a near name is suggested but not taken", async () => {
    const tab = await tabWith(NAMES);
    const refusal = async (section) => (await tab.call("get_section", { section })).error;
    const entry = (line, heading) => ({ id: idsOf(tab)[line - 1], heading, line_start: line });
    expect(await refusal("Log")).toMatchObject({
      code: "SECTION_AMBIGUOUS",
      matches: [entry(3, "Log"), entry(6, "Log")],
    });
    expect(await refusal("Nigh")).toMatchObject({
      code: "SECTION_NOT_FOUND",
      suggestions: [entry(5, "Night")],
    });
    expect(await refusal("Day > Night")).toMatchObject({ code: "SECTION_NOT_FOUND" });
    expect(await refusal("sec_999")).toMatchObject({ code: "SECTION_NOT_FOUND", suggestions: [] });
  });
});

describe("dirty marks", () => {
  test("last until that agent reads the section, through a reload", async () => {
    const tab = await tabWith(BOOK);
    expect(await dirtyHeadings(tab)).toEqual([]);
    typeAfter(tab, "b", "!");
    typeAfter(tab, "d", "!");
    expect((await tab.call("get_section", { section: "B" })).dirty).toBe(true);
    await tab.reload();
    expect([await dirtyHeadings(tab), await dirtyHeadings(tab, "checker")]).toEqual([["D"], ["B", "D"]]);
    expect(dirtyCount(tab.state, { session: "checker" })).toBe(2);
    expect(await tab.call("get_dirty_regions")).toMatchObject({
      clean_sections: 3,
      has_unsaved_changes: true,
    });
  });

  test("an agent's own edit makes nothing dirty for it, and hides nothing", async () => {
    const tab = await tabWith(BOOK);
    typeAfter(tab, "d", "!");
    await tab.call("insert_after", { section: "C", text: "more\n\n### N" });
    await tab.call("append", { text: "more" });
    await tab.call("move_section", { section: "D", before: "A" });
    await tab.reload();
    expect([await dirtyHeadings(tab), await dirtyHeadings(tab, "checker")]).toEqual([["D"], ["D", "C", "N"]]);
  });

  test("a section that spans pages is read with the last, unless an earlier one changed", async () => {
    const tab = await tabWith(BOOK);
    const page = (start_line) => tab.call("read_document", { start_line, max_lines: 2 });
    typeAfter(tab, "a", "!");
    await page(1);
    expect(await dirtyHeadings(tab)).toEqual(["A"]);
    retype(tab, "A", "Z");
    await page(3);
    expect(await dirtyHeadings(tab)).toEqual(["Z"]);
    await page(1);
    await page(3);
    expect(await dirtyHeadings(tab)).toEqual([]);
  });

  test("text that never reached the agent is not read", async () => {
    const tab = await tabWith(BOOK);
    typeAfter(tab, "a", "!");
    await tab.call("read_document");
    tab.cutOffLastDelivery();
    expect((await tab.call("replace_section", { section: "A", content: "x" })).error.code).toBe(
      "CONTENT_CHANGED",
    );
  });
});
