import { expect, test } from "vitest";
import { FileIndex } from "../../src/links/file-index";
import { linksIn } from "../../src/links/find";
import { moveAndRelink } from "../../src/links/move";
import { MovePlan } from "../../src/links/relink";
import { resolve } from "../../src/links/resolve";
import { lockDocument } from "../../src/project/loading";
import { pendingChanges } from "../../src/state/review";
import { tabWithFolder } from "../support/folder";

const FILES = [
  "README.md",
  "Top.md",
  "a/one.md",
  "a/My Note.md",
  "a/Twin.md",
  "a/img/cat.png",
  "b/Twin.md",
  "b/deep/Twin.md",
  "b/Café.md",
  "guide/index.md",
  "src/main.py",
];
const files = new FileIndex(FILES);

test.each([
  ["[x](My%20Note.md#part)", "a/My Note.md"],
  ['[x](<My Note.md> "title")', "a/My Note.md"],
  ["[x]: ../Top.md", "Top.md"],
  ["![x](img/cat.png?raw=true)", "a/img/cat.png"],
  ["[x](/b/Twin)", "b/Twin.md"],
  ["[x](../b/Cafe%CC%81.md)", "b/Café.md"],
  ["[x](../guide/)", "guide/index.md"],
  ["[x](../src)", "src"],
  ["[x](cat.png)", "a/img/cat.png"],
  ["<img alt='src=x' src='img/cat.png'>", "a/img/cat.png"],
  ['<div>\n<a href="../Top.md">x</a>\n</div>', "Top.md"],
  ["[[my note#Part|words]]", "a/My Note.md"],
  ["![[cat.png|100]]", "a/img/cat.png"],
  ["[[Twin]]", "a/Twin.md"],
  ["[[deep/Twin]]", "b/deep/Twin.md"],
  ["[[../b/Twin]]", "b/Twin.md"],
  ["|a|\n|-|\n|[[Top\\|x]]|", "Top.md"],
  ['---\nup: "[[Top]]"\n---\n', "Top.md"],
  ["[x](./Top.md)", null],
  ["[[eep/Twin]]", null],
])("%j leads to %s", (text, path) => {
  expect(linksIn(text).map((link) => resolve(link, "a/one.md", files)?.path ?? null)).toEqual([path]);
});

test.each([
  "`[x](Top.md)` `[[Top]]`",
  "```\n[x](Top.md)\n```",
  "    [[Top]]",
  "$[x](Top.md)$",
  "\\[x](Top.md)",
  "<div><!-- <img src='Top.md'> --></div>",
  "[x](https://example.com/Top.md) [y](//example.com) www.example.com [www.example.com][z]",
])("%j holds no link into the project", (text) => {
  expect(linksIn(text)).toEqual([]);
});

function relinked(text, moves) {
  const { changes } = new MovePlan(files, moves).relink(text, "a/one.md");
  return changes.reduceRight(
    (all, { from, to, insert }) => all.slice(0, from) + insert + all.slice(to),
    text,
  );
}

test.each([
  ['[x](My%20Note.md#part "t")', '[x](../c/New%20%281%29.md#part "t")'],
  ["[x](<./My Note.md>)", "[x](<../c/New (1).md>)"],
  ["[x]: /a/My%20Note", "[x]: /c/New%20%281%29"],
  ["<a href='My Note.md'>", "<a href='../c/New%20(1).md'>"],
  ["[[My Note#Part|words]] ![[My Note.md]]", "[[New (1)#Part|words]] ![[New (1).md]]"],
  ["[[a/My Note]]", "[[c/New (1)]]"],
])("%j follows a rename as %j", (text, expected) => {
  expect(relinked(text, [["a/My Note.md", "c/New (1).md"]])).toBe(expected);
});

