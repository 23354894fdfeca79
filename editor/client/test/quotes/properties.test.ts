import fc from "fast-check";
import { expect, test } from "vitest";
import { ParsedMarkdown } from "../../src/text/parsed-markdown";
import { WordIndex } from "../../src/tools/quotes/word-index";
import { useMatching } from "./support";

const { ask, open } = useMatching();
const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 120) };

/** A word as the text may write it, then ways to quote it. */
const SPELLINGS = [
  ["market", "makret", "Market", "markt"],
  ["house", "huse", "HOUSE"],
  ["cafe\u0301", "café"],
  ["un**believ**able", "unbelievable", "unbelivable"],
  ["`Map`s", "Maps"],
  ["snake_case"],
  ["Straße", "STRASSE"],
  ["ﬁnal", "final"],
  ["R&amp;D", "R&D"],
  ["it’s", "it's"],
  ["𝒜𝒷𝒸𝒹𝑒"],
  ["東京"],
  ["42"],
  ["a"],
];
const WRAPPERS = [
  "%",
  "%",
  "%",
  "**%**",
  "_%_",
  "[%](to/a/house)",
  '[%](u "a market")',
  "[%][a]",
  "<b id=a>%</b>",
];
const ASIDES = ["", "", "", "", "<!-- a house -->", "[^a]"];
const SPACES = [" ", " ", "\n", "\n", "\u00a0", "\n\n"];

const word = fc
  .tuple(
    fc.constantFrom(...SPELLINGS),
    fc.nat(),
    fc.constantFrom(...WRAPPERS),
    fc.constantFrom(...ASIDES),
    fc.constantFrom(...SPACES),
  )
  .map(([spellings, choice, wrapper, aside, space]) => ({
    written: wrapper.replace("%", spellings[0]) + (wrapper.endsWith("]") ? "" : aside) + space,
    quoted: spellings[choice % spellings.length],
  }));
const words = (minLength, maxLength) => fc.array(word, { minLength, maxLength, size: "max" });
const written = (some) => some.map((each) => each.written).join("");
const unwrapped = (text) => text.replaceAll("\n", " ");
const quoted = (some) => some.map((each) => each.quoted).join(" ");

test("the shortlist holds every match that the relay finds in the whole text", async () => {
  let found = 0;
  const property = fc.asyncProperty(
    words(10, 120),
    fc.nat(),
    fc.integer({ min: 1, max: 6 }),
    async (all, at, count) => {
      const [text, search] = [written(all), quoted(all.slice(at % all.length).slice(0, count))];
      const marked = (each) => ({ text: each, markup: new ParsedMarkdown(each).markup() });
      const question = {
        search: marked(search),
        replace: search,
        fuzzy: true,
        markdown_aware: true,
        all: false,
      };
      const { matches } = await ask("loose_quote", { ...question, passages: [marked(text)] });
      const index = await WordIndex.of((await open(text)).state.doc, { from: 0, to: text.length });
      const places = index.shortlist(search, search.length >= 20, () => false);
      found += matches.length;
      for (const { start, end } of matches) {
        expect(places.some(({ from, to }) => from <= start && end <= to)).toBe(true);
      }
    },
  );
  await fc.assert(property, RUNS);
  expect(found).toBeGreaterThan(RUNS.numRuns / 2);
});

