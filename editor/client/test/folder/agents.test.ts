import { unwrap } from "idb";
import { expect, test, vi } from "vitest";
import { Library } from "../../src/library/library";
import { latestEdit, pendingChanges, revertChanges } from "../../src/state/review";
import { HomeError } from "../../src/storage/home";
import { isHidden } from "../../src/storage/paths";
import { startThread } from "../../src/tools/comments/writer-actions";
import { agentsPaused, agentsSuggest } from "../../src/tools/gate";
import { FolderTab, tabWithFolder } from "../support/folder";
import { tabWith } from "../support/tab";

const BOOK = {
  "one.md": "# One\n\nAnn sails. See [two](parts/two.md).\n",
  "parts/two.md":
    "# Two\r\n\r\nAnn and Anna row.\r\n\r\n## Harbour\r\n\r\nCalm. Back to [one](../one.md).\r\n",
  "parts/three.md": "Nobody here but ANN.\n",
};
const codeOf = async (reply) => (await reply).error?.code;
const filesOf = (tab) =>
  Object.fromEntries(
    [...tab.disk.files.keys()].filter((path) => !isHidden(path)).map((path) => [path, tab.disk.text(path)]),
  );
const changesIn = (tab, path) => tab.folder.withDocument(path, ({ state }) => pendingChanges(state));
const share = (tab) => Object.assign(Library.of(tab.services).shared, { value: true });
const rename = (tab, document = "**") =>
  tab.call("replace_text", { document, search: "Ann", replace: "Bea", options: { all: true } });

test("a path, a name or an ID names a document, whose file has the edit when the call ends", async () => {
  const tab = await tabWithFolder(BOOK);
  const { sections, document } = await tab.call("get_structure", { document: "Two" });
  expect(document).toBe("parts/two.md");
  const section = sections.at(-1).id;
  const { section_hash } = await tab.call("get_section", { section });
  const edits = [
    ["replace_text", { document: "./parts/two.md", search: "row", replace: "rest" }],
    ["replace_text", { search: "Calm", replace: "Rough", expected_hash: section_hash }],
    ["insert_after", { section, text: "Rain." }],
  ];
  for (const [tool, args] of edits) expect((await tab.call(tool, args)).document).toBe("parts/two.md");
  expect(tab.disk.text("parts/two.md")).toBe(
    `${BOOK["parts/two.md"].replace("row", "rest").replace("Calm", "Rough")}\r\nRain.\r\n`,
  );
  const { comment_id } = await tab.call("add_comment", { section, text: "Wet" });
  const reply = await tab.call("add_comment", { reply_to: comment_id, text: "Very" });
  expect(reply).toEqual({ document: "parts/two.md", comment_id });
  expect((await tab.call("list_documents", { document: "parts" })).documents).toEqual([
    { path: "parts/three.md", title: "three.md", words: 4, pending_changes: 0, open_comments: 0 },
    { path: "parts/two.md", title: "Two", words: 11, pending_changes: 3, open_comments: 1 },
  ]);
  expect([tab.text, tab.project.sessions.length]).toEqual([BOOK["one.md"], 1]);
  expect(await tab.call("open_document", { source: "parts/three.md" })).toMatchObject({
    source_type: "project",
  });
  expect(tab.text).toBe(BOOK["parts/three.md"]);
});

test("an edit that names no document does not land in view after a reading elsewhere", async () => {
  const tab = await tabWithFolder(BOOK);
  await tab.call("read_document", { document: "parts/two.md" });
  const unnamed = { op: "append", text: "More" };
  expect((await tab.call("append", unnamed)).error).toMatchObject({
    code: "DOCUMENT_SWITCHED",
    document: "one.md",
    last_read: "parts/two.md",
  });
  const edits = [{ ...unnamed, document: "parts/three.md" }, unnamed];
  expect(await codeOf(tab.call("apply_edits", { edits }))).toBe("DOCUMENT_SWITCHED");
  expect(filesOf(tab)).toEqual(BOOK);
  expect(await codeOf(tab.call("append", { ...unnamed, document: "one.md" }))).toBeUndefined();
});

