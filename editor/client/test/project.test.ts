import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { BrowserHome } from "../src/storage/browser-home";
import { DocumentStore, storedText } from "../src/storage/documents";
import { thinnedOut } from "../src/storage/snapshots";
import { hashText } from "../src/text/hash";
import { TestTab, tabWith } from "./support/tab";

const fileOf = async (tab) => new TextDecoder().decode((await tab.session.file()).bytes);
const piece = fc.constantFrom("a", "bc", " ", "é", "😀", "# T", "\n", "\r\n", "\r");
const fileText = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(""));

test("a file is saved as the bytes it was opened from, through edits undone and a reload", async () => {
  await fc.assert(
    fc.asyncProperty(fileText, fc.array(fc.tuple(fc.nat(), fc.nat(5))), async (text, edits) => {
      const tab = await tabWith(text);
      for (const [place, length] of edits) {
        const from = place % (tab.text.length + 1);
        tab.type("x\n", from, Math.min(from + length, tab.text.length));
      }
      while (tab.undo());
      expect(await fileOf(tab)).toBe(text);
      await tab.reload();
      expect(await fileOf(tab)).toBe(text);
    }),
  );
});

test("new lines get the file's usual ending and the odd ones stay", async () => {
  const tab = await tabWith("a\r\nb\nc\r\n");
  tab.type("!\nnew", 3);
  expect(await fileOf(tab)).toBe("a\r\nb!\r\nnew\nc\r\n");
});

test("a hash depends on the text alone, in a whole document or a range", async () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `line ${index}`);
  const { state } = await tabWith(lines.join("\n"));
  fc.assert(
    fc.property(fc.nat(state.doc.length), fc.nat(state.doc.length), (a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      expect(hashText(state.doc, from, to)).toBe(hashText(state.toText(state.sliceDoc(from, to))));
      const edited = state.doc.replace(from, from, state.toText("x"));
      expect(hashText(edited)).not.toBe(hashText(state.doc));
    }),
  );
});

test("typing survives a reload, before and after a checkpoint", async () => {
  const tab = await tabWith("");
  for (const count of [5, 1200, 5]) {
    for (let index = 0; index < count; index++) tab.type(`${index} `);
    const before = tab.shown();
    await tab.reload();
    expect(tab.shown()).toBe(before);
  }
  expect(await tab.database.count("journal")).toBeLessThan(1000);
});

test("opening another document keeps the previous one, unless it was never written in", async () => {
  const tab = await tabWith("first");
  const { id } = tab.session.record.value;
  tab.type("my ");
  await tab.project.create({ text: "second" });
  await expect.poll(async () => (await tab.project.documents.list()).length).toBe(2);
  await tab.project.open(id);
  expect(tab.text).toBe("my first");
});

test("a document past the limit is refused and the open one stays", async () => {
  const tab = await tabWith("mine");
  await expect(tab.project.create({ text: "é".repeat(5.5 * 2 ** 20) })).rejects.toThrow("10 MB");
  expect(tab.text).toBe("mine");
});

test("automatic snapshots thin out with age, and others never do", () => {
  const now = Date.UTC(2027, 0, 1);
  const records = Array.from({ length: 6 * 24 * 60 }, (_, index) => ({
    source: index % 1000 ? "automatic" : "writer",
    timestamp: new Date(now - index * 600_000).toISOString(),
  }));
  const dropped = new Set(thinnedOut(records, "automatic", now));
  const kept = records.filter((record) => !dropped.has(record));
  expect(kept.slice(0, 11)).toEqual(records.slice(0, 11));
  expect(kept.filter(({ source }) => source === "writer")).toHaveLength(9);
  expect(kept.length).toBeGreaterThan(45);
  expect(kept.length).toBeLessThan(75);
});

test("reading a stored document in its own tab finds the last keys", async () => {
  const tab = await tabWith("");
  for (const key of "abc") tab.type(key);
  expect(storedText(await tab.project.documents.load(tab.session.id))).toBe("abc");
});

test("keys in quick succession share a write, which comes within the second", async () => {
  const tab = await tabWith("");
  await tab.session.stored();
  const asAnotherTabSees = new DocumentStore(tab.project.documents.database);
  const stored = async () => storedText(await asAnotherTabSees.load(tab.session.id));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    for (const key of "abc") tab.type(key);
    await vi.advanceTimersByTimeAsync(100);
    expect(await stored()).toBe("");
    // Typing that goes on must not put the write off.
    for (const key of "defgh") {
      tab.type(key);
      await vi.advanceTimersByTimeAsync(100);
    }
    expect(await stored()).toMatch(/^abcd/);
  } finally {
    vi.useRealTimers();
  }
});

