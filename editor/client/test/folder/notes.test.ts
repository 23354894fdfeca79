import { describe, expect, test, vi } from "vitest";
import { keep, listed, replace, suggest, typeAfter } from "../review/support";
import { tabWithFolder } from "../support/folder";
import {
  clone,
  comment,
  computer,
  discard,
  edited,
  isNote,
  noteFiles,
  settle,
  snapshot,
  TEXT,
  threads,
} from "./notes-support";

const trouble = async (tab) => (await tab.folder.notes).syncOf(tab.session).trouble.peek();

describe("the hidden folder", () => {
  test("quotes nothing of a document for as long as git ignores it", async () => {
    const tab = await computer({ "one.md": TEXT });
    const entry = { path: "one.md", updatedAt: 0 };
    tab.folder.listing.note("one.md", { ...entry, ignored: true });
    comment(tab, "The ferry", "Private");
    await settle(tab);
    expect([noteFiles(tab), threads(tab)]).toEqual([[], ["The ferry: Private"]]);
    tab.folder.listing.note("one.md", entry);
    await settle(tab);
    expect([noteFiles(tab).length, threads(tab)]).toEqual([1, ["The ferry: Private"]]);
  });

  test("comes with the first note by itself, and goes with the last", async () => {
    const tab = await tabWithFolder({ "one.md": TEXT, "two.md": "Two" });
    suggest(tab, false);
    typeAfter(tab, "dawn", " sharp");
    await replace(tab, "cheap", "dear");
    await tab.folder.withDocument("two.md", () => {});
    await settle(tab);
    expect(noteFiles(tab)).toEqual([]);

    const id = comment(tab, "ferry", "Which?");
    suggest(tab);
    await replace(tab, "lamps", "lights");
    await vi.waitFor(() => expect(noteFiles(tab)).toHaveLength(2), 5000);
    discard(tab, id);
    keep(tab);
    await settle(tab);
    expect(noteFiles(tab)).toEqual([]);
  });

  test("typing beside or inside a passage, and opening a text that was edited elsewhere, rewrite nothing", async () => {
    const tab = await computer({ "one.md": TEXT });
    comment(tab, "nobody saw", "Really?");
    await replace(tab, "Bread", "Flour");
    await settle(tab);
    const notes = (each) => [...snapshot(each)].filter(([path]) => isNote(path));
    const before = notes(tab);
    for (const after of ["nobody", "quay"]) {
      typeAfter(tab, after, " really");
      await settle(tab);
    }
    expect(notes(tab)).toEqual(before);
    const other = await clone(tab);
    edited(other, "cheap", "dear");
    await settle(other);
    expect(listed(other)).toEqual(["cheap → dear", "Bread → Flour"]);
    expect(notes(other)).toEqual(before);

    typeAfter(tab, "that", " very");
    typeAfter(tab, "dawn", " sharp");
    await settle(tab);
    const fresh = await clone(tab);
    expect([threads(fresh), listed(fresh)]).toEqual([["nobody really saw: Really?"], ["Bread → Flour"]]);
  });

  test("what could not be written says so, and is written when the folder is next opened", async () => {
    const tab = await computer({ "one.md": TEXT, "two.md": "Two" });
    tab.disk.failure = "The disk is full.";
    comment(tab, "ferry", "Which?");
    await settle(tab);
    expect(await trouble(tab)).toEqual({ kind: "failed", message: "The disk is full." });
    await tab.folder.open("two.md");
    await tab.project.settled();
    tab.disk.failure = null;
    await tab.reload();
    await vi.waitFor(() => expect(noteFiles(tab)).toHaveLength(1));
  });

  test.each([
    ["conflict markers", (json) => `<<<<<<< HEAD\n${json}=======\n${json}>>>>>>> theirs\n`],
    ["is damaged", (json) => json.slice(0, 40)],
    ["thread is not an ID", (json) => json.replace("cmt_", "../")],
    ["a later version", (json) => json.replace('"version": 1', '"version": 2')],
  ])("a file that can't be read is left alone: %s", async (cause, spoil) => {
    const tab = await computer({ "one.md": TEXT });
    const id = comment(tab, "ferry", "Which?");
    await settle(tab);
    const [path] = noteFiles(tab);
    const good = tab.disk.text(path);
    tab.disk.put(path, spoil(good));
    await settle(tab);
    expect((await trouble(tab)).message).toMatch(new RegExp(`${path}.*${cause}`));
    expect(threads(tab)).toEqual(["ferry: Which?"]);
    discard(tab, id);
    comment(tab, "lamps", "Gas?");
    await settle(tab);
    expect([noteFiles(tab).length, tab.disk.text(path)]).toEqual([2, spoil(good)]);
    tab.disk.put(path, good);
    await settle(tab);
    expect([await trouble(tab), threads(tab)]).toEqual([null, ["lamps: Gas?"]]);
  });
});