test("a document that moves keeps its own links, and leaves broken ones alone", () => {
  const text =
    "![](img/cat.png) [[Twin]] [[Top]] [](#x) [](../src/) [](../../out.md) [](../guide/) [](no.md)";
  expect(relinked(text, [["a/one.md", "b/deep/one.md"]])).toBe(
    "![](../../a/img/cat.png) [[a/Twin]] [[Top]] [](#x) [](../../src/) [](../../../out.md) [](../../guide/) [](no.md)",
  );
});

test("links follow a folder, and are not captured by a file that takes their name", () => {
  expect(relinked("[](../src) [](../src/main.py)", [["src/main.py", "lib/main.py"]])).toBe(
    "[](../lib) [](../lib/main.py)",
  );
  expect(relinked("[[My Note]] [[Top]]", [["Top.md", "My Note.md"]])).toBe("[[a/My Note]] [[My Note]]");
  expect(relinked("[](../b/Caf%C3%A9.md)", [["b/Café.md", "b/Thé.md"]])).toBe("[](../b/Th%C3%A9.md)");
});

const BOOK = {
  "index.md": "\ufeffSee [one](one.md).\r\n`[one](one.md)`\n",
  "one.md": "[Back](index.md)",
  "two.md": "[[one]]",
  "three.md": "No one.",
};

const filesOn = (disk) => Object.fromEntries([...disk.files.keys()].map((path) => [path, disk.text(path)]));

test("a move changes the links in the files, and no other byte", async () => {
  const { folder, disk, session } = await tabWithFolder(BOOK);
  const { relinked, left } = await moveAndRelink(folder, [["one.md", "part/first.md"]]);
  expect(disk.text("index.md")).toBe("\ufeffSee [one](part/first.md).\r\n`[one](one.md)`\n");
  expect(disk.text("part/first.md")).toBe("[Back](../index.md)");
  expect(disk.text("two.md")).toBe("[[first]]");
  expect([relinked.map(({ path }) => path), left]).toEqual([["index.md", "part/first.md", "two.md"], []]);
  expect(folder.listing.records.has("three.md")).toBe(false);
  expect(pendingChanges(session.state)).toEqual([]);
});

test("an agent's move leaves changes to review", async () => {
  const { folder, session } = await tabWithFolder(BOOK);
  const edit = { id: "call_1", caller: { id: "a", session: "a", name: "Agent" }, note: null };
  await moveAndRelink(folder, [["one.md", "first.md"]], { edit });
  expect(pendingChanges(session.state)).toHaveLength(1);
});

test("if one file can't move, none has", async () => {
  const { folder, disk } = await tabWithFolder(BOOK);
  const moving = moveAndRelink(folder, [
    ["one.md", "first.md"],
    ["two.md", "three.md"],
  ]);
  await expect(moving).rejects.toThrow("already a “three.md”");
  expect(filesOn(disk)).toEqual(BOOK);
});

test("nothing moves while another tab has a document whose links would change", async () => {
  const { folder, disk, project } = await tabWithFolder(BOOK);
  const lock = async (path) => {
    const id = await folder.withDocument(path, ({ id }) => id);
    await project.settled();
    return lockDocument(project, id);
  };
  const [unlock] = [await lock("two.md"), await lock("three.md")];
  const move = () => moveAndRelink(folder, [["one.md", "first.md"]]);
  await expect(move()).rejects.toThrow("“two.md” is open in another tab. Its links would have to change");
  expect(filesOn(disk)).toEqual(BOOK);
  await unlock();
  expect((await move()).left).toEqual([]);
  expect(disk.text("two.md")).toBe("[[first]]");
});