test("what was read of a closed document still guards the writer's later words", async () => {
  const tab = await tabWithFolder(BOOK);
  await tab.call("get_section", { document: "two.md", section: "Harbour" });
  tab.disk.put("parts/two.md", BOOK["parts/two.md"].replace("Calm", "Stormy"));
  const edits = [
    { op: "append", document: "one.md", text: "More" },
    { op: "delete_section", document: "two.md", section: "Harbour" },
  ];
  const { error } = await tab.call("apply_edits", { edits });
  expect(error).toMatchObject({ code: "CONTENT_CHANGED", index: 1, document: "parts/two.md" });
  expect([error.current_content.includes("Stormy"), tab.text]).toEqual([true, BOOK["one.md"]]);
  edits[1].expected_hash = error.expected_hash;
  expect((await tab.call("apply_edits", { edits })).documents).toHaveLength(2);
});

test("hidden, ignored, unshared and other tabs' documents are out of reach", async () => {
  const tab = await tabWithFolder({ ...BOOK, ".env.md": "Ann", "secret.md": "Ann", "old/two.md": "" });
  tab.folder.listing.note("secret.md", { path: "secret.md", updatedAt: 0, ignored: true });
  await tab.project.create({ name: "diary.md", text: "# Ann" });
  const section = (await tab.call("get_structure", {}, "other")).sections.at(-1).id;
  await tab.folder.open("one.md");
  for (const document of [".env.md", "secret.md", "diary.md", "../one.md", "/etc/passwd"])
    for (const tool of ["read_document", "open_document", "delete_document"])
      expect((await tab.call(tool, { document })).error).toMatchObject({ code: "DOCUMENT_NOT_FOUND" });
  expect(await codeOf(tab.call("get_section", { section }))).toBe("SECTION_NOT_FOUND");
  expect((await tab.call("read_document", { document: "two.md" })).error.matches).toEqual([
    "old/two.md",
    "parts/two.md",
  ]);
  const found = () => tab.call("search_document", { document: "*.md", query: "Ann" });
  expect((await found()).total).toBe(1);

  await tab.folder.open("secret.md");
  await tab.folder.open("one.md");
  share(tab);
  expect((await found()).total).toBe(2);
  expect((await tab.call("get_section", { section })).document).toBe("diary.md");

  const second = await Object.assign(new FolderTab(tab.disk), { accountId: tab.accountId }).start();
  await second.folder.open("parts/two.md");
  expect((await rename(tab)).error).toMatchObject({ code: "DOCUMENT_UNAVAILABLE", document: "parts/two.md" });
  expect(tab.text).toBe(BOOK["one.md"]);
});

test("a loose document with the path of a file is told apart from it", async () => {
  const tab = await tabWithFolder(BOOK);
  await tab.project.create({ name: "one.md", text: "Loose" });
  const { document } = await tab.call("read_document");
  await tab.call("append", { document, text: "More" });
  expect([tab.text, filesOf(tab)]).toEqual(["Loose\n\nMore\n", BOOK]);
});

test("a search opens no document, and finds what it would in each", async () => {
  const texts = {
    "a.md": "# A\n\nIt’s a cafe\u0301\nby the sea.",
    "b (1).md": "It's a café by night",
    "c.md": "no",
  };
  const tab = await tabWithFolder({ "one.md": "", ...texts, "old.md": new Uint8Array([99, 233, 32]) });
  const result = await tab.call("search_document", { document: "**", query: "it's a café by" });
  expect(result.matches).toMatchObject([
    { document: "a.md", heading: "A", line: 3 },
    { document: "b (1).md", heading: null, line: 1 },
  ]);
  expect(result.warnings).toEqual([expect.stringContaining("old.md")]);
  expect([...tab.folder.listing.records.keys()]).toEqual(["one.md"]);
  expect((await tab.call("search_document", { document: "* (1).md", query: "night" })).total).toBe(1);
  expect(await codeOf(tab.call("search_document", { document: "*.txt", query: "a" }))).toBe(
    "DOCUMENT_NOT_FOUND",
  );
});

test("a rename is one call with one ID, and says what it left alone", async () => {
  const tab = await tabWithFolder({ ...BOOK, "four.md": "Only Annabel." });
  const result = await rename(tab);
  expect(result).toMatchObject({
    replacements: 2,
    documents: [{ document: "one.md" }, { document: "parts/two.md" }],
    places: [{ document: "one.md" }, { document: "parts/two.md", line: 3 }],
    left_out: { total: 3 },
  });
  expect(tab.disk.text("parts/two.md")).toBe(BOOK["parts/two.md"].replace("Ann ", "Bea "));
  const changes = [...(await changesIn(tab, "one.md")), ...(await changesIn(tab, "parts/two.md"))];
  expect([changes.length, new Set(changes.map((change) => latestEdit(change).id)).size]).toEqual([2, 1]);
  expect(tab.folder.listing.records.has("four.md")).toBe(false);
  expect(await codeOf(rename(tab))).toBe("FUZZY_MATCH_FAILED");
  expect(await codeOf(tab.call("replace_text", { document: "**", search: "Bea", replace: "" }))).toBe(
    "INVALID_REQUEST",
  );
});

