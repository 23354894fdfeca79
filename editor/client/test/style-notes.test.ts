import { expect, onTestFinished, test, vi } from "vitest";
import { LONGEST_STYLE_NOTES, looseStyleNotes } from "../src/project/style-notes";
import { MAX_RESULT_BYTES } from "../src/protocol/generated";
import { jsonBytes } from "../src/text/size";
import { tabWithFolder } from "./support/folder";
import { tabWith } from "./support/tab";

const notesFor = async (tab, agent = "drafter", tool = "get_cursor_context") =>
  (await tab.call(tool, {}, agent)).style_notes;

test("each agent gets a folder's notes at first, when they change, and when it may have begun anew", async () => {
  const tab = await tabWithFolder({ "README.md": "# Book\n", "STYLE.md": "British spelling.\n" });
  expect([await notesFor(tab), await notesFor(tab)]).toEqual(["British spelling.", undefined]);
  expect(await notesFor(tab, "checker")).toBe("British spelling.");
  expect(await notesFor(tab, "drafter", "get_structure")).toBe("British spelling.");

  tab.disk.put("STYLE.md", "No adverbs.");
  await vi.waitFor(async () => expect(await notesFor(tab)).toBe("No adverbs."));
  onTestFinished(vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3600_000).mockRestore);
  expect([await notesFor(tab), await notesFor(tab)]).toEqual(["No adverbs.", undefined]);
});

test("long notes are cut, and wait for a result that has room", async () => {
  const tab = await tabWithFolder({
    "README.md": "A line.\n".repeat(9000),
    "STYLE.md": "word ".repeat(3000),
  });
  const page = await tab.call("read_document");
  expect(jsonBytes(page)).toBeLessThanOrEqual(MAX_RESULT_BYTES);
  expect(page.style_notes).toMatch(/get_cursor_context/);
  expect((await notesFor(tab)).slice(LONGEST_STYLE_NOTES)).toMatch(/^… \(cut here/);
});

test("a loose document is shared as notes only once the writer has chosen it", async () => {
  const tab = await tabWith("");
  const { id } = await tab.project.create({ name: "STYLE.md", text: "Short sentences." });
  await tab.project.create({ text: "Draft" });
  expect(await notesFor(tab)).toBeUndefined();
  looseStyleNotes(tab.preferences).value = id;
  expect(await notesFor(tab)).toBe("Short sentences.");
  await tab.project.remove(id);
  expect(await notesFor(tab, "checker")).toBeUndefined();
});
