// The writer's ways around a folder: its tree, quick open, and search and review across its documents.
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { agentEdit } from "../../src/state/authorship";
import { pendingChanges } from "../../src/state/review";
import { matcher } from "../../src/ui/common/picker";
import { Explorer } from "../../src/ui/folders/explorer";
import { callsAcross, decideAcross, openNextToReview, stateAt } from "../../src/ui/folders/folder-review";
import { FolderSearch } from "../../src/ui/folders/folder-search";
import { documentChoices } from "../../src/ui/folders/quick-open";
import { othersToReview } from "../../src/ui/folders/to-review";
import { Tree } from "../../src/ui/folders/tree";
import { tabWithFolder } from "../support/folder";

const drawn = (rows) => rows.map(({ node }) => node.path + (node.children ? "/" : ""));

/** An agent's call replaces a word in a document. */
function agentReplaces(tab, call, path, word, insert) {
  return tab.folder.withDocument(path, (session) => {
    const from = session.state.doc.toString().indexOf(word);
    const edit = { id: call, caller: { id: "drafter", session: "drafter", name: "drafter" }, note: null };
    session.dispatch({ changes: { from, to: from + word.length, insert }, annotations: agentEdit.of(edit) });
  });
}

async function onDisk(tab, ...paths) {
  await tab.sync.save();
  await tab.project.settled();
  return paths.map(tab.disk.text);
}

describe("the tree", () => {
  test("sorts as people do, subfolders first", () => {
    const tree = new Tree();
    for (const path of ["ch 10.md", "Zoo.md", "ch 2.md", "ch.md", "été.md", "part 10/a.md", "part 9/b.md"])
      tree.setFile(path, {});
    expect(drawn(tree.rows(new Set(["part 9"])))).toEqual([
      "part 9/",
      "part 9/b.md",
      "part 10/",
      "ch.md",
      "ch 2.md",
      "ch 10.md",
      "été.md",
      "Zoo.md",
    ]);
  });

  test("is the same after any comings and goings as if it had been built anew", () => {
    const paths = fc
      .array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 })
      .map((names) => names.join("/"));
    const steps = fc.array(fc.tuple(paths, fc.constantFrom(null, {}, { ignored: true })), { maxLength: 30 });
    const all = (tree) =>
      tree.rows(new Set(tree.folders.keys())).map(({ node }) => [node.path, node.files, node.ignored]);
    fc.assert(
      fc.property(steps, (changes) => {
        const [followed, built] = [new Tree(), new Tree()];
        for (const [path, entry] of changes) if (followed.setFile(path, entry)) all(followed);
        for (const [path, entry] of new Map(changes)) if (entry) built.setFile(path, entry);
        expect(all(followed)).toEqual(all(built));
      }),
      { seed: 18 },
    );
  });

  test("follows the disk, sums up changes, and keeps a deleted file whose text is unsaved", async () => {
    const tab = await tabWithFolder({ "a.md": "A", "part/b.md": "Bob", "part/c.md": "Cy" });
    await agentReplaces(tab, "one", "part/b.md", "Bob", "Rob");
    await agentReplaces(tab, "one", "part/c.md", "Cy", "Si");
    const explorer = new Explorer(tab.folder);
    await vi.waitFor(() => expect(explorer.attention.value.get("part")?.changes).toBe(2));
    const drawnFrom = explorer.attention.value;
    await tab.session.update({ updatedAt: 1 });
    expect(explorer.attention.value).toBe(drawnFrom);

    const rows = explorer.rows.value;
    tab.type("Typing moves no row. ");
    await onDisk(tab);
    expect(explorer.rows.value).toBe(rows);

    tab.type("Unsaved. ");
    for (const path of ["a.md", "part/b.md", "part/c.md"]) tab.disk.put(path, null);
    tab.disk.put("new/d.md", "D");
    await vi.waitFor(() => expect(explorer.attention.value.get("a.md")?.trouble).toMatch("deleted"));
    expect(drawn(explorer.rows.value)).toEqual(["new/", "a.md"]);
  });
});

test("quick open lists the latest first, loose documents too, and matches letters of the path", async () => {
  const tab = await tabWithFolder({
    "a.md": "",
    "book/chapter 10.md": "",
    "book/chapter 2.md": "",
    "Café.md": "",
    "x.png": "",
  });
  const loose = await tab.project.create({ name: "Letter.md", text: "Dear" });
  await tab.project.update(loose.id, { openedAt: 1 });
  await tab.folder.open("Café.md");
  const choices = await documentChoices(tab.project);
  const find = (typed) => matcher(choices)(typed).map(({ choice }) => choice.text);
  expect(find("")).toEqual(["a.md", "Letter.md", "book/chapter 2.md", "book/chapter 10.md", "Café.md"]);
  expect([find("bkch2"), find("10 book"), find("cafe"), find("png")]).toEqual([
    ["book/chapter 2.md"],
    ["book/chapter 10.md"],
    ["Café.md"],
    [],
  ]);
});

