import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { pause } from "../../src/base/slices";
import { Listing } from "../../src/project/folder/listing";
import { lockDocument } from "../../src/project/loading";
import { commentsField } from "../../src/state/comments";
import { latestEdit } from "../../src/state/review";
import { keep, listed, pending, replace, revert, suggest, typeAfter } from "../review/support";
import { MemoryDisk, tabWithFolder } from "../support/folder";

const TEXT = "# One\n\nThe cat sat. It was warm.\n\nThe end.\n";
const until = (read) => expect.poll(read, { interval: 5, timeout: 20_000 });

test("browsing writes nothing, and typing reaches the file with every other byte kept", async () => {
  const odd = "\uFEFF# One\r\n\r\nWord.  \n\tx\r\n";
  const tab = await tabWithFolder({ "a.md": odd, "b.md": TEXT });
  tab.disk.failure = "Nothing should be written.";
  await tab.folder.open("b.md");
  await tab.folder.open("a.md");
  await tab.sync.save();
  expect(tab.sync.trouble.value).toBeNull();
  tab.disk.failure = null;
  typeAfter(tab, "Word", "s");
  await until(() => tab.disk.text("a.md")).toBe(odd.replace("Word", "Words"));
  await until(() => tab.session.unsaved.value).toBe(false);
});

test("a change on disk is merged with typing, and can be reviewed", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  typeAfter(tab, "The end", " at last");
  tab.disk.put("a.md", TEXT.replace("cat", "dog"));
  await until(() => tab.disk.text("a.md")).toBe("# One\n\nThe dog sat. It was warm.\n\nThe end at last.\n");
  expect([listed(tab), latestEdit(pending(tab)[0]).caller.name]).toEqual([["cat → dog"], "Changed on disk"]);
  revert(tab);
  await until(() => tab.disk.text("a.md")).toBe(TEXT.replace("end", "end at last"));
});

test("a save never overwrites a change that went unnoticed, and a clash keeps both", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  tab.disk.isWatched = false;
  typeAfter(tab, "cat", "s");
  tab.disk.put("a.md", TEXT.replace("cat", "dog"));
  await tab.sync.save();
  const both = "# One\n\nThe cats sat. It was warm.\n\nThe dog sat. It was warm.\n\nThe end.\n";
  expect([tab.text, tab.disk.text("a.md")]).toEqual([both, both]);
  expect(latestEdit(pending(tab)[0]).note).toContain("both versions");
});

test("a file that another program empties and then writes is taken in once", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  const read = tab.disk.read.bind(tab.disk);
  tab.disk.put("a.md", "");
  tab.disk.read = (path) =>
    read(path).finally(() => tab.disk.text(path) || tab.disk.put(path, TEXT.replace("cat", "dog")));
  await until(() => listed(tab)).toEqual(["cat → dog"]);
});

test("new line endings on disk are taken up, and nothing is written back", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  const crlf = TEXT.replaceAll("\n", "\r\n");
  tab.disk.put("a.md", crlf);
  await tab.sync.catchUp();
  expect([tab.disk.text("a.md"), pending(tab)]).toEqual([crlf, []]);
  typeAfter(tab, "end", "\nX");
  await until(() => tab.disk.text("a.md")).toBe(crlf.replace("end", "end\r\nX"));
});

test("suggestions stay out of the file, and one that the file overtakes becomes a comment", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  suggest(tab);
  await replace(tab, "cat", "kitten");
  await replace(tab, "end", "finish");
  const theirs = `Top.\n\n${TEXT.replace("sat", "slept")}`;
  tab.disk.put("a.md", theirs);
  await tab.sync.catchUp();
  expect([tab.disk.text("a.md"), tab.text]).toEqual([theirs, theirs.replace("end", "finish")]);
  expect(tab.state.field(commentsField)[0].conversation.messages[0].text).toContain("“cat” → “kitten”");
  keep(tab);
  await until(() => tab.disk.text("a.md")).toBe(theirs.replace("end", "finish"));
});

test("a file that is renamed is followed, and one that is deleted loses nothing and says so", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT });
  await tab.disk.move("a.md", "part/b.md");
  await until(() => tab.session.record.value.path).toBe("part/b.md");
  tab.disk.put("part/b.md", null);
  typeAfter(tab, "end", "!");
  await until(() => tab.sync.trouble.value?.message).toBe("“part/b.md” was moved or deleted.");
  await tab.reload();
  expect([tab.sync.trouble.value.kind, tab.disk.text("part/b.md")]).toEqual(["gone", null]);
  await tab.sync.restore();
  expect([tab.sync.trouble.value, tab.disk.text("part/b.md")]).toEqual([null, TEXT.replace("end", "end!")]);
});

