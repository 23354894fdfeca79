import { signal } from "@preact/signals-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { commentsField, deleteThread, statusOf } from "../src/state/comments";
import {
  reopenThread,
  resolveThread,
  sendNote,
  sendReply,
  startThread,
} from "../src/tools/comments/writer-actions";
import { forwardInBatches } from "../src/tools/events/batches";
import { agentsPaused } from "../src/tools/gate";
import { tabWith } from "./support/tab";

function send(tab, passage, instruction = "Tighten this") {
  const from = tab.text.indexOf(passage);
  return startThread(tab, { from, to: from + passage.length }, instruction);
}

const thread = (tab) => tab.state.field(commentsField)[0];
const status = (tab) => statusOf(thread(tab).conversation);
const passage = (tab) => tab.state.sliceDoc(thread(tab).anchor.from, thread(tab).anchor.to);

async function requests(tab, agent) {
  const { events } = await tab.call("poll_context", {}, agent);
  return events.filter(({ data }) => data.comment_id);
}

test("a request waits through a reload for the first agent, and goes from queued to answered", async () => {
  const tab = await tabWith("# A\n\nSome loose words.\n");
  const id = send(tab, "loose words");
  await tab.reload();
  expect(status(tab)).toBe("queued");
  expect((await tab.call("get_structure")).pending_requests).toBe(1);
  const [{ event, data }] = await requests(tab);
  expect([event, data]).toMatchObject([
    "user_selection",
    { selected_text: "loose words", instruction: "Tighten this", comment_id: id, line: 3 },
  ]);
  expect(status(tab)).toBe("seen");
  expect(await requests(tab, "latecomer")).toEqual([]);
  expect(await tab.call("add_comment", { reply_to: id, text: "Done" })).toMatchObject({ comment_id: id });
  expect(status(tab)).toBe("answered");
  expect(tab.text).toBe("# A\n\nSome loose words.\n");
});

test("one of the waiting agents takes each request, the thread says which, and the other waits on", async () => {
  const tab = await tabWith("some words");
  const wait = (agent) => tab.call("poll_context", { wait_seconds: 20 }, agent);
  const [first, second] = [wait("drafter"), wait("checker")];
  await requests(tab, "idler");
  const id = send(tab, "words");
  expect((await first).events).toMatchObject([{ data: { comment_id: id } }]);
  expect(thread(tab).conversation.takenBy).toBe("drafter");
  expect(await tab.call("get_structure", {}, "idler")).not.toHaveProperty("pending_requests");
  const next = send(tab, "some");
  expect((await second).events).toMatchObject([{ data: { comment_id: next } }]);
});

test("one agent takes a request when several wait in other tabs", async () => {
  const channels = [];
  class Channel {
    constructor() {
      channels.push(this);
    }
    postMessage(message) {
      for (const other of channels.filter((each) => each !== this))
        setTimeout((data) => other.onmessage({ data }), 0, structuredClone(message));
    }
  }
  const tab = await tabWith("some words");
  const tabs = [tab, await tab.another(), await tab.another()];
  vi.stubGlobal("BroadcastChannel", Channel);
  // No tab closes, so no tab's lock comes free.
  vi.stubGlobal("navigator", { locks: { request() {} } });
  onTestFinished(() => vi.unstubAllGlobals());
  for (const [index, { services }] of tabs.entries()) services.otherTabs.join(`tab${index}`, signal(true));
  const polls = tabs
    .slice(1)
    .map((each, index) => each.call("poll_context", { wait_seconds: 20 }, `agent${index}`));
  await vi.waitFor(() => expect(tab.services.otherTabs.waiting.value).toHaveLength(2));
  const first = send(tab, "words");
  await vi.waitFor(() => expect(status(tab)).toBe("seen"));
  const second = send(tab, "some");
  const taken = (await Promise.all(polls)).map(({ events }) =>
    events.flatMap(({ data }) => data.comment_id ?? []),
  );
  expect(taken.sort()).toEqual([[first], [second]].sort());
});

test("listing takes no request, and a reply answers what was listed", async () => {
  const tab = await tabWith("some words");
  const id = send(tab, "words");
  await tab.call("list_comments", {}, "looker");
  expect([status(tab), thread(tab).conversation.takenBy]).toEqual(["queued", undefined]);
  expect(await requests(tab)).toHaveLength(1);
  sendReply(tab, id, "And more");
  await tab.call("list_comments");
  await tab.call("add_comment", { reply_to: id, text: "Both done" });
  expect(status(tab)).toBe("answered");
});