describe("find and replace", () => {
  const FILES = {
    "a.md": "Anna met anna.\n",
    "b 10.md": "# B\r\n\r\nAnnabel and Anna\r\n",
    "b 2.md": "Anna\n\nEnd\n",
    "c.md": "None",
  };

  async function searched(files, query) {
    const tab = await tabWithFolder(files);
    const search = new FolderSearch(tab.folder);
    search.ask(query);
    await search.run();
    return { tab, search, counts: () => search.results.value.map(({ path, count }) => `${path}: ${count}`) };
  }

  test("finds with the find bar's options, opens nothing, and says what it could not read", async () => {
    const files = { ...FILES, "latin.md": new Uint8Array([65, 110, 110, 97, 0xe9]), "built.md": "Anna" };
    const { tab, search, counts } = await searched(files, { search: "anna" });
    expect(search.unread.value).toEqual(["latin.md"]);
    tab.folder.listing.note("built.md", { path: "built.md", updatedAt: 0, ignored: true });
    await search.refresh(["built.md"]);
    expect(counts()).toEqual(["a.md: 2", "b 2.md: 1", "b 10.md: 2"]);
    search.ask({ search: "Anna", wholeWord: true, caseSensitive: true });
    await search.run();
    expect(counts()).toEqual(["a.md: 1", "b 2.md: 1", "b 10.md: 1"]);
    expect(await search.hitsIn("b 10.md", 5)).toMatchObject([
      { line: 3, before: "Annabel and ", text: "Anna", after: "" },
    ]);
    expect([...tab.folder.listing.records.keys()]).toEqual(["a.md"]);
  });

  test("a search that was overtaken shows nothing", async () => {
    const { search, counts } = await searched(FILES, { search: "None" });
    search.ask({ search: "Anna" });
    const overtaken = search.run();
    search.ask({ search: "End" });
    await overtaken;
    expect([counts(), search.isSearching.value]).toEqual([["c.md: 1"], true]);
  });

  test("a search that fails says so, and leaves none of the last one's results to replace in", async () => {
    const { tab, search, counts } = await searched(FILES, { search: "Anna" });
    tab.disk.filesWith = () => Promise.reject(new Error("The server is not running."));
    search.ask({ search: "End" });
    await search.run();
    expect([counts(), search.problem.value]).toEqual([
      [],
      "The folder could not be searched. The server is not running.",
    ]);
  });

  test("replaces everywhere, and Undo keeps what was written since", async () => {
    const { tab, search, counts } = await searched(FILES, {
      search: "A(nna)\\b",
      regexp: true,
      caseSensitive: true,
    });
    search.replacement.value = "Ha$1h";
    const { edit, count } = await search.replaceIn(["a.md", "b 2.md", "b 10.md"]);
    expect([count, counts()]).toEqual([3, []]);
    expect(await onDisk(tab, "a.md", "b 10.md")).toEqual([
      "Hannah met anna.\n",
      "# B\r\n\r\nAnnabel and Hannah\r\n",
    ]);
    expect(tab.project.sessions).toHaveLength(1);

    tab.type("Johanna", 0, 6);
    tab.disk.put("b 2.md", "First\n\nHannah\n\nEnd\n");
    await tab.folder.move("b 10.md", "moved.md");
    expect((await edit.undo()).problems).toEqual(["“a.md”. It was edited since."]);
    expect(await onDisk(tab, "a.md", "b 2.md", "moved.md")).toEqual([
      "Johanna met anna.\n",
      "First\n\nAnna\n\nEnd\n",
      FILES["b 10.md"],
    ]);
  });
});

describe("review across documents", () => {
  async function edited() {
    const tab = await tabWithFolder({ "a.md": "Anna\n", "b 2.md": "Anna\n\nRain\n", "b 10.md": "Anna\n" });
    for (const path of ["a.md", "b 2.md", "b 10.md"])
      await agentReplaces(tab, "rename", path, "Anna", "Mira");
    await agentReplaces(tab, "weather", "b 2.md", "Rain", "Snow");
    await vi.waitFor(() =>
      expect(
        othersToReview(tab.project)
          .map(({ changes }) => changes)
          .sort(),
      ).toEqual([1, 2]),
    );
    await tab.project.settled();
    const list = () =>
      Promise.all(
        ["a.md", "b 2.md", "b 10.md"].map(async (path) => ({
          path,
          changes: pendingChanges(await stateAt(tab.project, tab.folder, path)),
        })),
      );
    return { tab, list };
  }

  test("one call is reverted in all its documents, and Undo brings its changes back", async () => {
    const { tab, list } = await edited();
    const [call, ...others] = callsAcross(await list());
    const { edit, count } = await decideAcross(tab.folder, "revert", call);
    expect([count, others]).toEqual([3, []]);
    expect(await onDisk(tab, "a.md", "b 2.md", "b 10.md")).toEqual(["Anna\n", "Anna\n\nSnow\n", "Anna\n"]);

    await edit.undo();
    expect(await onDisk(tab, "b 2.md")).toEqual(["Mira\n\nSnow\n"]);
    expect((await list()).map(({ changes }) => changes.length)).toEqual([1, 2, 1]);
    expect(tab.project.sessions).toHaveLength(1);
  });

  test("a change that was worked on after it was listed stays undecided", async () => {
    const { tab, list } = await edited();
    const listed = await list();
    await agentReplaces(tab, "later", "b 10.md", "Mira", "Nora");
    await decideAcross(tab.folder, "keep", listed);
    await tab.project.settled();
    expect((await list()).map(({ changes }) => changes.length)).toEqual([0, 0, 1]);
  });

  test("the next document is the next in order, going round", async () => {
    const { tab } = await edited();
    const visited = [];
    for (const direction of [1, 1, 1, -1] as const) {
      await openNextToReview(tab.project, direction);
      visited.push(tab.folder.pathOf(tab.session));
    }
    expect(visited).toEqual(["b 2.md", "b 10.md", "a.md", "b 10.md"]);
  });
});
