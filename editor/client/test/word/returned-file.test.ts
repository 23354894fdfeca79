import { redo, undo } from "@codemirror/commands";
import { describe, expect, test } from "vitest";
import { LiveState } from "../../src/project/live-state";
import type { DocumentSession } from "../../src/project/session";
import { commentsField } from "../../src/state/comments";
import { createState } from "../../src/state/document";
import { lastKept, latestEdit, pendingChanges } from "../../src/state/review";
import { applied } from "../../src/text/difference";
import { land, onPresentText } from "../../src/ui/word/bring-back-landing";
import { checksum, pictureMark, threadMark } from "../../src/word/contents";
import { ReturnedFile } from "../../src/word/returned";
import { landing } from "../../src/word/returned/landing";
import { closest } from "../../src/word/returned/resemblance";
import type { ReturnedText } from "../../src/word/returned/returned-text";
import type { ReviewedText, WordThread } from "../../src/word/types";
import { writeDocx } from "../../src/word/write";
import { BLANK } from "../../src/word/write/drawing";
import { keyOf } from "../../src/word/write/resources";

const TEXT = `# Harbour

The _boats_ left at dawn, and the master watched
them go from the end of the pier.

* nets
* ropes

By noon the market was full of people.
`;

const plain = (before: string): ReviewedText => ({ before, changes: [], threads: [] });

function tracked(
  before: string,
  ...edits: Array<[old: string, insert: string, author: string]>
): ReviewedText {
  const changes = edits.map(([old, insert, author]) => {
    const from = before.indexOf(old);
    return { from, to: from + old.length, insert, author };
  });
  return { before, changes, threads: [] };
}

function thread(text: string, words: string, ...said: Array<[author: string, text: string]>): WordThread {
  const messages = said.map(([author, text]) => ({ author, text, time: null }));
  return { from: text.indexOf(words), to: text.indexOf(words) + words.length, messages, resolved: false };
}

async function returnedOf(bases: string[], theirs: ReviewedText[], name = "back.docx") {
  const file = await ReturnedFile.open(writeDocx(theirs), name);
  file.needs(bases);
  await file.newPictures({});
  return file.texts().texts;
}

/** A document that was exported as `TEXT`. */
class Desk {
  readonly session: DocumentSession;
  private readonly earlier: ReturnedText[] = [];

  constructor(present = TEXT) {
    this.session = new LiveState(createState(present, 1)) as DocumentSession;
  }

  get text(): string {
    return this.session.state.doc.toString();
  }

  get authors(): string[] {
    return pendingChanges(this.session.state).map((change) => latestEdit(change).caller.name);
  }

  get threads(): string[][] {
    return this.session.state
      .field(commentsField)
      .map(({ conversation }) => [conversation.quote, ...conversation.messages.map(({ text }) => text)]);
  }

  async bringBack(theirs: ReviewedText | string, name?: string) {
    const [returned] = (await returnedOf(
      [TEXT],
      [typeof theirs === "string" ? plain(theirs) : theirs],
      name,
    )) as [ReturnedText];
    const landed = land(this.session, landing(returned, this.text, this.earlier), null);
    this.earlier.unshift(returned);
    return landed;
  }

  run(command: typeof undo): void {
    command({ state: this.session.state, dispatch: (transaction) => this.session.apply(transaction) });
  }
}

test("each change has its author, and all are one step to undo", async () => {
  const ours = TEXT.replace("market", "fish market");
  const desk = new Desk(ours);
  const file = tracked(
    TEXT.replace("Harbour", "Port"),
    ["dawn", "dusk", "Reviewer"],
    ["* ropes\n", "", "Second reviewer"],
  );
  await desk.bringBack(file);
  const merged = ours.replace("dawn", "dusk").replace("Harbour", "Port").replace("* ropes\n", "");
  const authors = ["back.docx", "Reviewer", "Second reviewer"];
  expect([desk.text, desk.authors]).toEqual([merged, authors]);
  expect(lastKept(desk.session.state).doc.toString()).toBe(ours);
  desk.run(undo);
  expect([desk.text, desk.authors]).toEqual([ours, []]);
  desk.run(redo);
  expect([desk.text, desk.authors]).toEqual([merged, authors]);
  await desk.bringBack(file);
  expect(desk.text).toBe(merged);
  desk.run(undo);
  await desk.bringBack(file);
  expect(desk.text).toBe(merged);
});

test("paragraphs that two people added at one place each have their author", async () => {
  const desk = new Desk();
  const at = { from: TEXT.length, to: TEXT.length };
  const changes = [
    { ...at, insert: "\nIt rained.\n", author: "Reviewer" },
    { ...at, insert: "\nNobody minded.\n", author: "Second reviewer" },
  ];
  await desk.bringBack({ ...plain(TEXT), changes });
  expect([desk.text, desk.authors]).toEqual([applied(TEXT, changes), ["Reviewer", "Second reviewer"]]);
});