test("in a batch, a glob takes in what earlier edits wrote", async () => {
  const tab = await tabWithFolder(BOOK);
  const edits = [
    { op: "append", document: "parts/three.md", text: "Calm at last." },
    { op: "replace_text", search: "Calm", replace: "Still", options: { all: true } },
  ];
  const batch = { document: "parts/*", edits };
  expect((await tab.call("apply_edits", { ...batch, dry_run: true })).results[1].replacements).toBe(2);
  expect(filesOf(tab)).toEqual(BOOK);
  await tab.call("apply_edits", batch);
  expect(tab.disk.text("parts/three.md")).toContain("Still at last.");
});

test.each(["a lock", "the browser", "the disk"])("if %s stops one document, none changes", async (cause) => {
  const tab = await tabWithFolder(BOOK);
  await tab.call("poll_context");
  if (cause === "a lock")
    await tab.call("request_edit_lock", { document: "two.md", section: "Two" }, "other");
  if (cause === "the browser")
    tab.project.folders.preparations.push(async (session) => {
      vi.spyOn(session, "stored").mockRejectedValueOnce(new Error("Full"));
    });
  const write = tab.disk.write.bind(tab.disk);
  if (cause === "the disk")
    tab.disk.write = (path, ...rest) =>
      path === "one.md" ? write(path, ...rest) : Promise.reject(new Error("Read-only"));
  expect(await codeOf(rename(tab))).toBe(cause === "a lock" ? "SECTION_LOCKED" : "STORAGE_FAILED");
  expect([filesOf(tab), tab.text]).toEqual([BOOK, BOOK["one.md"]]);
  expect(await tab.folder.withDocument("parts/two.md", ({ state }) => state.doc.toString())).toContain(
    "Ann and",
  );
  expect([await changesIn(tab, "one.md"), await changesIn(tab, "parts/two.md")]).toEqual([[], []]);
  expect((await tab.call("poll_context")).events.map(({ event }) => event)).not.toContain("change_reverted");
});

test("one document's edit waits in the browser for its file, and says so", async () => {
  const tab = await tabWithFolder(BOOK);
  tab.disk.failure = "The disk is full.";
  expect((await tab.call("append", { text: "More" })).warnings).toEqual([
    expect.stringContaining("disk is full"),
  ]);
});

test("releasing all locks reaches every document", async () => {
  const tab = await tabWithFolder(BOOK);
  const { id } = await tab.call("request_edit_lock", { document: "two.md", section: "Two" }, "other");
  expect((await tab.call("release_lock", { section: "all" }, "other")).released).toEqual([id]);
  expect(await codeOf(rename(tab))).toBeUndefined();
});

test("a document is created as a change to review, and never over another", async () => {
  const tab = await tabWithFolder(BOOK);
  const content = "# Four\n\nSee [[one]], [five](five.md) and `[code](six.md)`.\n";
  const created = await tab.call("create_document", { path: "new/four.md", content });
  expect(created).toMatchObject({
    document: "new/four.md",
    warnings: [expect.stringContaining('"five.md"')],
  });
  expect([tab.disk.text("new/four.md"), tab.text]).toEqual([content, BOOK["one.md"]]);
  expect(await changesIn(tab, "new/four.md")).toHaveLength(1);
  const before = filesOf(tab);
  const refusals = [
    ["ONE.md", "", "DOCUMENT_EXISTS"],
    ["../out.md", "", "INVALID_REQUEST"],
    [".git/x.md", "", "INVALID_REQUEST"],
    ["run.sh", "", "INVALID_REQUEST"],
    ["big.md", "x".repeat(11 * 2 ** 20), "PAYLOAD_TOO_LARGE"],
  ];
  for (const [path, content, code] of refusals)
    expect(await codeOf(tab.call("create_document", { path, content }))).toBe(code);
  expect(filesOf(tab)).toEqual(before);
  const broken = await tab.call("replace_text", {
    document: "one.md",
    search: "parts/two.md",
    replace: "parts/2.md",
  });
  expect(broken.warnings).toEqual([expect.stringContaining('"parts/2.md"')]);
});