test("what a full disk refused is written when the folder is next opened, even out of view", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT, "b.md": "B\n" });
  tab.disk.failure = "The disk is full.";
  typeAfter(tab, "end", "!");
  await tab.folder.open("b.md");
  await tab.project.settled();
  await until(() => tab.folder.listing.records.get("a.md").fileTrouble).toBe("The disk is full.");
  expect(await tab.folder.textAt("a.md")).toContain("end!");
  tab.disk.failure = null;
  await tab.reload();
  await until(() => tab.disk.text("a.md")).toContain("end!");
});

test("a document out of view is written once its file has been mended", async () => {
  const tab = await tabWithFolder({ "a.md": TEXT, "b.md": "B\n" });
  await tab.folder.open("b.md");
  tab.disk.failure = "It is read-only.";
  await tab.folder.withDocument("a.md", (session) => session.dispatch({ changes: { from: 0, insert: "!" } }));
  await tab.project.settled();
  tab.disk.failure = null;
  tab.disk.put("a.md", TEXT);
  await until(() => tab.disk.text("a.md")).toBe(`!${TEXT}`);
});

test("a character that the file's encoding lacks stops the saving, until the writer converts it", async () => {
  const tab = await tabWithFolder({ "a.md": "", "old.md": new Uint8Array([0x63, 0x61, 0x66, 0xe9]) });
  await expect(tab.folder.open("old.md")).rejects.toThrow("not in UTF-8");
  await tab.folder.open("old.md", { askEncoding: async () => ({ text: "café", encoding: "windows-1252" }) });
  tab.type("海", 4);
  await tab.sync.save();
  expect(tab.sync.trouble.value.kind).toBe("encoding");
  await tab.sync.convertToUtf8();
  expect(tab.disk.text("old.md")).toBe("café海");
});

test.each(["on a disk", "in the browser"])(
  "documents %s are created, moved, deleted and brought back",
  async (where) => {
    const tab = await tabWithFolder({ "a.md": TEXT });
    if (where === "in the browser") {
      await tab.project.folders.attach({ id: "imported", name: "Copy", kind: "browser" });
      await tab.folder.create("a.md", { text: TEXT, encoding: "utf-8" });
      await tab.folder.open("a.md");
    }
    const { folder } = tab;
    const onFile = async (path) => new TextDecoder().decode((await folder.home.read(path)).bytes);
    await replace(tab, "cat", "dog");
    await folder.create("b.md");
    for (const path of ["B.md", "a.md/x.md", "../x.md", ".git/x.md", "x.exe"])
      await expect(folder.create(path), path).rejects.toThrow();
    await expect(folder.move("a.md", "b.md")).rejects.toThrow("already");
    await folder.move("a.md", "part/c.md");
    expect(tab.session.record.value).toMatchObject({ path: "part/c.md", name: "c.md" });
    await folder.withDocuments(["b.md", "part/c.md"], ([b]) =>
      b.dispatch({ changes: { from: 0, insert: "New" } }),
    );
    await tab.project.settled();
    expect([await onFile("b.md"), tab.session.record.value.name]).toEqual(["New", "c.md"]);

    const restore = await folder.remove("part/c.md");
    await until(() => folder.listing.documentPaths).toEqual(["b.md"]);
    await restore();
    await folder.open("part/c.md");
    expect([await onFile("part/c.md"), listed(tab)]).toEqual([TEXT.replace("cat", "dog"), ["cat → dog"]]);
    expect(folder.listing.records.get("part/c.md").counts.changes).toBe(1);
  },
);

test("a new tab goes back to the folder, unless it was closed", async () => {
  const tab = await tabWithFolder({ "deep/x.md": "X", "README.md": "Front" });
  await tab.crash();
  tab.sessionStorage.clear();
  await tab.start();
  expect(tab.text).toBe("X");
  await tab.project.folders.close();
  await tab.reload();
  expect([tab.folder, tab.text]).toEqual([null, ""]);
});

