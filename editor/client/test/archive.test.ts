import { expect, test } from "vitest";
import { exportedFiles } from "../src/archive/export";
import { importFiles } from "../src/archive/import";
import { originOf } from "../src/archive/read-export";
import { commentsField, statusOf } from "../src/state/comments";
import { LOOSE } from "../src/storage/paths";
import { startThread } from "../src/tools/comments/writer-actions";
import { listed, replace, revert, saved, suggest } from "./review/support";
import { TestTab } from "./support/tab";

const bytesOf = (text) => new TextEncoder().encode(text);
const textOf = (bytes) => new TextDecoder().decode(bytes);
const TEXT = "# Café\r\n\r\nThe cat sat.\r\n\r\nIt was cold.\n\r\n![](images/cat.png)\r\n";
const HISTORY = ".tablacognita/history/Story.md.json";

async function exported(tab, folder = null) {
  const [files, problems] = [new Map(), []];
  for await (const { path, bytes } of exportedFiles(
    tab.project.documents,
    tab.project.sessions,
    folder,
    problems,
  ))
    files.set(path, bytes);
  expect(problems).toEqual([]);
  return files;
}

/** A document with a little of everything. */
async function writer() {
  const tab = await new TestTab().start();
  await tab.project.create({ name: "Story.md", text: TEXT, encoding: "windows-1252" });
  await tab.project.home.write("images/cat.png", bytesOf("a cat"), null);
  await tab.session.update({ tags: ["fiction"] });
  await tab.session.snapshot({ label: "First draft", source: "writer" });
  await replace(tab, "cat sat", "dog sat");
  suggest(tab);
  await replace(tab, "cold", "warm");
  startThread(tab, { from: 2, to: 6 }, "Is this the title?");
  await tab.project.settled();
  return tab;
}

async function imported(files, tab?) {
  tab ??= await new TestTab().start();
  const result = await importFiles(tab.project, LOOSE, files);
  if (result.added[0]) await tab.project.open(result.added[0].id);
  return { tab, ...result };
}

test("an export opens in another browser as it was, and its request waits for the writer", async () => {
  const first = await writer();
  const files = await exported(first);
  expect([...files.keys()].filter((path) => path[0] !== ".")).toEqual(["Story.md", "images/cat.png"]);
  expect(files.get("Story.md")).toEqual((await first.session.file()).bytes);
  expect(originOf(files)).toEqual({ folder: null });

  const { tab, problems } = await imported(files);
  expect(problems).toEqual([]);
  expect(tab.text).toBe(first.text);
  expect((await tab.session.file()).bytes).toEqual(files.get("Story.md"));
  expect(listed(tab)).toEqual(["cat → dog", "cold → warm"]);
  expect(tab.session.record.peek()).toMatchObject({ name: "Story.md", tags: ["fiction"] });
  expect(textOf((await tab.project.home.read("images/cat.png")).bytes)).toBe("a cat");
  const history = async ({ session }) => (await session.history()).map(({ documentId, ...rest }) => rest);
  expect(await history(tab)).toEqual(await history(first));
  const draft = (await history(tab)).find(({ label }) => label === "First draft");
  expect(await tab.project.snapshots.text(tab.session.id, draft.id)).toContain("The cat sat.");

  const [{ anchor, conversation }] = tab.state.field(commentsField);
  expect([tab.state.sliceDoc(anchor.from, anchor.to), statusOf(conversation)]).toEqual(["Café", "note"]);
  expect(tab.events.unseenRequests()).toEqual([]);
  revert(tab);
  expect(await saved(tab)).toBe(TEXT.replace("é", "\uFFFD"));
});

test("importing doubles nothing that is here, and overwrites nothing that has changed", async () => {
  const tab = await writer();
  const files = await exported(tab);
  await tab.project.rename(tab.session.id, "Renamed.md");
  expect(await imported(files, tab)).toMatchObject({
    added: [],
    known: [{ id: tab.session.id }],
    problems: [],
  });

  await tab.project.rename(tab.session.id, "Story.md");
  tab.type("Later. ", 0);
  await tab.project.home.remove("images/cat.png");
  await tab.project.home.write("images/cat.png", bytesOf("another cat"), null);
  const { added, problems } = await imported(files, tab);
  expect(added).toMatchObject([{ name: "Story (2).md" }]);
  expect(problems).toHaveLength(2);
  expect(tab.text).toContain("![](images/cat%20");
  expect(textOf((await tab.project.home.read("Story.md")).bytes)).toMatch(/^Later/);
  expect(textOf((await tab.project.home.read("images/cat.png")).bytes)).toBe("another cat");
  expect(await imported(files, tab)).toMatchObject({ added: [], problems: [] });
  expect(await tab.project.home.list()).toHaveLength(4);
});

test("a file that was edited after its export keeps those edits, to review, and its comments", async () => {
  const files = await exported(await writer());
  files.set("Story.md", bytesOf(TEXT.replace("cat sat", "dog sat").replace("# Café", "# Café\r\n\r\nNew.")));
  const { tab } = await imported(files);
  expect(listed(tab)).toEqual([" → New.", "cat → dog", "cold → warm"]);
  expect(await saved(tab)).toBe(textOf(files.get("Story.md")));
  expect(tab.state.field(commentsField)).toHaveLength(1);
});

test.each([
  ["is damaged", (json) => json.slice(0, 200)],
  ["content.marks.0.length is not a count", (json) => json.replace('"length": 0', '"length": "0"')],
  ["outside the text", (json) => json.replace('"to": 6', '"to": 600')],
  ["a later version", (json) => json.replace('"version": 1', '"version": 2')],
])("a document whose history is unreadable still comes: %s", async (cause, spoil) => {
  const files = await exported(await writer());
  files.set("Story.md", bytesOf("Plain"));
  files.set(HISTORY, bytesOf(spoil(textOf(files.get(HISTORY)))));
  const { tab, problems } = await imported(files);
  expect(tab.text).toBe("Plain");
  expect(problems).toEqual([expect.stringContaining(cause)]);
});

test("a folder in the browser keeps its paths, and nothing lands outside it", async () => {
  const tab = await new TestTab().start();
  const paths = ["part/one.md", "part/map.png", "../out.md", "a:b.md", ".git/config"];
  const { problems } = await importFiles(
    tab.project,
    "book",
    new Map(paths.map((path) => [path, bytesOf(path)])),
  );
  expect(problems).toEqual([expect.stringContaining("“a:b.md” was left out")]);
  const files = await exported(tab, { id: "book", name: "Book" });
  expect(originOf(files)).toEqual({ folder: { id: "book", name: "Book" } });
  expect([...files.keys()].filter((path) => path[0] !== ".")).toEqual(["part/one.md", "part/map.png"]);
});