test("an embedded picture that an agent copies into a new document arrives whole", async () => {
  const text = `# Map\n\n![Coast](data:image/png;base64,${"iVBORw0K".repeat(50)})\n`;
  const tab = await tabWithFolder({ "one.md": text });
  const { content } = await tab.call("read_document");
  expect(content).toContain("OMITTED-");
  await tab.call("create_document", { path: "map.md", content });
  expect(tab.disk.text("map.md")).toBe(text);

  const garbled = content.replace(/OMITTED-\w+/, "OMITTED-123");
  expect(await codeOf(tab.call("create_document", { path: "bad.md", content: garbled }))).toBe(
    "INVALID_REQUEST",
  );
  expect(tab.disk.text("bad.md")).toBeNull();
});

test("a file that the disk won't give is refused with the disk's reason", async () => {
  const tab = await tabWithFolder(BOOK);
  vi.spyOn(tab.disk, "read").mockRejectedValue(new HomeError("Permission to read it was denied."));
  expect((await tab.call("open_document", { source: "parts/three.md" })).error).toMatchObject({
    code: "SOURCE_READ_FAILED",
    message: expect.stringContaining("Permission to read it was denied."),
  });
});

test("links follow a move, and so do section IDs", async () => {
  const tab = await tabWithFolder(BOOK);
  const section = (await tab.call("get_structure", { document: "two.md" })).sections.at(-1).id;
  expect(await codeOf(tab.call("move_document", { document: "two.md", to: "one.md" }))).toBe(
    "DOCUMENT_EXISTS",
  );
  expect(await tab.call("move_document", { document: "two.md", to: "2.md" })).toEqual({
    document: "2.md",
    moved_from: "parts/two.md",
    links_updated_in: ["2.md", "one.md"],
  });
  expect(tab.disk.text("one.md")).toContain("[two](2.md)");
  expect(await tab.call("get_section", { section })).toMatchObject({
    document: "2.md",
    content: expect.stringContaining("(one.md)"),
  });
});

test.each(["one.md", "parts/two.md", "diary.md"])("deleting %s asks, and can be undone", async (document) => {
  const tab = await tabWithFolder(BOOK);
  if (document === "diary.md") await tab.project.create({ name: document, text: "# Diary" });
  await tab.call("append", { document, text: "More" });
  const before = await tab.call("get_structure", { document });
  tab.writer.confirm = async () => false;
  expect(await codeOf(tab.call("delete_document", { document }))).toBe("CONFIRMATION_DENIED");
  tab.writer.confirm = async () => true;
  tab.writer.tell = vi.fn();
  share(tab);
  expect(await tab.call("delete_document", { document })).toEqual({ document, deleted: true });
  expect([tab.disk.text(document), await codeOf(tab.call("read_document", { document }))]).toEqual([
    null,
    "DOCUMENT_NOT_FOUND",
  ]);
  await tab.writer.tell.mock.lastCall[2].run();
  expect(await tab.call("get_structure", { document })).toEqual(before);
});

test("in Suggest mode no file changes unless the writer agrees, and in a pause none is reached", async () => {
  const tab = await tabWithFolder(BOOK);
  agentsSuggest(tab.preferences).value = true;
  tab.writer.confirm = async () => false;
  expect(await rename(tab)).toMatchObject({ suggested: true });
  expect((await tab.call("search_document", { document: "**", query: "Bea" })).total).toBe(2);
  expect(await codeOf(tab.call("create_document", { path: "new.md", content: "New" }))).toBe(
    "CONFIRMATION_DENIED",
  );
  expect(await codeOf(tab.call("move_document", { document: "two.md", to: "2.md" }))).toBe(
    "CONFIRMATION_DENIED",
  );
  expect(filesOf(tab)).toEqual(BOOK);
  tab.writer.confirm = async () => true;
  expect((await tab.call("create_document", { path: "new.md", content: "New" })).suggested).toBeUndefined();
  expect(tab.disk.text("new.md")).toBe("New");
  tab.writer.confirm = async () => Object.assign(agentsPaused(tab.preferences), { value: true }).value;
  expect(await codeOf(tab.call("delete_document", { document: "new.md" }))).toBe("AGENTS_PAUSED");
  expect(await codeOf(tab.call("list_documents"))).toBe("AGENTS_PAUSED");
  expect(tab.disk.text("new.md")).toBe("New");
});