test("through typing, outside edits, saves and crashes in any order, no word is lost", async () => {
  const step = fc.tuple(
    fc.constantFrom("type", "type", "outside", "outside", "save", "look", "crash"),
    fc.nat(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
      const tab = await tabWithFolder({
        "a.md": "# A\n\nOne is. Two is.\n\n- Three is.\n- Four is.\n\nFive is.\n",
      });
      tab.disk.isWatched = false;
      const words = [];
      const placeIn = (text, choice) => {
        const places = [...text.matchAll(/ is/g)];
        words.push(` w${words.length}x`);
        return places[choice % places.length].index;
      };
      for (const [action, choice] of steps) {
        if (action === "type") {
          const at = placeIn(tab.text, choice);
          tab.type(words.at(-1), at);
        } else if (action === "outside") {
          const text = tab.disk.text("a.md");
          const at = placeIn(text, choice);
          tab.disk.put("a.md", text.slice(0, at) + words.at(-1) + text.slice(at));
        } else if (action === "crash") await tab.reload();
        else await (action === "save" ? tab.sync.save() : tab.sync.catchUp());
      }
      await tab.sync.catchUp();
      expect(tab.disk.text("a.md")).toBe(tab.text);
      for (const word of words) expect(tab.text).toContain(word);
      await tab.crash();
    }),
    { numRuns: 150 },
  );
}, 120_000);

test("deleting the document in view shows another of the folder, and a blank one only after the last", async () => {
  const tab = await tabWithFolder({ "a.md": "A", "b.md": "B", "part/c.md": "C", "part/d.md": "D" });
  await tab.folder.open("part/d.md");
  const shown = [];
  for (const path of ["part/d.md", "a.md", "b.md", "part/c.md"]) {
    await tab.folder.remove(path);
    shown.push(tab.folder.pathOf(tab.session));
  }
  expect(shown).toEqual(["a.md", "b.md", "part/c.md", null]);
});

test("a folder that another tab is using is not forgotten, and stays open", async () => {
  const tab = await tabWithFolder({ "a.md": "A", "b.md": "B" });
  const id = await tab.folder.withDocument("b.md", (session) => session.id);
  await tab.project.settled();
  const unlock = await lockDocument(tab.project, id);
  await expect(tab.project.folders.forget("folder_1")).rejects.toThrow("in use in another tab");
  expect([tab.folder?.id, tab.text]).toEqual(["folder_1", "A"]);
  await unlock();
});

test("a folder that this tab can't let go of is not said to be in another tab", async () => {
  const tab = await tabWithFolder({ "a.md": "A", "b.md": "B" });
  const forget = () => tab.project.folders.forget("folder_1");
  await tab.folder.withDocument("b.md", () => expect(forget()).rejects.toThrow("“b.md” is being worked on"));

  await tab.project.folders.open({ id: "folder_1", name: "Book", kind: "memory" }, "a.md");
  tab.disk.failure = "The disk is full.";
  tab.type("Mine");
  const stored = vi.spyOn(tab.session, "stored").mockRejectedValue(new Error("No room"));
  await expect(forget()).rejects.toThrow("could not be stored. Save it first.");
  stored.mockRestore();
});

test.each(["answers", "fails"])("a listing that %s after a later one began is ignored", async (outcome) => {
  const tab = await tabWithFolder({ "a.md": "A" });
  const replies = [];
  const list = () => new Promise((resolve, reject) => replies.push({ resolve, reject }));
  const disk = Object.assign(new MemoryDisk(), { list });
  const listing = new Listing("folder_2", disk, tab.project.documents);
  const whenReady = listing.ready.then(() => [listing.documentPaths, listing.failure.peek()]);
  disk.changed.notify();
  await until(() => replies.length).toBe(2);
  if (outcome === "answers") replies[0].resolve([]);
  else replies[0].reject(new Error("Out of reach"));
  await pause();
  replies[1].resolve([{ path: "b.md", updatedAt: 0 }]);
  expect(await whenReady).toEqual([["b.md"], null]);
});

test("the news of a save makes the tab neither read the file nor save what was typed since", async () => {
  const tab = await tabWithFolder({ "a.md": "" });
  const read = vi.spyOn(tab.disk, "read");
  const heard = new Promise((resolve) =>
    tab.folder.listing.changed.add((path) => path && tab.disk.text(path) && resolve(path)),
  );
  tab.type("a");
  await tab.sync.save();
  tab.type("b");
  await heard;
  for (let turn = 0; turn < 2; turn++) await tab.sync.paused(async () => {});
  expect([tab.disk.text("a.md"), read.mock.calls]).toEqual(["a", []]);
});
