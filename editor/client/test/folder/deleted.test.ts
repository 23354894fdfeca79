import { expect, test, vi } from "vitest";
import { listed, replace } from "../review/support";
import { tabWithFolder } from "../support/folder";
import { TestTab } from "../support/tab";
import { comment, noteFiles, settle, TEXT, threads } from "./notes-support";

const PICTURE = new Uint8Array(40_000).map((_, index) => index);
const folderOf = (tab) => tab.project.folders.current.peek();
const deletedIn = async (tab) => (await folderOf(tab).deleted.list()).map(({ path }) => path);

async function inBrowser() {
  const tab = await new TestTab().start();
  const folder = await tab.project.folders.attach({ id: "folder_1", name: "Book", kind: "browser" });
  await folder.create("one.md", { text: TEXT, encoding: "utf-8" });
  await folder.create("index.md", { text: "Index", encoding: "utf-8" });
  await folder.home.write("map.png", PICTURE, null);
  await folder.open("one.md");
  return tab;
}
const onDisk = () => tabWithFolder({ "one.md": TEXT, "index.md": "Index", "map.png": PICTURE });

test.each([onDisk, inBrowser])(
  "deleted files are restored after a reload, with all that they had: %o",
  async (start) => {
    const tab = await start();
    comment(tab, "ferry", "Which?");
    await replace(tab, "cheap", "dear");
    await settle(tab);
    await folderOf(tab).open("index.md");
    for (const path of ["map.png", "one.md"]) await folderOf(tab).remove(path);
    await tab.reload();
    const folder = folderOf(tab);
    expect([await folder.home.read("one.md"), await folder.home.list({ notes: true })]).toEqual([null, []]);

    const deleted = await folder.deleted.list();
    for (const each of [...deleted, ...deleted]) await folder.restore(each);
    await folder.open("one.md");
    expect([threads(tab), listed(tab), await deletedIn(tab)]).toEqual([
      ["ferry: Which?"],
      ["cheap → dear"],
      [],
    ]);
    expect((await folder.home.read("map.png")).bytes).toEqual(PICTURE);
  },
);

test("a file is not deleted without a copy, and has none if it stays", async () => {
  const tab = await onDisk();
  const add = vi.spyOn(IDBObjectStore.prototype, "add").mockImplementationOnce(() => {
    throw new DOMException("No room.", "QuotaExceededError");
  });
  await expect(tab.folder.remove("map.png")).rejects.toThrow("could not keep a copy of it. No room.");
  add.mockRestore();
  tab.disk.remove = () => Promise.reject(new Error("No bin."));
  await expect(tab.folder.remove("map.png")).rejects.toThrow("No bin.");
  expect([tab.disk.files.has("map.png"), await deletedIn(tab)]).toEqual([true, []]);
});

test("each of two deleted files with one path is kept, and neither replaces the other", async () => {
  const tab = await onDisk();
  comment(tab, "ferry", "Which?");
  await settle(tab);
  const undoFirst = await tab.folder.remove("one.md");
  await tab.folder.create("one.md", { text: "Second", encoding: "utf-8" });
  await expect(undoFirst()).rejects.toThrow("There is already a “one.md”.");
  expect([tab.disk.text("one.md"), noteFiles(tab)]).toEqual(["Second", []]);
  await tab.folder.remove("one.md");
  await undoFirst();
  expect([tab.disk.text("one.md"), await deletedIn(tab)]).toEqual([TEXT, ["one.md"]]);
});

test("copies are erased after 30 days, and when the folder is forgotten", async () => {
  const tab = await onDisk();
  const daysAgo = (days) => ({ deletedAt: Date.now() - days * 24 * 3600_000 });
  await tab.folder.remove("index.md", daysAgo(31));
  await tab.folder.remove("map.png", daysAgo(29));
  await tab.reload();
  await vi.waitFor(async () => expect(await deletedIn(tab)).toEqual(["map.png"]));
  await tab.project.folders.forget("folder_1");
  expect(await tab.database.count("deleted")).toBe(0);
});

test("no new file takes the place of text whose own file is gone", async () => {
  const tab = await onDisk();
  const { folder, disk } = tab;
  disk.put("one.md", null);
  tab.session.dispatch({ changes: { from: 0, insert: "Mine. " } });
  await tab.sync.catchUp();
  await folder.open("index.md");
  await tab.project.settled();
  await vi.waitFor(() => expect(folder.listing.files.has("one.md")).toBe(false));
  for (const take of [() => folder.create("one.md"), () => folder.move("index.md", "One.md")])
    await expect(take()).rejects.toThrow("There is already a “one.md”");
  expect(await folder.textAt("one.md")).toBe(`Mine. ${TEXT}`);
});

test("a file that changes while its copy is made is not deleted", async () => {
  const tab = await onDisk();
  const { folder, disk } = tab;
  const keep = folder.deleted.keep.bind(folder.deleted);
  folder.deleted.keep = (...given) => keep(...given).finally(() => disk.put("index.md", "Newer"));
  await expect(folder.remove("index.md")).rejects.toThrow("has changed meanwhile");
  expect([disk.text("index.md"), await deletedIn(tab)]).toEqual(["Newer", []]);
});

test("a file that is deleted twice is listed once", async () => {
  const tab = await onDisk();
  await tab.folder.remove("map.png");
  await expect(tab.folder.remove("map.png")).rejects.toThrow("no longer");
  expect(await deletedIn(tab)).toEqual(["map.png"]);
});

test("a restored file's comments never go to a new file that is not listed yet", async () => {
  const tab = await onDisk();
  comment(tab, "ferry", "Which?");
  await settle(tab);
  const undo = await tab.folder.remove("one.md");
  tab.disk.isWatched = false;
  tab.disk.put("one.md", "Another");
  await expect(undo()).rejects.toThrow("There is already a “one.md”.");
  expect(noteFiles(tab)).toEqual([]);
});
