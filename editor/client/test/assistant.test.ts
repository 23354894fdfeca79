import { signal } from "@preact/signals-core";
import { afterEach, expect, test, vi } from "vitest";
import { Assistant } from "../src/assistant";
import { CONTINUE, REWRITES } from "../src/assistant/actions";
import { choiceIn } from "../src/assistant/choice";
import { recentTurns } from "../src/assistant/context";
import { sourcesOf } from "../src/assistant/providers";
import { commentsField, statusOf } from "../src/state/comments";
import { fileText, pendingChanges } from "../src/state/review";
import { unseenRequests } from "../src/tools/comments/requests";
import { resolveThread, retryRequest, sendReply, startThread } from "../src/tools/comments/writer-actions";
import { agentsPaused, agentsSuggest } from "../src/tools/gate";
import { comment, settle, twoComputers } from "./folder/notes-support";
import { tabWithFolder } from "./support/folder";
import { tabWith } from "./support/tab";

const OFFER = { id: "operator", kind: "model", name: "Model", recipient: "a host" };
const PICTURE = `![A map](data:image/png;base64,${"QUJD".repeat(100)})`;

afterEach(() => vi.unstubAllGlobals());

/** A tab whose socket is answered by the test. "«" and "»" mark the passage. */
async function withAssistant(marked, offered = OFFER) {
  const span = { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 };
  return assistantIn(await tabWith(marked.replace(/[«»]/g, "")), span, offered);
}

async function assistantIn(tab, span = { from: 0, to: 4 }, offered = OFFER) {
  const server = { starts: [], stopped: [], say: null, socket: null };
  class Socket {
    static OPEN = 1;
    readyState = 1;
    constructor() {
      server.socket = this;
      server.say = (frame) => this.onmessage({ data: JSON.stringify(frame) });
      queueMicrotask(() => this.onopen());
    }
    send(text) {
      const frame = JSON.parse(text);
      if (frame.type === "hello") server.say({ type: "offers", offers: [offered], providers: [], hosts: [] });
      if (frame.type === "stop") server.stopped.push(frame.id);
      if (frame.type !== "start") return;
      server.starts.push(frame);
      server.say({ type: "started", id: frame.id, agent_id: "model", agent_session: "model", name: "Model" });
    }
    close() {}
  }
  vi.stubGlobal("WebSocket", Socket);
  vi.stubGlobal("location", { origin: "http://127.0.0.1" });
  const clients = signal([]);
  const connection = { sessionId: "tab", status: signal("online"), agents: clients };
  const assistant = new Assistant(tab.services, connection, OFFER);
  const engine = await assistant.load();
  const started = (count = 1) => vi.waitFor(() => server.starts[count - 1] ?? expect.fail(), { interval: 1 });
  return {
    tab,
    span,
    server,
    clients,
    assistant,
    engine,
    started,
    desk: { session: tab.session, events: tab.events, assistant },
    thread: () => tab.state.field(commentsField)[0].conversation,
    answer: (text, count = 1) => started(count).then(({ id }) => server.say({ type: "done", id, text })),
    act: (action = REWRITES[0]) =>
      engine.quickActions.start(tab.session, span, action, assistant.answerers.chosen.value).run,
  };
}

const WRAPPED = `The road ran north past the mill and the “old” church, and then it
turned to the sea, where the boats lay on their sides in the mud until
the tide came in.`;
const UNWRAPPED = WRAPPED.replaceAll("\n", " ").replace(/[“”]/g, '"');

