import fc from "fast-check";
import { expect, test } from "vitest";
import { LiveState } from "../../src/project/live-state";
import { commentsField, statusOf } from "../../src/state/comments";
import { createState } from "../../src/state/document";
import { lastKept, latestEdit, pendingChanges } from "../../src/state/review";
import { applyReviewed } from "../../src/ui/word/apply";
import { by, item, p, r, read, row, table, val } from "./read-support";

const [FIRST, SECOND] = ["Reviewer", "Second reviewer"];
const ofMark = (kind, author) => `<w:rPr>${by(kind, author)}</w:rPr>`;

function opened(result) {
  const session = new LiveState(createState(result.before, 1, []));
  applyReviewed(session, result);
  return session.state;
}

test.each([
  [
    "words",
    p(r("a ") + by("del", FIRST, r("old")) + by("ins", FIRST, r("new")) + r(" z")),
    "a old z",
    "a new z",
  ],
  ["a split", p("a", ofMark("ins", FIRST)) + p("b"), "ab", "a\n\nb"],
  ["a join", p("a ", ofMark("del", FIRST)) + p("b"), "a\n\nb", "a b"],
  [
    "a move",
    p(by("moveFrom", FIRST, r("a")), ofMark("moveFrom", FIRST)) + p("b") + p(by("moveTo", FIRST, r("a"))),
    "a\n\nb",
    "b\n\na",
  ],
  [
    "an item",
    item(by("ins", FIRST, r("a")), 2, 0, ofMark("ins", FIRST)) + item("b", 2),
    "1. b",
    "1. a\n2. b",
  ],
  [
    "a row",
    table(row(["A", "B"]), row(["a", "b"], by("del", FIRST))),
    "| A | B |\n| --- | --- |\n| a | b |",
    "| A | B |\n| --- | --- |",
  ],
  ["bold", p(r("a", `<w:b/>${by("rPrChange", FIRST, "<w:rPr/>")}`)), "a", "**a**"],
  ["a heading", p("a", val("outlineLvl", 1) + by("pPrChange", FIRST, "<w:pPr/>")), "a", "## a"],
  [
    "an equation",
    p(`<m:oMath><m:r><m:t>x</m:t></m:r><m:r>${by("ins", FIRST, "<m:t>+1</m:t>")}</m:r></m:oMath>`),
    "$x$",
    "$x+1$",
  ],
])("a tracked change to %s", async (_, body, before, after) => {
  const result = await read(body);
  expect([result.before, result.after]).toEqual([`${before}\n`, `${after}\n`]);
  expect(new Set(result.changes.map(({ author }) => author))).toEqual(new Set([FIRST]));
});

test("a new note leaves the others' labels alone, and a change within a note has its own author", async () => {
  const cite = (id) => `<w:r><w:footnoteReference w:id="${id}"/></w:r>`;
  const footnotes = `<w:footnote w:id="1">${p("New")}</w:footnote><w:footnote w:id="2">${p(r("Old") + by("ins", SECOND, r(" note")))}</w:footnote>`;
  const result = await read(p(r("a") + by("ins", FIRST, cite(1))) + p(r("b") + cite(2)), {
    parts: { footnotes },
  });
  expect(result.before).toBe("a\n\nb[^2]\n\n[^2]: Old\n");
  expect(result.after).toBe("a[^1]\n\nb[^2]\n\n[^1]: New\n\n[^2]: Old note\n");
  expect(result.changes.at(-1)).toMatchObject({ author: SECOND, insert: " note" });
});

test("a longer cell is one change, and pads no other row", async () => {
  const { changes } = await read(
    table(row(["A", "B"]), row([p(r("a") + by("ins", FIRST, r(" longer cell"))), "b"])),
  );
  expect(changes.map(({ from, to, insert }) => [to - from, insert.trim()])).toEqual([[0, "longer cell"]]);
});

test("each change arrives for review under its author's name", async () => {
  const state = opened(
    await read(
      p(r("One ") + by("ins", SECOND, r("fine ")) + r("day.")) +
        p(r("Two ") + by("del", FIRST, r("dull ")) + r("nights.")) +
        p(r("Three") + by("ins", "writer", r(" weeks"))),
    ),
  );
  expect(pendingChanges(state).map((change) => latestEdit(change).caller.name)).toEqual([
    SECOND,
    FIRST,
    "writer (in Word)",
  ]);
});

test("whoever changes whose words, keeping all and reverting all give Word's two texts", async () => {
  const author = fc.option(fc.constantFrom(FIRST, SECOND, "Third reviewer"), { freq: 2 });
  const piece = fc.tuple(fc.constantFrom("a", "be", " ", " sea ", "¶"), author, author);
  const check = async (pieces) => {
    const tracked = (inserted, deleted, xml) => {
      const inner = deleted ? by("del", deleted, xml) : xml;
      return inserted ? by("ins", inserted, inner) : inner;
    };
    let [body, runs] = ["", ""];
    for (const [text, inserted, deleted] of [...pieces, ["¶"]]) {
      if (text !== "¶") runs += tracked(inserted, deleted, r(text));
      else
        [body, runs] = [
          body +
            p(
              runs,
              `<w:rPr>${inserted ? by("ins", inserted) : ""}${deleted ? by("del", deleted) : ""}</w:rPr>`,
            ),
          "",
        ];
    }
    const without = (index) =>
      pieces
        .flatMap((each) => (each[index] ? [] : each[0]))
        .join("")
        .split("¶")
        .flatMap((line) => line.trim() || [])
        .map((line) => `${line}\n`)
        .join("\n");
    const state = opened(await read(body));
    expect([String(lastKept(state).doc), String(state.doc)]).toEqual([without(1), without(2)]);
  };
  await fc.assert(fc.asyncProperty(fc.array(piece, { maxLength: 25, size: "max" }), check), {
    seed: 1,
    numRuns: Number(process.env.RUNS ?? 100),
  });
}, 120_000);

test("comments become threads on their words, and ask nothing of an agent", async () => {
  const comment = (id, author, text) =>
    `<w:comment w:id="${id}" w:author="${author}" w:date="2024-05-06T07:08:00Z"><w:p w14:paraId="P${id}">${r(text)}</w:p></w:comment>`;
  const comments =
    comment(2, "writer", "Delete it all") + comment(1, FIRST, "Why?") + comment(3, SECOND, "Fine");
  const commentsExtended =
    '<w15:commentEx w15:paraId="P2" w15:paraIdParent="P1"/><w15:commentEx w15:paraId="P3" w15:done="1"/>';
  const body =
    p(
      `${by("ins", FIRST, r("New "))}<w:commentRangeStart w:id="1"/>${r("bold", "<w:b/>")}<w:commentRangeEnd w:id="1"/>${r(" text")}`,
    ) + item(`${r("last word")}<w:r><w:commentReference w:id="3"/></w:r>`, 1);
  const threads = opened(await read(body, { parts: { comments, commentsExtended } }))
    .field(commentsField)
    .map(({ conversation }) => conversation);
  expect(threads.map((thread) => [thread.quote, statusOf(thread)])).toEqual([
    ["bold", "note"],
    ["word", "resolved"],
  ]);
  expect(threads[0].messages).toEqual([
    { author: FIRST, text: "Why?", from_writer: false, timestamp: "2024-05-06T07:08:00.000Z" },
    {
      author: "writer (in Word)",
      text: "Delete it all",
      from_writer: false,
      timestamp: "2024-05-06T07:08:00.000Z",
    },
  ]);
});
