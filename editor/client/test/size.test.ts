import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_ERROR_BYTES, MAX_RESULT_BYTES } from "../src/protocol/generated";
import { startThread } from "../src/tools/comments/writer-actions";
import { retype, tabWith, typeAfter } from "./sections/support";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const chapter = (number) =>
  `# Chapter ${number}\n\nOpening.\n\n${times(9, (part) => `## Part ${part}\n\nText.\n\n${times(4, (step) => `### Step ${step}\n\nMore "text".\n\n`)}`)}`;
const BOOK = times(25, chapter);

async function bounded(tab, tool, args = {}) {
  const result = await tab.call(tool, args);
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(
    result.error ? MAX_ERROR_BYTES : MAX_RESULT_BYTES,
  );
  return result;
}

async function pagesOf(tab, tool, args = {}) {
  const pages = [await bounded(tab, tool, args)];
  for (let [last] = pages; last.next_line ?? last.next_offset; last = pages.at(-1)) {
    const place = last.next_line
      ? { start_line: last.next_line, start_column: last.next_column ?? null }
      : { offset: last.next_offset };
    pages.push(await bounded(tab, tool, { ...args, ...place }));
  }
  return pages;
}

const joined = (pages) => pages.map(({ content }) => content).join("");

test("the pages of any text fit, add up to it, and count as having read it", async () => {
  const run = fc.tuple(fc.constantFrom("word ", "😀", '"\\', "\t", "line\n", "\n", "\u0001"), fc.nat(12_000));
  await fc.assert(
    fc.asyncProperty(fc.array(run, { maxLength: 6 }), fc.boolean(), async (runs, isSection) => {
      const text = `# A\n\n${runs.map(([piece, count]) => piece.repeat(count)).join("")}`;
      const tab = await tabWith(text);
      const pages = await (isSection
        ? pagesOf(tab, "get_section", { section: "A" })
        : pagesOf(tab, "read_document"));
      expect(joined(pages) === text && pages.every(({ content }) => content.isWellFormed())).toBe(true);
      expect((await tab.call("write_document", { content: "x" })).accepted).toBe(true);
    }),
    { numRuns: 25 },
  );
});