test.each([
  ["only that passage", "Teh. «Teh.» Teh.", "The.", "Teh. The. Teh."],
  [
    "the white space at its edges",
    "One.«\n\n  teh two. \n\n»Three.",
    "\nThe two.\n",
    "One.\n\n  The two. \n\nThree.",
  ],
  [
    "the quote marks",
    "She said “no” and “never”. «He said yes.»",
    'He said "yes".',
    "She said “no” and “never”. He said “yes”.",
  ],
  [
    "the wrapping",
    `«${WRAPPED}»`,
    UNWRAPPED.replace("road", "long and winding road"),
    "The long and winding road ran north past the mill and the “old”\nchurch, and then it turned to the sea, where the boats lay on their\nsides in the mud until the tide came in.",
  ],
  [
    "a picture that the model left out",
    `«Teh one.\n\n${PICTURE}\n\nTeh two.»`,
    "One.\n\nTwo.",
    `One.\n\n${PICTURE}\n\nTwo.`,
  ],
  ["its list", "- one\n- «teh two»\n- three", "Two.\n\nMore.", "- one\n- Two.\n\n  More.\n- three"],
  ["its list's marker", "- one\n«- teh two»\n- three", "the two", "- one\n- the two\n- three"],
  ["its heading's marks", "«## Teh end»\n\nText.", "The end", "## The end\n\nText."],
  ["its task's box, said twice", "- [ ] «teh two»", "- [ ] the two", "- [ ] the two"],
  ["its nested item", "1. one\n   «- teh two»", "the two", "1. one\n   - the two"],
  ["another kind of block", "«## Teh end»", "- The end", "- The end"],
  ["prose made of a list", "«- one\n- two»", "One and two.", "One and two."],
  [
    "its quotation's paragraphs",
    "«> Teh one.\n>\n> Teh two.»",
    "The one.\n\nThe two.",
    "> The one.\n>\n> The two.",
  ],
  ["its quotation", "> «Teh one.\n> Teh two.»", "The one.\nThe two.", "> The one.\n> The two."],
  [
    "its cell",
    "| a | b |\n|---|---|\n| «teh» | x |",
    "this | that\n\nmore",
    "| a | b |\n|---|---|\n| this \\| that more | x |",
  ],
  [
    "its code",
    '“So.” “No.”\n\n```\nif a:\n    «prnt("x")»\n```',
    'print("y")',
    '“So.” “No.”\n\n```\nif a:\n    print("y")\n```',
  ],
  ["a picture in a line", `«See teh ${PICTURE}»`, "See the", `See the ${PICTURE}`],
])("a rewrite keeps to %s", async (_, marked, answer, expected) => {
  const page = await withAssistant(marked);
  const [before, run] = [page.tab.text, page.act()];
  await page.answer(answer);
  expect([(await run.ended).failure, page.tab.text]).toEqual([undefined, expected]);
  expect(pendingChanges(page.tab.state)[0].edits[0].caller.name).toBe("Model");
  page.tab.undo();
  expect(page.tab.text).toBe(before);
});

test.each([
  ["«It rained.»", "We left.", "It rained. We left."],
  ["«It rained. »", "We left.", "It rained. We left."],
  ["«It rained.\n»\nEnd.", "It rained. We left.", "It rained. We left.\n\nEnd."],
  ["«It rained»", ", so we left.", "It rained, so we left."],
  ["«It rained. »End.", "We left.", "It rained. We left. End."],
  ["«# Rain»", "It fell.", "# Rain\n\nIt fell."],
  ["| a |\n|---|\n| «One.» |", "Two.\nThree.", "| a |\n|---|\n| One. Two. Three. |"],
  ["«- one»", "- two", "- one\n- two"],
  ["One.\n«»\nThree.", "Two.", "One.\n\nTwo.\n\nThree."],
  ["«雨が降った。»", "帰った。", "雨が降った。帰った。"],
  ["«ຝົນຕົກ»", "ໜັກຫຼາຍ", "ຝົນຕົກໜັກຫຼາຍ"],
  ["«名は𠮷»", "A子。", "名は𠮷A子。"],
])("%j is continued with the gap that it needs", async (marked, answer, expected) => {
  const page = await withAssistant(marked);
  const run = page.act(CONTINUE);
  await page.answer(answer);
  await run.ended;
  expect(page.tab.text).toBe(expected);
});

test("an answer that only straightens quotes and joins lines changes nothing, and says so", async () => {
  const page = await withAssistant(`“Well,” she said. “Go.”\n\n«${WRAPPED}»`);
  const [before, told, run] = [page.tab.state.doc, vi.spyOn(page.tab.writer, "tell"), page.act()];
  await page.answer(UNWRAPPED);
  await run.ended;
  expect(page.tab.text).toBe(before.toString());
  expect(told).toHaveBeenCalledWith(expect.stringContaining("changed nothing"), "info");
});