test.each([false, true])(
  "a request outlasts the writer's going on to another document (reload: %s)",
  async (reloads) => {
    const tab = await tabWithFolder(BOOK);
    await tab.call("poll_context");
    const comment_id = startThread(tab, { from: 0, to: 5 }, "Shorten");
    await tab.folder.open("parts/two.md");
    await tab.project.settled();
    if (reloads) await tab.reload();
    await tab.folder.listing.ready;
    const requests = async () =>
      (await tab.call("poll_context")).events
        .filter(({ event }) => event === "user_selection")
        .map(({ data }) => data);
    expect(await requests()).toMatchObject([{ document: "one.md", comment_id }]);
    await vi.waitFor(() => expect(tab.folder.listing.records.get("one.md").requests.unseen).toEqual([]));
    expect(await requests()).toMatchObject([{ document: "one.md", repeated: true }]);
    await tab.call("add_comment", { reply_to: comment_id, text: "Done" }, "other");
    await tab.call("poll_context", {}, "drafter.2");
    expect((await tab.call("list_documents", {}, "newcomer")).pending_requests).toBeUndefined();
    expect(tab.folder.listing.records.get("one.md").requests).toBeUndefined();
  },
);

test("events name their document, and a wide edit pushes out no rejection", async () => {
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`many/${index}.md`, "Ann"]));
  const tab = await tabWithFolder({ ...BOOK, ...many });
  await rename(tab, "parts/");
  await tab.folder.withDocument("parts/two.md", (session) =>
    session.dispatch(revertChanges(session.state, pendingChanges(session.state))),
  );
  await rename(tab, "many/*");
  const { events } = await tab.call("poll_context");
  expect(events[0]).toMatchObject({ event: "change_reverted", data: { document: "parts/two.md" } });
  expect(events.at(-1).data).toMatchObject({ document: "many/9.md", change_type: "agent_edit" });
});

test("without a folder the project is the loose documents, once they are shared", async () => {
  const tab = await tabWith("");
  await tab.project.create({ name: "a.md", text: "Ann" });
  await tab.project.create({ name: "b.md", text: "Ann" });
  expect(await tab.call("list_documents")).toMatchObject({
    total: 1,
    in_view: "b.md",
    hint: expect.any(String),
  });
  for (const document of ["a.md", "none.md"])
    expect(await codeOf(tab.call("read_document", { document }))).toBe("LIBRARY_NOT_SHARED");
  share(tab);
  await tab.call("create_document", { path: "c.md", content: "Ann" });
  await tab.call("move_document", { document: "a.md", to: "d.md" });
  expect((await rename(tab)).documents.map(({ document }) => document)).toEqual(["b.md", "c.md", "d.md"]);
});

test("the documents of a rename share their transactions", async () => {
  const paths = Array.from({ length: 40 }, (_, index) => `${index}.md`);
  const tab = await tabWithFolder(Object.fromEntries(paths.map((path) => [path, "Ann sails.\n"])));
  const transactions = vi.spyOn(unwrap(tab.project.documents.database), "transaction");
  await rename(tab);
  await tab.project.settled();
  const writing = transactions.mock.calls.filter(([, mode]) => mode === "readwrite");
  transactions.mockRestore();
  expect(paths.map(tab.disk.text)).toEqual(paths.map(() => "Bea sails.\n"));
  expect(new Set([...tab.folder.listing.records.values()].map(({ number }) => number)).size).toBe(40);
  expect(writing.length).toBeGreaterThan(0);
  expect(writing.length).toBeLessThan(40);
});

test("a document that storage has no room for does not fail another that is stored with it", async () => {
  const tab = await tabWithFolder(BOOK);
  const { put } = IDBObjectStore.prototype;
  const outcomes = await tab.folder.withDocuments(["one.md", "parts/two.md"], async (sessions) => {
    const full = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (value, key) {
      if (JSON.stringify(value).includes("Huge")) this.transaction.commit = this.transaction.abort;
      return put.call(this, value, key);
    });
    for (const [index, insert] of ["Huge", "Small"].entries())
      sessions[index].dispatch({ changes: { from: 0, insert } });
    return Promise.allSettled(sessions.map((session) => session.stored())).finally(() => full.mockRestore());
  });
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
});