describe("an outline", () => {
  test("that is large is cut by depth, without false flags, and max_level gives all of it", async () => {
    const tab = await tabWith(BOOK);
    typeAfter(tab, "Opening.", "!");
    const { sections, total, max_level, hint } = await bounded(tab, "get_structure");
    expect([sections.length, total, max_level]).toEqual([250, 1150, 2]);
    expect([sections[0].dirty, Object.keys(sections[1]), hint]).toEqual([
      true,
      ["id", "heading", "line_start", "line_end", "level"],
      expect.stringContaining("get_section"),
    ]);
    const all = (await tab.call("get_structure", { max_level: 6 })).sections;
    expect([all.length, all[1].dirty]).toEqual([1150, false]);
  });

  test("that is flat comes in pages, and so do dirty sections and comments", async () => {
    const tab = await tabWith("");
    tab.type(`# Title\n\n${times(1000, (index) => `## Day ${index}\n\n`)}`);
    for (let count = 0; count < 40; count++) startThread(tab, { from: 0, to: 5 }, "x".repeat(2000));
    const count = async (tool, field) => (await pagesOf(tab, tool)).flatMap((page) => page[field]).length;
    expect([
      await count("get_structure", "sections"),
      await count("get_dirty_regions", "dirty_sections"),
      await count("list_comments", "threads"),
    ]).toEqual([1001, 1001, 40]);
    const { subsections, subsections_omitted } = await bounded(tab, "get_section", { section: "Title" });
    expect(subsections.length + subsections_omitted).toBe(1000);
  });
});

describe("a partial reading", () => {
  const LONG = `# Long\n\n${times(3000, (index) => `Line ${index} of many.\n`)}`;

  test("allows no write_document, until the rest is read", async () => {
    const tab = await tabWith(BOOK + BOOK);
    const { content, content_hash } = await bounded(tab, "read_document");
    await tab.reload();
    for (const expected_hash of [null, content_hash])
      expect((await tab.call("write_document", { content, expected_hash })).error.message).toContain(
        "only a part",
      );
    await pagesOf(tab, "read_document");
    expect((await tab.call("write_document", { content })).accepted).toBe(true);
  });

  test("is completed by reading on from wherever write_document's refusal says", async () => {
    const tab = await tabWith(LONG);
    let page = await tab.call("read_document");
    while (page.next_line) {
      const { error } = await tab.call("write_document", { content: "x" });
      expect(error.next_line).toBe(page.next_line);
      page = await tab.call("read_document", { start_line: error.next_line });
    }
    expect((await tab.call("write_document", { content: "x" })).accepted).toBe(true);
  });

  test("of a section gives no section_hash, and allows no rewrite", async () => {
    const tab = await tabWith(LONG);
    const page = await bounded(tab, "get_section", { section: "Long" });
    expect(page).not.toHaveProperty("section_hash");
    for (const [tool, args] of [
      ["replace_section", { content: page.content }],
      ["delete_section", {}],
    ])
      expect((await bounded(tab, tool, { section: "Long", ...args })).error.code).toBe("CONTENT_CHANGED");
    expect(tab.text).toBe(LONG);
  });

  test.each([
    ["get_section", { section: "Long" }, "replace_section"],
    ["read_document", {}, "write_document"],
  ])("by %s is not made whole by an earlier chat's pages", async (read, args, write) => {
    const tab = await tabWith(LONG);
    await pagesOf(tab, read, args);
    const { content } = await tab.call(read, args);
    await tab.reload();
    expect((await tab.call(write, { ...args, content })).error?.code).toBe("CONTENT_CHANGED");
    await pagesOf(tab, read, args);
    await tab.call(write, { ...args, content });
    expect(tab.text === content).toBe(true);
  });

  test("that was asked for takes nothing from an earlier whole one", async () => {
    const tab = await tabWith("# A\n\nOne.\n\nTwo.\n");
    await tab.call("read_document");
    await tab.call("read_document", { max_lines: 3 });
    expect((await tab.call("replace_section", { section: "A", content: "New." })).merged).toBe(false);
  });

  test.each([
    ["typing above", true, (tab) => typeAfter(tab, "Mine.", "!")],
    ["a new line above", true, (tab) => typeAfter(tab, "Mine.", "\n")],
    ["another reading", true, (tab) => tab.call("get_section", { section: "A" })],
    ["a reload", true, (tab) => tab.reload()],
    ["a line less above, which skips one", false, (tab) => retype(tab, "Mine.\n", "")],
    ["typing in the first page", false, (tab) => retype(tab, "Line 1 ", "Line I ")],
    ["a lost first page", false, (tab) => tab.cutOffLastDelivery()],
  ])("goes on after %s: %s", async (_name, goesOn, interrupt) => {
    const tab = await tabWith(`# A\n\nMine.\n\n${LONG}`);
    let page = await tab.call("get_section", { section: "Long" });
    await interrupt(tab);
    while (page.next_line)
      page = await tab.call("get_section", { section: "Long", start_line: page.next_line });
    const { error } = await tab.call("delete_section", { section: "Long" });
    expect(["section_hash" in page, !error]).toEqual([goesOn, goesOn]);
  });

  test("is not vouched for by the hash of a whole text that never arrived", async () => {
    const tab = await tabWith(LONG);
    await tab.call("read_document", { max_lines: 1e6 });
    tab.cutOffLastDelivery();
    const { content, content_hash: expected_hash } = await tab.call("read_document");
    expect((await tab.call("write_document", { content, expected_hash })).error?.code).toBe(
      "CONTENT_CHANGED",
    );
  });

  test("is judged by bytes, as clients judge it", async () => {
    const tab = await tabWith(`# Long\n\n${`${"語".repeat(99)}\n`.repeat(200)}`);
    await tab.call("get_section", { section: "Long", max_lines: 1e6 });
    const { error } = await bounded(tab, "replace_section", { section: "Long", content: "# Long\n" });
    expect(error.code).toBe("CONTENT_CHANGED");
  });

  test("is what a result too large to be shown is, though a program can vouch for it with its hash", async () => {
    const tab = await tabWith(LONG);
    typeAfter(tab, "many.", "!");
    await tab.call("get_structure");
    const { content, content_hash } = await tab.call("read_document", { max_lines: 1e6 });
    expect([content, (await tab.call("get_dirty_regions")).dirty_sections.length]).toEqual([tab.text, 1]);
    expect((await tab.call("write_document", { content: "x" })).error.code).toBe("CONTENT_CHANGED");
    expect((await tab.call("write_document", { content: "x", expected_hash: content_hash })).accepted).toBe(
      true,
    );
  });
});

test("every other result and error is cut to size, and says so", async () => {
  const line = "word ".repeat(20_000);
  const tab = await tabWith(`${line}\n${line}\n${times(60, () => `\n${"Twin ".repeat(100)}\n---\n`)}`);
  tab.session.dispatch({ selection: { anchor: 0, head: 90_000 } });
  startThread(tab, { from: 0, to: 90_000 }, "Shorten");
  expect((await bounded(tab, "get_cursor_context")).selection).toMatch(/^word.{15000,}…$/);
  expect((await bounded(tab, "poll_context")).events[0].data.instruction).toBe("Shorten");
  expect((await bounded(tab, "search_document", { query: line.slice(0, 5000) })).truncated).toBe(true);
  expect((await bounded(tab, "get_section", { section: "Twin ".repeat(100) })).error).toMatchObject({
    code: "SECTION_AMBIGUOUS",
    truncated: true,
  });
  const reply = { reply_to: "\u0001".repeat(9000), text: "Done." };
  expect((await bounded(tab, "add_comment", reply)).error.code).toBe("COMMENT_NOT_FOUND");
  expect(await bounded(tab, "append", { text: "# a\n".repeat(5000) })).toMatchObject({ truncated: true });
  expect(tab.text.endsWith("# a\n".repeat(5000))).toBe(true);
});

describe("an embedded image", () => {
  const image = (letter, length = 4000) => `![map](data:image/png;base64,${letter.repeat(length)}==)`;

  test("of 5 MB is read as a stand-in, which is written back as the same bytes", async () => {
    const text = `# A\n\nBefore ${image("A", 5e6)} after.\n`;
    const tab = await tabWith(text);
    const { content, next_line } = await bounded(tab, "read_document");
    expect([content.length < 100, next_line]).toEqual([true, undefined]);
    await tab.call("replace_section", { section: "A", content: content.replace("Before", "First") });
    expect(tab.text === text.replace("Before", "First")).toBe(true);
  });

  test("can be quoted, taken out and put back elsewhere, and max_lines gives its bytes", async () => {
    const tab = await tabWith(`# A\n\n${image("B")}\n\n# B\n`);
    const [standIn] = /!\[.*\)/.exec((await tab.call("get_section", { section: "A" })).content);
    expect((await tab.call("replace_text", { search: `${standIn}\n\n`, replace: "" })).matched).toContain(
      standIn,
    );
    await tab.call("append", { text: standIn });
    expect((await tab.call("read_document", { max_lines: 99 })).content).toBe(
      `# A\n\n# B\n\n${image("B")}\n`,
    );
  });

  test("has the same stand-in in a request, a selection and a comment, with the words after it", async () => {
    const text = `Before ${image("D", 50_000)} after.`;
    const tab = await tabWith(text);
    tab.session.dispatch({ selection: { anchor: 0, head: text.length } });
    startThread(tab, { from: 0, to: text.length }, "Move this");
    const { content } = await tab.call("read_document");
    const { selected_text, nearby_text } = (await tab.call("poll_context")).events[0].data;
    const cursor = await tab.call("get_cursor_context");
    const [{ quote }] = (await tab.call("list_comments")).threads;
    expect([selected_text, cursor.selection, quote]).toEqual([content, content, content]);
    for (const near of [nearby_text, cursor.nearby_text])
      expect(near).toContain(/data:[^)]*/.exec(content)[0]);
  });

  test("whose stand-in was mistyped is refused", async () => {
    const tab = await tabWith(image("C"));
    const { content } = await tab.call("read_document");
    expect((await tab.call("append", { text: content.replace(/.\)/, ")") })).error.code).toBe(
      "INVALID_REQUEST",
    );
  });
});