test("a page that closes stores the typing that waits behind a write", async () => {
  const listen = vi.spyOn(globalThis, "addEventListener");
  const tab = await tabWith("");
  const [, close] = listen.mock.calls.find(([name]) => name === "pagehide");
  listen.mockRestore();
  for (const key of "abc") tab.type(key);
  close();
  const stored = await tab.project.documents.load(tab.session.record.peek().id);
  expect(storedText(stored)).toBe("abc");
});

test("a page that closes during a checkpoint stores what was typed since it began", async () => {
  const listen = vi.spyOn(globalThis, "addEventListener");
  const tab = await tabWith("");
  const [, close] = listen.mock.calls.find(([name]) => name === "pagehide");
  listen.mockRestore();
  for (let count = 0; count < 999; count++) tab.type("a");
  await tab.session.stored();
  const put = IDBObjectStore.prototype.put;
  const closed = new Promise((resolve) => {
    const spy = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...given) {
      if (this.name === "checkpoints" && given[1] === tab.session.id)
        queueMicrotask(() => resolve(typeAndClose(spy)));
      return put.apply(this, given);
    });
  });
  function typeAndClose(spy) {
    spy.mockRestore();
    for (const key of "xyz") tab.type(key);
    close();
    return tab.project.documents.load(tab.session.record.peek().id);
  }
  tab.type("a");
  const stored = await closed;
  expect(stored.checkpoint.doc).toHaveLength(1000);
  expect(storedText(stored)).toBe(`${"a".repeat(1000)}xyz`);
});

test("what the writer does in a view that has yet to show an agent's edit lands where they meant it", async () => {
  const tab = await tabWith("one two‸ three");
  const heard = [];
  tab.session.changed.add(({ newDoc }) => heard.push(newDoc.toString()));
  const typed = tab.state.update({ changes: { from: 7, insert: "!" }, selection: { anchor: 8 } });
  tab.session.dispatchUnshown({
    changes: [
      { from: 0, to: 3, insert: "1" },
      { from: 7, insert: " and" },
    ],
  });
  expect(heard).toEqual([]);
  tab.session.apply(typed);
  expect(tab.shown()).toBe("1 two!‸ and three");
  expect(heard).toEqual(["1 two and three", "1 two! and three"]);
});

test("a document that another tab has open is not deleted", async () => {
  const [tab, other] = [await tabWith("theirs"), new TestTab()];
  other.accountId = tab.accountId;
  await other.start();
  const { id } = tab.session.record.value;
  await expect(other.project.remove(id)).rejects.toThrow("another tab");
  expect(await other.project.documents.get(id)).toBeDefined();
});

test("a paste that storage had no room for stops nothing once it is gone", async () => {
  const tab = await tabWith("");
  const { put } = IDBObjectStore.prototype;
  const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (value, key) {
    if (JSON.stringify(value).length > 100_000) this.transaction.commit = this.transaction.abort;
    return put.call(this, value, key);
  });
  onTestFinished(() => full.mockRestore());
  tab.type("b".repeat(200_000));
  await expect(tab.session.stored()).rejects.toBeDefined();
  tab.type("", 0, 200_000);
  tab.type("a");
  await expect.poll(() => tab.session.storageFailure.value, { timeout: 30_000 }).toBeNull();
  tab.type("!");
  await tab.reload();
  expect(tab.text).toBe("a!");
});

test("a browser folder is read for changes only while somebody watches it", async () => {
  const { documents } = (await tabWith("")).project;
  const [closed, open] = [new BrowserHome(documents, "book"), new BrowserHome(documents, "book")];
  const [heardClosed, heardOpen] = [vi.fn(), vi.fn()];
  closed.watch(heardClosed)();
  open.watch(heardOpen);
  const lookups = vi.spyOn(IDBIndex.prototype, "get");
  onTestFinished(() => lookups.mockRestore());

  await closed.write("map.png", new Uint8Array([1]), null);
  await vi.waitFor(() => expect(heardOpen).toHaveBeenCalledOnce());
  expect(heardClosed).not.toHaveBeenCalled();
  expect(lookups.mock.calls.filter(([[project]]) => project === "book")).toHaveLength(1);
});