test("a request stays with an agent that works, passes on from a silent one, and wakes none for ever", async () => {
  const tab = await tabWith("words");
  send(tab, "words");
  await requests(tab);
  const clock = vi.spyOn(Date, "now");
  onTestFinished(clock.mockRestore);
  const after = (seconds) => clock.mockReturnValue(Date.now() + seconds * 1000);
  after(100);
  await tab.call("get_structure");
  after(100);
  expect(await requests(tab, "checker")).toEqual([]);
  const counts = [];
  for (let round = 0; round < 5; round++) {
    after(130);
    counts.push((await requests(tab, "checker")).length);
  }
  expect([counts, thread(tab).conversation.takenBy]).toEqual([[1, 1, 1, 0, 0], "checker"]);
});

test("a request whose delivery was cut off comes again, also to a restarted agent", async () => {
  const tab = await tabWith("words");
  send(tab, "words");
  const first = await requests(tab);
  tab.cutOffLastDelivery();
  expect(status(tab)).toBe("queued");
  expect(await requests(tab, "restarted")).toEqual(first);
  tab.cutOffLastDelivery();
  expect(await requests(tab)).toEqual(first);
});

test("a request that gets no answer comes again: at once, to a new session, after a while and after a reload", async () => {
  const tab = await tabWith("words");
  const id = send(tab, "words");
  const [first] = await requests(tab, "drafter.1");
  const again = [{ ...first, data: { ...first.data, repeated: true } }];
  expect([await requests(tab, "drafter.1"), await requests(tab, "drafter.1")]).toEqual([again, []]);
  expect([await requests(tab, "drafter.2"), await requests(tab, "checker")]).toEqual([again, []]);
  onTestFinished(vi.spyOn(Date, "now").mockReturnValue(Date.now() + 130_000).mockRestore);
  expect((await tab.call("get_structure", {}, "checker")).pending_requests).toBe(1);
  expect(await requests(tab, "checker")).toEqual(again);
  await tab.reload();
  expect(await requests(tab, "drafter.2")).toEqual(again);
  await tab.call("add_comment", { reply_to: id, text: "Done" });
  expect(await requests(tab, "drafter.3")).toEqual([]);
});

test("polls differ, and naming the last one shows whether its events arrived", async () => {
  const tab = await tabWith("words");
  const poll = (last_poll_id) => tab.call("poll_context", { last_poll_id });
  const start = await poll(null);
  tab.type("my ");
  send(tab, "words");
  const [lost, retried] = [await poll(start.poll_id), await poll(start.poll_id)];
  const idsOf = ({ events }) => events.map(({ event_id }) => event_id).sort();
  expect([idsOf(retried), lost.events.length]).toEqual([idsOf(lost), 2]);
  expect((await poll(retried.poll_id)).events).toEqual([]);
  expect(new Set([start.poll_id, lost.poll_id, retried.poll_id]).size).toBe(3);
});

test("what the writer adds while the agent works is not closed by its answer", async () => {
  const tab = await tabWith("words");
  const id = send(tab, "words");
  await requests(tab);
  sendReply(tab, id, "And shorter");
  expect(await tab.call("add_comment", { reply_to: id, text: "Done", resolve: true })).toMatchObject({
    pending_requests: 1,
  });
  expect(await requests(tab)).toMatchObject([{ event: "comment_added", data: { text: "And shorter" } }]);
  expect([status(tab), await requests(tab)]).toMatchObject([
    "seen",
    [{ data: { text: "And shorter", repeated: true } }],
  ]);
});

test("a request stays with its document when the tab switches", async () => {
  const tab = await tabWith("words");
  const { id } = tab.session.record.value;
  await requests(tab);
  send(tab, "words");
  await tab.project.create({ text: "other" });
  expect(await requests(tab)).toEqual([]);
  await tab.project.open(id);
  expect(tab.text).toBe("words");
  expect(await requests(tab)).toHaveLength(1);
});

test("a thread follows its text through typing, rewording, a move, deletion and undo", async () => {
  const tab = await tabWith("# A\n\nthe cat\n\nthe dog sat\n\n# B\n\nthe dog\n");
  await tab.call("add_comment", { quote: "dog sat", text: "Where?" });
  tab.type("big ", tab.text.indexOf("dog sat"));
  await tab.call("replace_text", { search: "sat", replace: "lay down" });
  expect(passage(tab)).toBe("dog lay down");
  await tab.call("move_section", { section: "A", after: "B" });
  expect(passage(tab)).toBe("dog lay down");
  await tab.call("read_document");
  await tab.call("delete_section", { section: "A" });
  expect((await tab.call("list_comments")).threads).toMatchObject([{ quote: "dog sat", status: "open" }]);
  tab.undo();
  await tab.reload();
  expect(passage(tab)).toBe("dog lay down");
});

