import fc from "fast-check";
import { expect, test } from "vitest";
import { reader } from "../../src/text/dialect";
import { applied } from "../../src/text/difference";
import { splitFrontMatter } from "../../src/text/front-matter";
import { compare } from "../../src/word/returned/compare";
import { landing } from "../../src/word/returned/landing";
import { returnedText } from "../../src/word/returned/returned-text";
import { type Block, documents, edited, edits, spelled } from "./returned-documents";

const RUNS = { seed: 21, numRuns: 100 };

/** What a reader sees, by the preview's parser. */
function seen(text: string): string {
  return reader
    .render(splitFrontMatter(text).body)
    .replace(/<!--.*?-->|<\/?p>/g, " ")
    .replace(/\s+/g, " ")
    .replace(/<\/(em|strong|code|a)> <\1[^>]*>/g, " ")
    .replace(/ ?(<\/?(?:li|ul|ol|h2|blockquote)>) ?/g, "$1")
    .replace(/<\/blockquote><blockquote>/g, "")
    .trim();
}

function returned(blocks: Block[], theirs: Block[]) {
  const file = { text: spelled(theirs, false), credits: [], threads: [] };
  return returnedText(spelled(blocks, true), spelled(blocks, false), file, "Reviewer");
}

const wordsIn = (text: string): string[] => text.match(/[a-z]+\d\w*/g) ?? [];

test("the text reads as the colleague's, and the blocks that they left alone keep every byte", () => {
  fc.assert(
    fc.property(documents, edits, (blocks, all) => {
      const theirs = edited(blocks, all, "theirs");
      const { base, text, missed } = returned(blocks, theirs);
      const story = JSON.stringify([base, spelled(theirs, false), text]);
      expect(missed, story).toEqual([]);
      expect(seen(text), story).toBe(seen(spelled(theirs, false)));
      expect(text.split("<!-- aside -->"), story).toHaveLength(base.split("<!-- aside -->").length);
      expect(text, story).toMatch(/^---\ntags: \[a\]\n---\n\n.*\n\n\[site\]: https:\/\/example.org\/\n$/s);
      for (const block of blocks.filter(({ kind }) => /paragraph|heading|quote/.test(kind)))
        if (theirs.some((each) => JSON.stringify(each) === JSON.stringify(block)))
          expect(text, story).toContain(spelled([block], true).split("\n\n")[1]);
    }),
    RUNS,
  );
});

test("after edits on both sides no new word is lost, no removed one is back, and a second time adds nothing", () => {
  fc.assert(
    fc.property(documents, edits, edits, (blocks, ourEdits, theirEdits) => {
      const present = spelled(edited(blocks, ourEdits, "ours"), true);
      const file = returned(blocks, edited(blocks, theirEdits, "theirs"));
      const { changes, clashes } = landing(file, present, []);
      const result = applied(present, changes);
      const said = clashes.map(({ messages }) => messages[0]?.text).join(" ");
      const story = JSON.stringify([file.base, present, file.text, result]);
      const isNew = (word: string) => !wordsIn(file.base).includes(word);
      expect(wordsIn(result), story).toEqual(expect.arrayContaining(wordsIn(present).filter(isNew)));
      expect(wordsIn(result + said), story).toEqual(expect.arrayContaining(wordsIn(file.text).filter(isNew)));
      expect(
        wordsIn(result).filter((word) => !isNew(word) && !wordsIn(present).includes(word)),
        story,
      ).toEqual([]);
      expect(new Set(wordsIn(result)).size, story).toBe(wordsIn(result).length);
      expect(landing(file, result, [file]).changes, story).toEqual([]);
    }),
    RUNS,
  );
});

test("two Markdown texts that differ only in their wrapping are the same, and otherwise one becomes the other", () => {
  const unwrapped = (blocks: Block[]) =>
    blocks.map((block) => ({
      ...block,
      words: block.words.map((word) => (word.gap === "break" ? { ...word, gap: undefined } : word)),
    }));
  fc.assert(
    fc.property(documents, edits, (blocks, all) => {
      const [ours, theirs] = [spelled(blocks, true), spelled(unwrapped(edited(blocks, all, "theirs")), true)];
      expect(compare(ours, spelled(unwrapped(blocks), true))).toEqual([]);
      expect(
        seen(applied(ours, compare(ours, theirs))),
        JSON.stringify([ours, theirs, compare(ours, theirs)]),
      ).toBe(seen(theirs));
    }),
    RUNS,
  );
});
