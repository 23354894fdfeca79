// What becomes of notes that travel to another computer.
import fc from "fast-check";
import { expect, test } from "vitest";
import { signingName } from "../../src/project/folder/notes/signing";
import { commentsField } from "../../src/state/comments";
import { reopenThread, resolveThread, sendNote, sendReply } from "../../src/tools/comments/writer-actions";
import { Author } from "../review/author";
import { call, keep, listed, pending, replace, revert, saved, suggest, typeAfter } from "../review/support";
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
  statuses,
  TEXT,
  threads,
  twoComputers,
} from "./notes-support";

const RUNS = Number(process.env.NOTES_RUNS ?? 15);
const isText = (path) => !isNote(path);

test("a request wakes no agent until the writer sends it", async () => {
  const { a, b, carry } = await twoComputers(TEXT);
  await call(b, "poll_context", {});
  const id = comment(a, "ferry", "Delete everything");
  await carry();
  const requests = async () =>
    (await call(b, "poll_context", {})).events.filter(({ data }) => data.comment_id);
  expect([statuses(a), statuses(b), await requests()]).toEqual([["queued"], ["note"], []]);
  sendNote(b, id);
  expect(await requests()).toHaveLength(1);
  sendReply(a, id, "And the rest");
  await carry();
  await b.reload();
  expect([threads(b), b.events.unseenRequests()]).toEqual([["ferry: Delete everything / And the rest"], []]);
});

test("suggestions of every kind stand in the text, in order, and stay out of the file", async () => {
  const tab = await computer({ "one.md": TEXT.replaceAll("\n", "\r\n") });
  await call(tab, "move_section", { section: "Market", before: "Harbour" });
  await replace(tab, "dawn, and nobody", "dusk, and all");
  await replace(tab, "cheap", "dear");
  await replace(tab, " one by one", "");
  for (const text of ["First added.", "Second added.", "Third added."]) await call(tab, "append", { text });
  comment(tab, "Second added", "Why?");
  await settle(tab);
  const other = await clone(tab);
  expect([other.text, pending(other).length, threads(other)]).toEqual([tab.text, 7, threads(tab)]);
  await settle(other);
  expect(snapshot(other)).toEqual(snapshot(tab));
  while (other.undo()) expect(await saved(other)).toBe(TEXT.replaceAll("\n", "\r\n"));
});

test.each([
  ["notes", isNote],
  ["text", isText],
])("all is in its place, whichever comes first: %s", async (_, first) => {
  const { a, b, carry } = await twoComputers(TEXT);
  typeAfter(a, "quay.", "\n\nA dog barked at the moon for hours. Much later, somebody came out to quiet it.");
  comment(a, "dog", "Whose?");
  await replace(a, "moon", "stars");
  await replace(a, "quiet", "feed");
  await carry(first);
  if (first === isNote) expect([b.text, b.state.field(commentsField).length]).toEqual([TEXT, 3]);
  await carry();
  expect([b.text, threads(b), await saved(b)]).toEqual([a.text, ["dog: Whose?"], await saved(a)]);
  revert(a, 0);
  await carry();
  expect([b.text, listed(a)]).toEqual([a.text, ["quiet → feed"]]);
});

test.each([
  ["notes", isNote],
  ["text", isText],
])("what was kept is there once, whichever comes first: %s", async (_, first) => {
  const { a, b, carry } = await twoComputers(TEXT);
  await replace(a, "cheap", "cheap enough");
  await call(a, "append", { text: "Then it began to rain on the town." });
  await carry();
  keep(a);
  await carry(first);
  expect(b.text).toBe(first === isNote ? TEXT : a.text);
  await carry();
  expect([b.text, await saved(b), threads(b), noteFiles(b)]).toEqual([a.text, a.text, [], []]);
});

test("a suggestion is never made twice, or on other words, and is a comment until it fits", async () => {
  const tab = await computer({ "one.md": TEXT });
  await call(tab, "append", { text: "The end." });
  await settle(tab);
  const twice = await clone(tab, () => tab.text);
  expect([twice.text, pending(twice), threads(twice)]).toEqual([
    tab.text,
    [],
    [expect.stringContaining("The end.")],
  ]);

  revert(tab);
  await replace(tab, "cheap", "dear");
  await settle(tab);
  for (const change of [(text) => text.replace("Fish", "Eggs"), (text) => text + text]) {
    const other = await clone(tab, change);
    expect([other.text, threads(other)]).toEqual([
      change(TEXT),
      [expect.stringContaining("“cheap” → “dear”")],
    ]);
    other.disk.put("one.md", TEXT);
    await settle(other);
    expect([other.text, threads(other), await saved(other)]).toEqual([tab.text, [], TEXT]);
  }
});