describe("a tracked change that went out with the file", () => {
  const before = TEXT.replace("dawn", "five");

  test("does not come back", async () => {
    expect(await new Desk().bringBack(tracked(before, ["five", "dawn", "drafter"]))).toMatchObject({
      changes: 0,
    });
  });

  test.each([
    ["accepted", TEXT, 0],
    ["rejected", before, 0],
    ["reworded", TEXT.replace("dawn", "dusk"), 1],
  ])("stays reverted if the writer reverted it, and the colleague %s it", async (_, theirs, clashes) => {
    const desk = new Desk(before);
    expect(await desk.bringBack(theirs)).toMatchObject({ changes: 0, clashes });
    expect(desk.text).toBe(before);
  });

  test("is the colleague's edit if they rejected it", async () => {
    const desk = new Desk();
    await desk.bringBack(before);
    expect([desk.text, desk.authors]).toEqual([before, ["back.docx"]]);
  });
});

test("a later version and another colleague's copy add only what is new", async () => {
  const desk = new Desk();
  const first = TEXT.replace("dawn", "dusk").replace("nets", "floats");
  await desk.bringBack(first);
  // The writer turns one down.
  const from = desk.text.indexOf("floats");
  desk.session.dispatch({ changes: { from, to: from + 6, insert: "nets" } });
  await desk.bringBack(first.replace("dusk", "night").replace("noon", "ten"));
  expect(
    await desk.bringBack(TEXT.replace("noon", "ten").replace("pier", "quay"), "other.docx"),
  ).toMatchObject({ changes: 1, clashes: 0 });
  expect(desk.text).toBe(TEXT.replace("dawn", "night").replace("noon", "ten").replace("pier", "quay"));
});

test("edits that were undone are news again, even if another of them clashed", async () => {
  const ours = TEXT.replace("noon", "ten");
  const [desk, theirs] = [new Desk(ours), TEXT.replace("noon", "midday").replace("dawn", "dusk")];
  await desk.bringBack(theirs);
  desk.run(undo);
  await desk.bringBack(theirs);
  expect(desk.text).toBe(ours.replace("dawn", "dusk"));
});

test("the same file again says whether its edits are all still there", async () => {
  const [desk, theirs] = [new Desk(), TEXT.replace("noon", "ten").replace("dawn", "dusk")];
  await desk.bringBack(theirs);
  expect(await desk.bringBack(theirs)).toMatchObject({ changes: 0, isWithheld: false });
  const from = desk.text.indexOf("dusk");
  desk.session.dispatch({ changes: { from, to: from + 4, insert: "dawn" } });
  expect(await desk.bringBack(theirs)).toMatchObject({ changes: 0, isWithheld: true });
});

test("a new paragraph is not missed, or added twice, because the writer has changed the word after it", async () => {
  const [desk, theirs] = [new Desk(TEXT.replace("By", "At")), TEXT.replace("By", "It rained.\n\nBy")];
  await desk.bringBack(theirs);
  expect(await desk.bringBack(theirs)).toMatchObject({ changes: 0, isWithheld: false });
  expect(desk.text).toBe(theirs.replace("By", "At"));
});

test.each([
  ["elsewhere does not hold the edits up", "Harbour", 1],
  ["in an edit's line has it placed anew", "By noon", 2],
])("typing %s", async (_, words, expected) => {
  const desk = new Desk();
  const file = {
    ...plain(TEXT.replace("noon", "ten")),
    threads: [thread(TEXT, "ropes", ["Reviewer", "Why?"])],
  };
  const [returned] = (await returnedOf([TEXT], [file])) as [ReturnedText];
  let rounds = 0;
  const plan = async (present: string) => {
    if (!rounds++) desk.session.dispatch({ changes: { from: TEXT.indexOf(words), insert: "Mine. " } });
    return landing(returned, present, []);
  };
  await onPresentText(desk.session, plan, (planned) => land(desk.session, planned, null));
  expect([rounds, desk.threads]).toEqual([expected, [["ropes", "Why?"]]]);
  expect(desk.text).toBe(TEXT.replace(words, "Mine. $&").replace("noon", "ten"));
});

test("a thread that the writer deleted comes back only with a new reply", () => {
  const ask = ["drafter", "Which one?"] as [string, string];
  const [gone, answered] = [thread(TEXT, "master", ask), thread(TEXT, "pier", ask, ["Reviewer", "North."])];
  const quotesAfter = (...threads: WordThread[]) => {
    const desk = new Desk();
    land(desk.session, { changes: [], threads }, null, [threadMark(gone)]);
    return desk.threads.map(([quote]) => quote);
  };
  expect(quotesAfter(gone, answered)).toEqual(["pier"]);
  expect(quotesAfter(gone, thread(TEXT, "ropes", ask))).toEqual(["ropes"]);
});

