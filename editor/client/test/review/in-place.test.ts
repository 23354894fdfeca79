import { undo } from "@codemirror/commands";
import fc from "fast-check";
import { expect, test } from "vitest";
import { moveAndRelink } from "../../src/links/move";
import { lastKept, replacesInPlace, withoutSuggestions } from "../../src/state/review";
import { toggleBold } from "../../src/view/markdown/formatting";
import { continueList } from "../../src/view/markdown/lists";
import { tabWithFolder } from "../support/folder";
import { tabWith } from "../support/tab";
import { edit, listed, replace, saved, suggest } from "./support";

const BOOK = { "index.md": "A novel.\n\nStart with [one](one.md).\n", "one.md": "One" };
const AGENT = { id: "call_move", caller: { id: "a", session: "a", name: "Agent" }, note: null };

test.each([
  ["the writer's", undefined],
  ["an agent's", AGENT],
])("after %s move, the file has the new links and none of the suggestions", async (_name, edit) => {
  const tab = await tabWithFolder(BOOK);
  suggest(tab);
  await replace(tab, "A novel.", "A novel, with [a storm](one.md).");
  await replace(tab, "Start", "Begin");
  await moveAndRelink(tab.folder, [["one.md", "first.md"]], { edit });
  expect(tab.text).toBe("A novel, with [a storm](first.md).\n\nBegin with [one](first.md).\n");
  expect(tab.disk.text("index.md")).toBe("A novel.\n\nStart with [one](first.md).\n");
  expect(listed(tab)).toEqual([" → , with [a storm](first.md)", "Start → Begin"]);
});

test("a link that a suggestion would remove follows its file too, and goes back with Undo", async () => {
  const text = "A novel.\r\n\r\nSee [one](one.md)\nfirst.\r\n\r\n```\r\n[Code](./one.md)\r\nmore\r\n```\r\n";
  const tab = await tabWithFolder({ ...BOOK, "index.md": text });
  suggest(tab);
  await replace(tab, "See [one](one.md)\nfirst.\n\n", "");
  await replace(tab, "[Code](./one.md)\n", "");
  const undoing = await moveAndRelink(tab.folder, [["one.md", "the-first.md"]]);
  expect(tab.disk.text("index.md")).toBe(text.replace("one.md", "the-first.md"));
  await moveAndRelink(tab.folder, [["the-first.md", "one.md"]], { undoing });
  expect([tab.disk.text("index.md"), listed(tab).length]).toEqual([text, 2]);
});

function replaceEverywhere(tab, word, insert) {
  const changes = [...tab.text.matchAll(new RegExp(word, "g"))].map(({ index }) => ({
    from: index,
    to: index + word.length,
    insert,
  }));
  tab.session.dispatch({ changes, annotations: replacesInPlace.of(true) });
}

test("a name that is replaced inside a suggestion stays out of the file, through Undo and a reload", async () => {
  const tab = await tabWith("Mara slept.\n\nThe end.\n");
  suggest(tab);
  await replace(tab, "The end.", "Then Mara woke.\n\nThe end.");
  replaceEverywhere(tab, "Mara", "Jo");
  undo({ state: tab.state, dispatch: (transaction) => tab.session.apply(transaction) });
  expect(listed(tab)).toEqual([" → Then Mara woke."]);
  replaceEverywhere(tab, "Mara", "Isabel");
  await tab.reload();
  expect([listed(tab), await saved(tab)]).toEqual([[" → Then Isabel woke."], "Isabel slept.\n\nThe end.\n"]);
});

test("replacing a name everywhere does to the file and the kept text what it would do without the additions", async () => {
  const part = fc.record({ isAdded: fc.boolean(), suggests: fc.boolean(), names: fc.nat(2) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(part, { maxLength: 6 }),
      fc.stringMatching(/^[A-Z]{1,9}$/),
      async (parts, name) => {
        const paragraphs = parts.map(({ names }, index) => `\n\nPart ${index}${" and Mara".repeat(names)}.`);
        const tab = await tabWith(`# T${paragraphs.filter((_, index) => !parts[index].isAdded).join("")}\n`);
        let from = "# T".length;
        for (const [index, { isAdded, suggests }] of parts.entries()) {
          if (isAdded) await edit(tab, { from, insert: paragraphs[index] }, { suggests });
          from += paragraphs[index].length;
        }
        const texts = () => [withoutSuggestions(tab.state), lastKept(tab.state).doc].map(String);
        const expected = texts().map((text) => text.replaceAll("Mara", name));
        replaceEverywhere(tab, "Mara", name);
        expect(texts()).toEqual(expected);
      },
    ),
    { numRuns: 40, seed: 1 },
  );
});

test.each([
  ["A whole", "It was a cold day.\n\nThe end.\n"],
  ["new paragraph.", "It was a cold day.\n\nThe end.\n"],
  ["very", "It was a cold day.\n\nThe end.\n"],
  ["very mild", "It was a **cold** day.\n\nThe end.\n"],
  ["day.", "It was a cold **day.**\n\nThe end.\n"],
  ["The", "It was a cold day.\n\n**The** end.\n"],
])("bold on %j among suggestions leaves no stray marks in the file", async (words, file) => {
  const tab = await tabWith("It was a cold day.\n\nThe end.\n");
  suggest(tab);
  await replace(tab, "cold", "very mild");
  await replace(tab, "The end.", "A whole new paragraph.\n\nThe end.");
  const anchor = tab.text.indexOf(words);
  tab.session.dispatch({ selection: { anchor, head: anchor + words.length } });
  toggleBold({ state: tab.state, dispatch: (transaction) => tab.session.apply(transaction) });
  expect([tab.text.includes(`**${words}**`), await saved(tab)]).toEqual([true, file]);
});

test.each([
  ["Rope", "1. Rope\n2. Mine\n\nThe end.\n"],
  ["Net", "1. Rope\n3. Mine\n\nThe end.\n"],
])(
  "an item that the writer adds after %j reaches the file, and a suggested one's number does not",
  async (item, file) => {
    const tab = await tabWith("1. Rope\n\nThe end.\n");
    suggest(tab);
    await replace(tab, "Rope", "Rope\n2. Net");
    tab.session.dispatch({ selection: { anchor: tab.text.indexOf(item) + item.length } });
    continueList({ state: tab.state, dispatch: (transaction) => tab.session.apply(transaction) });
    tab.type("Mine", tab.state.selection.main.head);
    expect(await saved(tab)).toBe(file);
  },
);