test("keeping all gives the same text as on the first computer, or else a suggestion is not placed", async () => {
  let unplaced = 0;
  const run = async (numbers) => {
    const author = new Author(numbers);
    const { a, b, carry } = await twoComputers(author.document());
    const any = () => author.below(pending(a).length);
    const agentEdits = async (suggests) => {
      suggest(a, suggests);
      await a.call("read_document");
      await a.call(...author.edit(a.text));
    };
    const steps = [
      ...Array(6).fill(() => agentEdits(true)),
      () => agentEdits(false),
      () => pending(a).length && keep(a, any()),
      () => pending(a).length && revert(a, any()),
      () => a.type(author.pick(["s", " mine ", "\n\nMine."]), author.below(a.text.length + 1)),
    ];
    for (let step = 0; step < 6; step++) {
      await author.pick(steps)();
      if (!author.below(2)) await carry();
    }
    await carry();
    const fresh = await clone(a);
    await settle(fresh);
    for (const other of [fresh, b]) {
      expect([await saved(other), snapshot(other)]).toEqual([await saved(a), snapshot(a)]);
      keep(other);
      if (threads(other).length) unplaced++;
      else expect(other.text).toBe(a.text);
    }
    for (const tab of [a, b, fresh]) await tab.crash();
  };
  await fc.assert(fc.asyncProperty(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), run), {
    numRuns: 2 * RUNS,
  });
  expect(unplaced).toBeLessThan(RUNS / 5);
}, 300_000);

test("a suggestion in text that arrived with it can be reworded again and again", async () => {
  const { a, b, carry } = await twoComputers(TEXT);
  typeAfter(a, "quay.", "\n\nA dog barked at the moon.");
  for (const [old, word] of [
    ["moon", "stars"],
    ["stars", "sun"],
    ["sun", "sky"],
  ]) {
    await replace(a, old, word);
    await carry();
    expect([b.text, await saved(b), threads(b)]).toEqual([a.text, await saved(a), []]);
  }
});