test("a picture travels as a stand-in, and one that comes back damaged changes nothing", async () => {
  const page = await withAssistant(`${PICTURE} «Teh ${PICTURE} end.» ${PICTURE}`);
  const [before, run] = [page.tab.text, page.act()];
  const { passage } = (await page.started()).task;
  expect(JSON.stringify(passage)).not.toContain("QUJD");
  await page.answer("The ![A map](data:image/png;base64,...) end.");
  expect([(await run.ended).failure, page.tab.text]).toEqual([expect.stringContaining("picture"), before]);
  const again = page.act();
  await page.answer(passage.text.replace("Teh", "The"), 2);
  await again.ended;
  expect(page.tab.text).toBe(before.replace("Teh", "The"));
});

test.each([
  ["in another sentence is merged in", REWRITES[0], [" big", 12], "The one. The big two.", undefined],
  ["in the same sentence is kept", REWRITES[0], [" big", 3], "Teh big one. The two.", "changed meanwhile"],
  ["over all of it is kept", REWRITES[0], ["", 0, 17], "", "changed meanwhile"],
  ["where it was to go on is kept", CONTINUE, [" Th", 17], "Teh one. The two. Th", "changed meanwhile"],
])("typing %s", async (_, action, typed, expected, failure) => {
  const page = await withAssistant("«Teh one. The two.»");
  const run = page.act(action);
  await page.started();
  page.tab.type(...typed);
  await page.answer("The one. The two.");
  expect((await run.ended).failure).toEqual(failure && expect.stringContaining(failure));
  expect(page.tab.text).toBe(expected);
});

test("a rewrite obeys locks, Pause, Suggest and Stop", async () => {
  const page = await withAssistant("# A\n\n«Teh end.»");
  const { tab } = page;
  await tab.call("request_edit_lock", { section: "A" });
  const locked = page.act();
  await page.answer("The end.");
  expect((await locked.ended).failure).toContain("drafter has locked");
  await tab.call("release_lock", { section: "A" });

  const [stopped, held] = [page.act(), page.act()];
  await page.started(3);
  agentsPaused(tab.preferences).value = agentsSuggest(tab.preferences).value = true;
  await page.answer("Stopped.", 2);
  await page.answer("The end.", 3);
  await vi.waitFor(() =>
    expect([stopped, held].map(({ reply }) => reply.value.status)).toEqual(["held", "held"]),
  );
  stopped.stop();
  expect(tab.text).toBe("# A\n\nTeh end.");
  agentsPaused(tab.preferences).value = false;
  await held.ended;
  expect([tab.text, fileText(tab.state)]).toEqual(["# A\n\nThe end.", "# A\n\nTeh end."]);
});

test("nothing is sent to another host than the page named", async () => {
  const page = await withAssistant("«Teh end.»", { ...OFFER, recipient: "another host" });
  expect((await page.act().ended).failure).toContain("would now go to another host");
  expect(page.server.starts).toEqual([]);
});

test("a thread is never on offer to MCP clients while it is the assistant's, and a follow-up waits its turn", async () => {
  const page = await withAssistant("«Some words.»");
  const { tab, desk } = page;
  const offered = [];
  // As other tabs hear of them.
  tab.session.applied.add(() => offered.push(...unseenRequests(tab.session)));
  tab.events.emitted.add((event) => event.data.comment_id && offered.push(event));
  const id = startThread(desk, page.span, "First");
  await page.started();
  sendReply(desk, id, "Second");
  await page.answer("One");
  expect((await page.started(2)).task.turns.map(({ text }) => text)).toEqual(["First", "One", "Second"]);
  page.server.socket.onclose({ code: 1006 });
  await vi.waitFor(() => expect(page.thread().failure).toContain("connection"));
  expect(offered).toEqual([]);
  expect((await tab.call("poll_context")).events.filter(({ data }) => data.comment_id)).toEqual([]);

  retryRequest(desk, id);
  const { id: run } = await page.started(3);
  resolveThread(desk, id);
  expect(page.server.stopped).toEqual([run]);

  choiceIn(tab.preferences).value = "clients";
  sendReply(desk, id, "Third");
  const { events } = await tab.call("poll_context");
  expect(events.flatMap(({ data }) => data.text ?? [])).toEqual(["Second", "Third"]);
  expect([statusOf(page.thread()), page.thread().takenBy]).toEqual(["seen", "drafter"]);
});