describe("with their document", () => {
  async function folderWithNotes() {
    const tab = await computer({ "one.md": TEXT });
    comment(tab, "ferry", "Which?");
    await replace(tab, "cheap", "dear");
    await settle(tab);
    return tabWithFolder({ "index.md": "Index", ...Object.fromEntries(snapshot(tab)) });
  }
  const homes = (tab) => noteFiles(tab).map((path) => path.split("/").slice(2, -1).join("/"));
  const COUNTS = { changes: 1, suggestions: 1, comments: 1 };

  test("they are counted before it is opened, and when they change while it is closed", async () => {
    const tab = await folderWithNotes();
    const counts = () => tab.folder.listing.countsAt("one.md");
    await vi.waitFor(() => expect(counts()).toEqual(COUNTS));
    await tab.folder.withDocument("one.md", () => {});
    await tab.project.settled();
    expect(counts()).toEqual(COUNTS);
    tab.disk.put(noteFiles(tab)[0], null);
    await vi.waitFor(() => expect(counts()).toEqual({ changes: 0, suggestions: 0, comments: 1 }));
  });

  test.each([true, false])(
    "they follow a move, a rename on disk, a deletion and its undo (open: %s)",
    async (isOpen) => {
      const tab = await folderWithNotes();
      if (isOpen) await tab.folder.open("one.md");
      await tab.folder.move("one.md", "part/two.md");
      expect(homes(tab)).toEqual(["part/two.md", "part/two.md"]);
      await tab.disk.move("part/two.md", "three.md");
      await vi.waitFor(() => expect(homes(tab)).toEqual(["three.md", "three.md"]), 5000);
      const before = snapshot(tab);
      const undo = await tab.folder.remove("three.md");
      expect(homes(tab)).toEqual([]);
      await undo();
      await tab.folder.open("three.md");
      expect([threads(tab), listed(tab), snapshot(tab)]).toEqual([
        ["ferry: Which?"],
        ["cheap → dear"],
        before,
      ]);
    },
  );

  test("they find a document that was renamed while the folder was closed", async () => {
    const { "one.md": text, ...rest } = Object.fromEntries(snapshot(await folderWithNotes()));
    const tab = await tabWithFolder({ ...rest, "renamed.md": text });
    await tab.folder.open("renamed.md");
    await vi.waitFor(() => expect(threads(tab)).toEqual(["ferry: Which?"]), 5000);
    expect(homes(tab)).toEqual(["renamed.md", "renamed.md"]);
  });

  test("they come back with a file that was deleted and is saved again", async () => {
    const tab = await computer({ "one.md": TEXT });
    comment(tab, "ferry", "Which?");
    await settle(tab);
    const before = snapshot(tab);
    tab.disk.files.clear();
    await settle(tab);
    await tab.sync.restore();
    await settle(tab);
    expect(snapshot(tab)).toEqual(before);
  });
});