test("whatever pauses the quote gets wrong, the words end up as asked and no pause or space is doubled", async () => {
  let edited = 0;
  const pause = fc.constantFrom(
    ...Array(12).fill([" ", " "]),
    [", ", ", "],
    [", ", " "],
    [" ", ", "],
    [" — ", "--"],
    [" — ", " "],
    [" ", " - "],
    ["—", " "],
  );
  const names = ["it’s", "Ann’s", "*harbour*", "[market](u)", "lighthouse", "timetable"];
  const order = fc.shuffledSubarray([...names.keys()], { minLength: 3 });
  const plain = (text) => text.replace(/[*[]|\]\(u\)/g, "");
  const property = fc.asyncProperty(fc.tuple(...names.map(() => pause)), order, async (pauses, kept) => {
    const phrase = (indexes, side) =>
      `Opening remarks ${indexes.map((at) => names[at] + pauses[at][side]).join("")}closing words`;
    const quote = (indexes) => plain(phrase(indexes, 1)).replaceAll("’", "'");
    const tab = await open(phrase([...names.keys()], 0));
    const { error } = await tab.call("replace_text", {
      search: quote([...names.keys()]),
      replace: quote(kept),
    });
    if (error) return void expect(tab.text).toBe(phrase([...names.keys()], 0));
    edited++;
    expect(plain(tab.text).match(/[\w’']+/g)).toEqual(plain(phrase(kept, 0)).match(/[\w’']+/g));
    expect(plain(tab.text)).not.toMatch(/[,—-] *[,—]| {2}|,\w/);
  });
  await fc.assert(property, RUNS);
  expect(edited).toBeGreaterThan(RUNS.numRuns * 0.1);
});

test("however a sentence is rewritten, a link keeps its own words and gains one at most, or the edit is refused", async () => {
  let edited = 0;
  const sentence = ["ask", "the", "night", "porter", "for", "a", "spare", "key"];
  const rewrite = fc.shuffledSubarray([...sentence, "the", "now"], { minLength: 6 });
  const property = fc.asyncProperty(
    fc.integer({ min: 2, max: 6 }),
    fc.integer({ min: 1, max: 2 }),
    rewrite,
    async (at, size, order) => {
      const own = sentence.slice(at, at + size);
      const tab = await open(sentence.toSpliced(at, size, `[${own.join(" ")}](u)`).join(" "));
      const { error } = await tab.call("replace_text", {
        search: sentence.join(" "),
        replace: order.join(" "),
      });
      if (error || !own.every((word) => order.includes(word))) return;
      edited++;
      expect(tab.text.replace(/\[|\]\(u\)/g, "")).toBe(order.join(" "));
      expect(/\[(.*)\]/.exec(tab.text)?.[1]).toMatch(new RegExp(`^${own.join("( \\w+)? ")}$`));
    },
  );
  await fc.assert(property, RUNS);
  expect(edited).toBeGreaterThan(RUNS.numRuns * 0.2);
});

test("an edit stays inside its passage and leaves markup balanced, or changes nothing", async () => {
  let edited = 0;
  const change = fc.tuple(fc.nat(8), fc.nat(3), fc.constantFrom([], ["new"], ["😀", "words"]));
  const property = fc.asyncProperty(words(0, 5), words(2, 8), words(0, 5), change, async (...parts) => {
    const [before, inside, after, [at, removed, added]] = parts;
    const [head, tail] = [`${written(before)}Opening `, `closing words. ${written(after)}`];
    const tab = await open(head + written(inside) + tail);
    const original = tab.text;
    const quote = (middle) => `Opening ${middle.join(" ")} closing words`;
    const old = inside.map((each) => each.quoted);
    const replace = quote(old.toSpliced(at, removed, ...added));
    const { error } = await tab.call("replace_text", { search: quote(old), replace });
    if (error) return void expect(tab.text).toBe(original);
    edited++;
    expect([
      unwrapped(tab.text).startsWith(unwrapped(head).trimEnd()),
      unwrapped(tab.text).endsWith(unwrapped(tail)),
      tab.text.isWellFormed(),
    ]).not.toContain(false);
    expect(new ParsedMarkdown(tab.text).markupCounts().strays).toBeLessThanOrEqual(
      new ParsedMarkdown(original).markupCounts().strays,
    );
    expect(await tab.call("replace_text", { search: replace, replace })).not.toHaveProperty("error");
  });
  await fc.assert(property, RUNS);
  expect(edited).toBeGreaterThan(RUNS.numRuns * 0.4);
});