test("a thread follows a section that changes as it moves, there and back", async () => {
  const tab = await tabWith("### A\n\nthe cat sat\n\n## B\n");
  await tab.call("add_comment", { section: "A", text: "Title?" });
  await tab.call("add_comment", { quote: "cat", text: "Which?" });
  const places = async () =>
    (await tab.call("list_comments")).threads.map(({ quote, line }) => `${line} ${quote}`);
  const edits = [
    { op: "move_section", section: "A", after: "B", level: 2 },
    { op: "replace_text", search: "sat", replace: "lay" },
  ];
  await tab.call("apply_edits", { edits });
  expect(await places()).toEqual(["3 ## A", "5 cat"]);
  tab.undo();
  expect(await places()).toEqual([expect.stringMatching(/^1 #+ A$/), "3 cat"]);
});

test("resolved threads are listed only when asked for, and an unknown one is an error", async () => {
  const tab = await tabWith("# A\n\na\n");
  await tab.call("add_comment", { section: "A", text: "Fine", resolve: true });
  expect((await tab.call("list_comments")).threads).toEqual([]);
  expect((await tab.call("list_comments", { include_resolved: true })).threads).toMatchObject([
    { quote: "# A" },
  ]);
  expect((await tab.call("add_comment", { reply_to: "cmt_1", text: "x" })).error.code).toBe(
    "COMMENT_NOT_FOUND",
  );
});

test("a note asks nothing of agents, through replies and a reload, until the writer sends it", async () => {
  const tab = await tabWith("words");
  await requests(tab);
  const id = startThread(tab, { from: 0, to: 5 }, "Check this", { isNote: true });
  expect(await requests(tab)).toEqual([]);
  expect(await tab.call("list_comments")).toMatchObject({
    threads: [expect.objectContaining({ status: "note" })],
  });
  await tab.call("add_comment", { reply_to: id, text: "It is right" });
  sendReply(tab, id, "Then shorten it");
  await tab.reload();
  expect([await requests(tab), status(tab)]).toEqual([[], "note"]);
  sendNote(tab, id);
  expect(await requests(tab)).toMatchObject([{ data: { text: "Then shorten it" } }]);
});

test("a late reply leaves a thread resolved, and the agent is told", async () => {
  const tab = await tabWith("words");
  const id = send(tab, "words");
  await requests(tab);
  resolveThread(tab, id);
  expect(await tab.call("add_comment", { reply_to: id, text: "Done" })).toMatchObject({
    comment_id: id,
    already_resolved: true,
  });
  expect(thread(tab).conversation).toMatchObject({
    resolved: true,
    hasLateReply: true,
    messages: { length: 2 },
  });
  reopenThread(tab, id);
  expect([status(tab), thread(tab).conversation.hasLateReply]).toEqual(["answered", false]);
});

test("a request that was resolved before any agent had it goes out when the thread is reopened", async () => {
  const tab = await tabWith("words");
  await requests(tab);
  const id = send(tab, "words");
  resolveThread(tab, id);
  expect(await requests(tab)).toEqual([]);
  sendReply(tab, id, "After all");
  expect((await requests(tab)).map(({ event }) => event)).toEqual(["user_selection", "comment_added"]);
});

test("undo brings a deleted thread back to its passage, and redo spares one that was reopened", async () => {
  const tab = await tabWith("some words");
  const id = send(tab, "words");
  resolveThread(tab, id);
  tab.session.dispatch({ effects: deleteThread.of(id) });
  tab.type("And ", 0);
  expect(thread(tab)).toBeUndefined();
  tab.undo();
  tab.undo();
  reopenThread(tab, id);
  tab.redo();
  await tab.reload();
  expect([passage(tab), status(tab)]).toEqual(["words", "queued"]);
});

test("a reply to a change is stored with it, and carries it to the agent", async () => {
  const tab = await tabWith("brief");
  const change = { id: "chg_1", agent: "drafter", before: "long", after: "brief", note: null };
  startThread(tab, { from: 0, to: 5 }, "Why?", { change });
  await tab.reload();
  expect((await requests(tab))[0].data.change).toEqual(change);
  expect((await tab.call("list_comments")).threads[0].change).toEqual(change);
});

test("a pause holds requests from agents that wait or subscribe, and resuming delivers them", async () => {
  const tab = await tabWith("words");
  const [paused, pushed] = [agentsPaused(tab.preferences), []];
  forwardInBatches(tab.services, ({ data }) => data.instruction && pushed.push(data.instruction));
  const wait = (agent, wait_seconds = 20) => tab.call("poll_context", { wait_seconds }, agent);
  const before = wait("drafter");
  paused.value = true;
  send(tab, "words");
  resolveThread(tab, send(tab, "words", "Never mind"));
  expect((await wait("hasty", 0.01)).error.code).toBe("AGENTS_PAUSED");
  expect([status(tab), pushed]).toEqual(["queued", []]);
  paused.value = false;
  expect((await before).events).toMatchObject([{ data: { instruction: "Tighten this" } }]);
  expect(pushed).toEqual(["Tighten this"]);
});