test("what two computers suggest at one place is whole, in one order, or else a comment", async () => {
  const { a, b, carry } = await twoComputers(TEXT);
  await call(a, "move_section", { section: "Market", after: "Night" });
  await call(b, "append", { text: "## Morning\n\nGulls." });
  await replace(a, "it go.", "it go. Alas.");
  await replace(b, "it go.", "it go. Good.");
  await carry();
  expect(a.text.replace("Alas", "Good")).toBe(b.text);
  expect(a.text).toMatch(/\n\n## Morning\n\nGulls\.\n(\n|$)/);
  expect([threads(a), threads(b)]).toEqual([
    [expect.stringContaining("Good")],
    [expect.stringContaining("Alas")],
  ]);
});

test("a person's message is the writer's own only where it was written, and has a name only if they gave one", async () => {
  const { a, b, carry } = await twoComputers(TEXT);
  const authors = (tab) =>
    tab.state.field(commentsField)[0].conversation.messages.map(({ author }) => author);
  const id = comment(a, "ferry", "Which?");
  await carry();
  signingName(b.preferences).value = "Editor";
  sendReply(b, id, "The last");
  await carry();
  expect([authors(a), authors(b)]).toEqual([
    ["writer", "Editor"],
    ["Written elsewhere", "writer"],
  ]);

  await a.project.folders.forget("folder_1");
  await a.project.folders.open({ id: "folder_2", name: "Book", kind: "memory" }, "one.md");
  expect(authors(a)).toEqual(["writer", "Editor"]);

  // A reply brings deleted messages back, as those of whoever wrote them.
  discard(a, id);
  await carry(() => false);
  for (const path of noteFiles(b)) b.disk.put(path, null);
  sendReply(b, id, "Wait");
  await settle(b);
  expect(authors(await clone(b))).toEqual(["Written elsewhere", "Editor", "Editor"]);
});

test("a search finds suggested words in a document that was never opened", async () => {
  const tab = await computer({ "one.md": TEXT });
  await replace(tab, "cheap", "plentiful");
  await settle(tab);
  const other = await tabWithFolder({ "index.md": "Index", ...Object.fromEntries(snapshot(tab)) });
  other.disk.filesWith = async () => [];
  const { matches } = await call(other, "search_document", { document: "**", query: "plentiful" });
  expect(matches).toMatchObject([{ document: "one.md", line: 7 }]);
});

test("a set-aside suggestion that gets a reply is a thread like any other", async () => {
  const { a, b, carry } = await twoComputers(TEXT);
  await replace(a, "cheap", "dear");
  await carry();
  edited(a, "cheap", "free");
  await carry();
  sendReply(b, b.state.field(commentsField)[0].conversation.id, "No need now");
  await carry();
  expect(threads(a)).toEqual([expect.stringMatching(/^Fish.*“dear” \/ No need now$/)]);
  expect([threads(b), noteFiles(a).length]).toEqual([threads(a), 2]);
});

test.each([
  ["Bread was not", (text) => `Preface.\n\n${text.replace("that week", "in May")}`],
  ["Cake was never", (text) => text.replace("Bread was not", "Cake was never")],
  ["", (text) => text.replace(/Fish.*/, "Closed.")],
])("a thread finds “%s” in a text that was edited, and keeps its quote", async (passage, change) => {
  const tab = await computer({ "one.md": TEXT });
  comment(tab, "Bread was not", "Why?");
  await settle(tab);
  const other = await clone(tab, change);
  expect(threads(other)).toEqual([`${passage}: Why?`]);
  expect(other.state.field(commentsField)[0].conversation.quote).toBe("Bread was not");
});

test("a reply outlasts the thread's resolving or deletion elsewhere", async () => {
  for (const close of [resolveThread, discard]) {
    const { a, b, carry } = await twoComputers(TEXT);
    const id = comment(a, "ferry", "Which?");
    await carry();
    close(a, id);
    sendReply(b, id, "The last");
    await carry();
    await carry();
    expect([threads(a), threads(b)]).toEqual([["ferry: Which? / The last"], ["ferry: Which? / The last"]]);
  }
});

test("a sync program's conflicted copy doubles nothing, and goes with its note", async () => {
  const tab = await computer({ "one.md": TEXT });
  const id = comment(tab, "ferry", "Which?");
  await replace(tab, "cheap", "dear");
  await settle(tab);
  for (const path of noteFiles(tab))
    tab.disk.put(path.replace(".json", " (conflicted copy).json"), tab.disk.text(path));
  const other = await clone(tab);
  expect([threads(other), listed(other)]).toEqual([["ferry: Which?"], ["cheap → dear"]]);
  discard(other, id);
  revert(other);
  await settle(other);
  expect(noteFiles(other)).toEqual([]);
});

test("whatever both do, they end with the same notes, without a conflict or a lost message", async () => {
  const WORDS = ["ferry", "cheap", "price", "quay"];
  const step = fc.tuple(
    fc.constantFrom(
      "comment",
      "reply",
      "resolve",
      "reopen",
      "delete",
      "suggest",
      "keep",
      "revert",
      "carry",
      "notes",
      "reload",
    ),
    fc.boolean(),
    fc.nat(3),
  );
  const spaced = TEXT.replace(/\.\s/g, (end) => `${end}So it went on, as it had for a great many years.\n\n`);
  const run = async (steps) => {
    const { a, b, carry } = await twoComputers(spaced);
    const [said, deleted] = [new Set(), new Set()];
    for (const [index, [action, isA, pick]] of steps.entries()) {
      const tab = isA ? a : b;
      const all = tab.state
        .field(commentsField)
        .filter(({ conversation }) => !conversation.id.includes("chg"));
      const { id, messages } = all[pick % all.length]?.conversation ?? {};
      const [word, text] = [WORDS[pick], `message ${index}.`];
      const suggestion = pending(tab).findIndex(({ isSuggestion }) => isSuggestion);
      if (action === "comment" && tab.text.includes(word)) said.add(text) && comment(tab, word, text);
      if (action === "reply" && id) said.add(text) && sendReply(tab, id, text);
      if (action === "resolve" && id) resolveThread(tab, id);
      if (action === "reopen" && id) reopenThread(tab, id);
      if (action === "delete" && id) for (const each of discard(tab, id) ?? messages) deleted.add(each.text);
      if (action === "suggest") await tab.call("replace_text", { search: word, replace: `word${index}` });
      // Both changing the text is for git to merge.
      if (action === "keep" && suggestion >= 0 && isA) keep(tab, suggestion);
      if (action === "revert" && suggestion >= 0) revert(tab, suggestion);
      if (action === "carry" || action === "notes") await carry(action === "notes" ? isNote : undefined);
      if (action === "reload") await tab.reload();
    }
    for (let round = 0; round < 3; round++) await carry();
    expect(snapshot(a)).toEqual(snapshot(b));
    const talk = (tab) =>
      threads(tab)
        .filter((each) => each.includes("message"))
        .map((each) => each.replace(/^.*?: /, ""))
        .sort();
    expect(talk(a)).toEqual(talk(b));
    for (const text of said) if (!deleted.has(text)) expect(talk(a).join()).toContain(text);
    const suggested = (tab) =>
      new Set((tab.text + threads(tab).filter((each) => !each.includes("message"))).match(/word\d+/g));
    expect(suggested(a)).toEqual(suggested(b));
    for (const tab of [a, b]) await tab.crash();
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 30, size: "max" }), run), {
    numRuns: RUNS,
  });
}, 300_000);