test.each(["deleted", "replaced"])("a picture that was %s since the export is no edit", async (fate) => {
  const base = "The route: ![](map.png)\n";
  const source = { kind: "picture", address: "map.png", isWiki: false } as const;
  const pictures = (...bytes: number[]) =>
    new Map([[keyOf(0, source), { ...BLANK, bytes: Uint8Array.from(bytes) }]]);
  const file = await ReturnedFile.open(writeDocx([plain(base)], { pictures: pictures(1, 2) }), "back.docx");
  file.needs([base]);
  const now = { pictures: fate === "deleted" ? new Map() : pictures(3) };
  expect(await file.newPictures(now, [pictureMark(source, checksum(Uint8Array.of(1, 2)))])).toEqual([[]]);
  expect(file.texts().texts).toMatchObject([{ text: base, missed: [] }]);
});

test("a clash holds back only its own sentence", () => {
  const base = "We left at dawn. We were back by noon.\n";
  const text = base.replace("dawn", "five").replace("noon", "ten");
  const present = base.replace("dawn", "six");
  const { changes, clashes } = landing(
    { base, text, author: "Reviewer", credits: [], threads: [], missed: [] },
    present,
    [],
  );
  expect(applied(present, changes)).toBe("We left at six. We were back by ten.\n");
  expect(clashes).toMatchObject([
    { from: 0, to: 15, messages: [{ text: expect.stringContaining("“We left at five.”") }] },
  ]);
});

test("text that is added under a diagram goes under it", async () => {
  const base = "Above.\n\n```mermaid\ngraph LR\n  A --> B\n```\n";
  expect((await returnedOf([base], [plain(`${base}\nBelow.\n`)]))[0]?.text).toBe(`${base}\nBelow.\n`);
});

test("an edit of words that the writer changed too becomes a comment there, once", async () => {
  const ours = TEXT.replace("noon", "ten");
  const desk = new Desk(ours);
  for (const clashes of [1, 0])
    expect(await desk.bringBack(TEXT.replace("noon", "midday"))).toMatchObject({ clashes });
  expect(desk.text).toBe(ours);
  expect(desk.threads).toEqual([
    ["By ten the market was full of people.", expect.stringContaining("“By midday the market")],
  ]);
});

test.each([
  ["moved", (text: string) => text.replace(/(The _b.*?)\n\n(.*)/s, "$2\n$1\n")],
  [
    "wrapped anew",
    (text: string) => text.replace("watched\nthem", "watched them").replace(", and", ",\nand"),
  ],
])("an edit follows a paragraph that the writer has %s", async (_, change) => {
  const desk = new Desk(change(TEXT));
  await desk.bringBack(TEXT.replace("dawn", "dusk"));
  expect(desk.text).toBe(change(TEXT).replace("dawn", "dusk"));
});

test("new comments become threads on their words, and replies join the threads that are there", async () => {
  const desk = new Desk(TEXT.replace("# Harbour", "# The old harbour"));
  const ask = ["drafter", "Which one?"] as [string, string];
  await desk.bringBack({ ...plain(TEXT), threads: [thread(TEXT, "master", ask)] });
  const file = {
    ...plain(TEXT),
    threads: [thread(TEXT, "master", ask, ["Reviewer", "The new one."]), thread(TEXT, "ropes", ask)],
  };
  for (const comments of [2, 0]) expect(await desk.bringBack(file)).toMatchObject({ comments });
  expect(desk.threads).toEqual([
    ["master", "Which one?", "The new one."],
    ["ropes", "Which one?"],
  ]);
});

describe("a file of several documents", () => {
  const bases = [
    "# One\n\nIt began in the rain.[^a]\n\n[^a]: In May.\n",
    "---\ntitle: Two\n---\n\nIt went on for a week.[^a]\n\n[^a]: Or more.\n",
    TEXT,
  ];

  test.each([
    ["an edit in a footnote", 1, "more", "less"],
    ["a new last paragraph", 0, "rain.[^a]\n", "rain.[^a]\n\nThen it cleared.\n"],
    ["a new first paragraph", 2, "# Harbour", "A motto.\n\n# Harbour"],
    ["a removed first paragraph", 2, "# Harbour\n\n", ""],
  ])("gives %s to its own", async (_, index, old, now) => {
    const theirs = bases.with(index, (bases[index] as string).replace(old, now));
    expect((await returnedOf(bases, theirs.map(plain))).map(({ text }) => text)).toEqual(theirs);
  });

  test("is recognised by its words, in its order", () => {
    const texts = [
      ...bases,
      "Something else again, about gardens and hedges.",
      TEXT.replace("full of people", "empty"),
    ];
    const candidates = texts.map((text, index) => ({ documentId: `doc${index === 4 ? 2 : index}`, text }));
    expect(closest(`${TEXT}\n${bases[0]}`, candidates).chosen).toEqual([2, 0]);
  });
});