test("a document that git ignores keeps its links until the writer has opened it", async () => {
  const tab = await tabWithFolder({ ...BOOK, "draft.md": "[[one]]" });
  for (const path of ["two.md", "draft.md"])
    tab.folder.listing.note(path, { path, updatedAt: 0, ignored: true });
  tab.disk.isWatched = false;
  await tab.folder.open("draft.md");
  await tab.folder.open("index.md");
  const { links_updated_in } = await tab.call("move_document", { document: "one.md", to: "first.md" });
  expect(links_updated_in).toEqual(["draft.md", "index.md"]);
  expect([tab.disk.text("two.md"), tab.disk.text("draft.md")]).toEqual(["[[one]]", "[[first]]"]);
  await moveAndRelink(tab.folder, [["two.md", "second.md"]]);
  expect(tab.folder.isOpenToAgents("second.md")).toBe(false);
});

test("undoing a move gives back every byte, and takes along the links written since", async () => {
  const files = {
    "index.md":
      "[[aliases]] [[Aliases]] [[ALIASES|x]] [](a/aliases) [](./a/Ali%61ses.md) [[Twin]] [[z/Twin]]\r\n",
    "a/Aliases.md": "[](../INDEX.md) [](./../index)",
    "z/Twin.md": "",
    "broken.md": "[[b/c/Twin]]",
  };
  const { folder, disk, session } = await tabWithFolder(files);
  const moved = await moveAndRelink(folder, [["a/Aliases.md", "b/c/Twin.md"]]);
  expect(disk.text("index.md")).not.toMatch(/aliases/i);
  session.dispatch({ changes: { from: 0, insert: "[](/b/c/Twin.md) " } });
  await moveAndRelink(folder, [["b/c/Twin.md", "a/Aliases.md"]], { undoing: moved });
  expect(filesOn(disk)).toEqual({ ...files, "index.md": `[](/a/Aliases.md) ${files["index.md"]}` });
});

test("a subfolder moves whole, with the document in view", async () => {
  const tab = await tabWithFolder({ "a/one.md": "[](../top.md)", "a/.hidden": "", "top.md": "[](a/one.md)" });
  for (const [from, to] of [
    ["a", "A"],
    ["A", "b/c"],
  ])
    await moveAndRelink(tab.folder, [[`${from}/one.md`, `${to}/one.md`]], { subfolder: [from, to] });
  expect(filesOn(tab.disk)).toEqual({
    "b/c/one.md": "[](../../top.md)",
    "b/c/.hidden": "",
    "top.md": "[](b/c/one.md)",
  });
  expect([tab.folder.pathOf(tab.session), tab.sync.trouble.value]).toEqual(["b/c/one.md", null]);
});

test("what could not be updated is named", async () => {
  const { folder, disk, session } = await tabWithFolder({ ...BOOK, "two.md": "" });
  disk.failure = "It is read-only.";
  const { left } = await moveAndRelink(folder, [["one.md", "first.md"]]);
  expect(left).toEqual(["The new links in “index.md” are not in its file yet. It is read-only."]);
  disk.failure = null;
  await folder.syncOf(session).save();
  expect(disk.text("index.md")).toContain("[one](first.md)");
});

test.each([
  ["a/目录.md", "a/b.md", "[](a/%E7%9B%AE%E5%BD%95.md)", "[](a/b.md)"],
  ["a/My tale.md", "a/b.md", "[](a/my%20tale)", "[](a/b)"],
  ["old/pic.png", "new/pic.png", "[](old/)", "[](new/)"],
  ["a/index.md", "a/start.md", "[](a/)", "[](a/start)"],
  ["a/other.md", "twin.md", "[[twin]]", "[[z/twin]]"],
])("a home that searches by words misses no link when %s moves", async (from, to, before, after) => {
  const { folder, disk } = await tabWithFolder({
    "shown.md": "",
    "z/twin.md": "",
    [from]: "",
    "links.md": before,
  });
  disk.filesWith = async (words) =>
    [...disk.files.keys()].filter((path) =>
      words.every((word) => disk.text(path).toLowerCase().includes(word.toLowerCase())),
    );
  await moveAndRelink(folder, [[from, to]]);
  expect(disk.text("links.md")).toBe(after);
});