test("an MCP client keeps its own threads, and comes before the server's model once it waits", async () => {
  const page = await withAssistant("«Some words.»");
  const { tab, assistant } = page;
  page.clients.value = [{ id: "drafter", name: "drafter" }];
  await tab.call("add_comment", { quote: "Some", text: "Which?" });
  sendReply(page.desk, page.thread().id, "These");
  expect(statusOf(page.thread())).toBe("queued");
  expect(assistant.answerers.forRequest().name).toBe("Model");
  tab.events.waiting.value = page.clients.value;
  tab.events.waiting.value = [];
  expect(assistant.answerers.forRequest()).toBeNull();
  choiceIn(tab.preferences).value = OFFER;
  expect(assistant.answerers.forRequest().name).toBe("Model");
});

test("only the agent that was asked reaches a document that left the view, and its chat is erased with it", async () => {
  const page = await withAssistant("Secret words.");
  const { tab } = page;
  const { session } = tab;
  await tab.project.rename(session.id, "plan.md");
  await session.refresh();
  const asked = page.engine
    .chatOf(session.id, "document")
    .ask(session, page.assistant.answerers.chosen.value, "Hi");
  const { document } = await page.started();
  await tab.project.create({ text: "Other words." });
  const read = (agent) => tab.call("read_document", { document }, agent);
  expect([(await read("model")).content, "error" in (await read("drafter"))]).toEqual([
    "Secret words.",
    true,
  ]);
  await page.answer("Hello");
  await asked;
  expect(await read("model")).toHaveProperty("error");
  expect(await tab.database.getAll("chats")).toMatchObject([{ question: "Hi", reply: { text: "Hello" } }]);
  await tab.project.remove(session.id);
  expect(await tab.database.getAll("chats")).toEqual([]);
});

test("a run keeps its document through a rename, even if another takes the old name", async () => {
  const page = await assistantIn(await tabWithFolder({ "one.md": "Some words." }));
  const { tab } = page;
  startThread(page.desk, page.span, "Change this");
  const { document } = await page.started();
  const folder = tab.project.folders.current.peek();
  await folder.move("one.md", "part/two.md");
  await tab.call("create_document", { path: "one.md", content: "Some others." });
  const edit = await tab.call("replace_text", { document, search: "Some", replace: "Few" }, "model");
  expect([edit.document, tab.text]).toEqual(["part/two.md", "Few words."]);
  for (const other of ["drafter", "model.2"])
    expect((await tab.call("read_document", { document }, other)).content).toBe("Some others.");
});

test("a message that comes through a folder starts no run, and joins none that is waiting", async () => {
  const { a, b, carry } = await twoComputers("Some words.\n");
  const page = await assistantIn(a);
  agentsPaused(a.preferences).value = true;
  const id = startThread(page.desk, page.span, "Mine");
  sendReply(page.desk, id, "Mine too");
  await carry();
  sendReply(b, id, "Planted");
  comment(b, "words", "Planted too");
  await carry();
  agentsPaused(a.preferences).value = false;
  await page.answer("Done");
  const answered = page.assistant.answering.value[id];
  await vi.waitFor(() => expect(page.assistant.answering.value[id]).toBeUndefined());
  await Promise.all([answered, settle(a)]);
  expect(page.server.starts.map(({ task }) => task.turns)).toEqual([
    [{ from_writer: true, text: "Mine\n\nMine too" }],
  ]);
  expect(a.state.field(commentsField).map(({ conversation }) => statusOf(conversation))).toEqual([
    "note",
    "note",
  ]);
});

test("a long history is cut from its start, and the question never is", () => {
  const turn = (text) => ({ from_writer: true, text });
  const many = Array.from({ length: 50 }, (_, index) => turn(String(index)));
  expect(recentTurns(many)).toEqual(many.slice(29));
  const long = recentTurns(many.map(() => turn("x".repeat(20_000))));
  expect(long.map(({ text }) => text.length)).toEqual([6001, 6001, 6001, 20_000]);
});

test("a local program is listed only where the server may call it", () => {
  const names = (hosts) => sourcesOf({ providers: ["compatible"], hosts }).map(({ name }) => name);
  expect(names(null)).toEqual(["Ollama", "LM Studio", "llama.cpp", "Another address"]);
  expect(names(["localhost:1234"])).toEqual(["LM Studio", "Another address"]);
});
