import { expect, test, vi } from "vitest";
import { throttled } from "../../src/library/documents/throttled";
import { passagesOf } from "../../src/library/similarity/passages";
import { normalizeUrl } from "../../src/library/urls";
import { libraryOf } from "./support";

const onlyPage = async (document) => {
  const { call } = await libraryOf({ "a.md": document });
  return (await call("recent_pages")).pages[0];
};

test.each([
  ["HTTPS://Example.org:443/a?utm_source=x&id=7&fbclid=y#top", "https://example.org/a?id=7"],
  ["https://example.org/?q=a%20b+c&flag&gclid=1", "https://example.org/?q=a%20b+c&flag"],
  [" https://example.org?utm_medium=x ", "https://example.org/"],
  ["https://me:pw@example.org/f?page=2", "https://example.org/f?page=2"],
  ["https://example.org/country?code=fr", "https://example.org/country?code=fr"],
  ["tablacognita:doc/doc_1#part", "tablacognita:doc/doc_1"],
])("%s is known as %s", (given, known) => {
  expect(normalizeUrl(given)).toBe(known);
});

test.each([
  ["tags: [Birds, 'Field notes', 2024]", ["birds", "field notes", "2024"]],
  ["tags:\n  - birds\n  - '#sea'\n  - {not: one}", ["birds", "sea"]],
  ["tags: birds, field notes", ["birds", "field notes"]],
  ["tags: birds sea", ["birds", "sea"]],
  ["title: a: b: [\nabout: tags", []],
  ["tags:", []],
  ["tags: [*missing, birds]", ["birds"]],
  ["tags: *missing", []],
])("the front matter %j gives the tags %j", async (yaml, tags) => {
  expect((await onlyPage(`---\n${yaml}\n---\nText`)).humanTags).toEqual(tags);
});

test("hashtags come from prose alone", async () => {
  const text = [
    "# Heading #Draft\n\nSee #projects/tides, #море。#海 and #draft again.",
    "Not C#, #12, #a1b2c3, [this](#anchor), https://example.org/ #3 or `a #span`. <!-- #hidden -->",
    "```c\n#include <x>\n~~~\n#define y\n```\n\n    #indented\n\n- a\n    - #nested",
  ].join("\n\n");
  const page = await onlyPage({ text, sourceUrl: "https://www.example.org/a" });
  expect(page.autoTags).toEqual(["draft", "projects/tides", "море", "海", "nested", "example.org"]);
});

test("abbreviations and words are tags, and colours, commits and numbers are not", async () => {
  const tags = "b2b b2c 2fa 3d 3d-cad e2e e2ee ec2 f1 a11y web3 cafe bbc dad add feed facade decade".split(
    " ",
  );
  const others =
    "fff FFF ccc eee ffc f00 0af 39f fff8 ffffff fafafa abcdef a1b2c3 ff00ff80 9c1e7ab 12 2024-01-05";
  const text = `${[...others.split(" "), ...tags].map((tag) => `#${tag}`).join(" ")} and color: #bad`;
  expect((await onlyPage(text)).autoTags).toEqual(tags);
});

test("copies whose addresses differ only in what agents aren't shown are told apart", async () => {
  const address = (sheet) => `https://example.org/export?sheet=${sheet}&private_token=s3cret`;
  const { call } = await libraryOf({
    a: { text: "1", sourceUrl: address("a") },
    b: { text: "2", sourceUrl: address("b") },
  });
  const read = async (url) => (await call("get_page", { url })).content;
  const { pages } = await call("recent_pages");
  expect(JSON.stringify(pages)).not.toContain("s3cret");
  expect((await Promise.all(pages.map(({ url }) => read(url)))).sort()).toEqual(["1", "2"]);
  const addresses = [address("a"), address("b"), address("c"), "https://example.org/export"];
  expect(await Promise.all(addresses.map(read))).toEqual(["1", "2", undefined, undefined]);
});

test("text made to slow a reader down does not", async () => {
  const text = ["#a ", "[", "](", "<a", "`", "> ", " ", "-", "\n"]
    .map((unit) => unit.repeat(100_000))
    .join("\n");
  const page = await onlyPage(text);
  expect(page.autoTags).toEqual(["a"]);
  expect(passagesOf({ text }).join("").length).toBeLessThan(5000);
});

test("a document without a name goes by its first heading", async () => {
  const { titles } = await libraryOf({
    "Untitled.md": "```\n# comment\n```\n\n## Tide tables\n\nHigh water",
  });
  expect(await titles("water")).toEqual(["Tide tables"]);
});

test("a shortened title ends in a whole character", async () => {
  const { call } = await libraryOf({ "Untitled.md": `# ${"😀".repeat(200)}` });
  expect((await call("recent_pages")).pages[0].title).toBe("😀".repeat(100));
});

test("tags are counted once a page, most used first, and found in any spelling", async () => {
  const { tab, call } = await libraryOf({ "a.md": "#sea #birds", "b.md": "---\ntags: sea\n---\n#sea" });
  await tab.session.update({ tags: ["Sea", "todo"] });
  expect((await call("list_tags")).tags).toEqual([
    { tag: "sea", count: 2 },
    { tag: "birds", count: 1 },
    { tag: "todo", count: 1 },
  ]);
  expect(await call("get_pages_by_tag", { tag: "#SEA", limit: 1 })).toMatchObject({ pages: [{}], total: 2 });
  expect(await call("get_stats")).toEqual({ pageCount: 2, tagCount: 3, embeddedCount: 0 });
});

test("an edit is seen before typing pauses, and only its document is read again", async () => {
  const { tab, titles } = await libraryOf({ "a.md": "heron", "b.md": "gull" });
  expect(await titles("gull")).toEqual(["b.md"]);
  const load = vi.spyOn(tab.project.documents, "load");
  tab.type("tern", 0, 4);
  await tab.session.stored();
  expect([await titles("tern"), await titles("gull"), await titles("heron")]).toEqual([
    ["b.md"],
    [],
    ["a.md"],
  ]);
  expect(load.mock.calls).toEqual([[tab.session.record.value.id]]);
});

test("a deleted document is gone", async () => {
  const { tab, call, titles } = await libraryOf({ "a.md": "heron", "b.md": "gull" });
  const [{ url }] = (await call("search_pages", { query: "heron" })).pages;
  await tab.project.documents.remove(url.split("/")[1]);
  expect(await titles("heron")).toEqual([]);
  expect((await call("get_page", { url })).error.code).toBe("PAGE_NOT_FOUND");
});

test("the newest copy of a web page has its address, and each can be read", async () => {
  const sourceUrl = "https://example.org/a?utm_source=x";
  const { tab, call } = await libraryOf({
    old: { text: "1", sourceUrl, createdAt: 1 },
    new: { text: "2", sourceUrl },
  });
  const read = async (url) => (await call("get_page", { url })).content;
  const urls = Object.fromEntries((await call("recent_pages")).pages.map(({ title, url }) => [title, url]));
  expect(urls).toEqual({ new: "https://example.org/a", old: expect.stringMatching(/^tablacognita:doc\//) });
  expect([await read(urls.old), await read("https://example.org/a#b")]).toEqual(["1", "2"]);
  await tab.project.documents.remove(tab.session.record.value.id);
  expect(await read(sourceUrl)).toBe("1");
});

async function partsOf(text, args = {}) {
  const { call } = await libraryOf({ "a.md": text });
  const [{ url }] = (await call("recent_pages")).pages;
  const parts = [];
  for (let start_line = 1; start_line; start_line = parts.at(-1).next_line) {
    parts.push(await call("get_page", { url, start_line, ...args }));
  }
  return { parts, contents: parts.map(({ content }) => content), call, url };
}

test("following next_line gives the whole text, in results of at most 30,000 bytes", async () => {
  const text = `${"short\n".repeat(700)}${`${'"'.repeat(6000)}\n`.repeat(5)}end`;
  const { parts, contents, call, url } = await partsOf(text);
  expect(contents.join("\n")).toBe(text);
  expect(contents.map((part) => part.split("\n").length)).toEqual([500, 202, 2, 2]);
  for (const part of parts) expect(JSON.stringify(part).length).toBeLessThanOrEqual(30_000);
  expect((await call("get_page", { url, start_line: 707 })).error.code).toBe("INVALID_REQUEST");
});

test("max_lines gets all that a result can hold", async () => {
  const text = Array(30).fill("語".repeat(30_000)).join("\n");
  const { contents } = await partsOf(text, { max_lines: 1000 });
  expect(contents.map((part) => part.split("\n").length)).toEqual([23, 7]);
});

test("a line that is too long is cut between characters, and the result says how to get it", async () => {
  const line = "😀".repeat(40_000);
  const { parts, contents, call, url } = await partsOf(`first\n${line}\nlast`);
  expect(contents).toEqual(["first", expect.stringMatching(/^😀{7000,7500}$/u), "last"]);
  expect(Buffer.byteLength(JSON.stringify(parts[1]))).toBeLessThanOrEqual(30_000);
  expect(parts[1].note).toContain("start_line 2 and max_lines 1");
  expect((await call("get_page", { url, start_line: 2, max_lines: 1 })).content).toBe(line);
});

test("a long text is stood for by prose from its start to its end", () => {
  const chapter = (word) => `${`${word} `.repeat(1000)}\n\n\`\`\`\n${"code ".repeat(1000)}\n\`\`\`\n`;
  const passages = passagesOf({ title: "a.md", text: ["alpha", "gamma", "omega"].map(chapter).join("\n") });
  expect(new Set(passages.map((passage) => passage.split(" ")[0]))).toEqual(
    new Set(["alpha", "gamma", "omega"]),
  );
  expect(passages.join()).not.toContain("code");
});

test("of a burst of reports, the page hears the first at once and the last a second later", ({
  onTestFinished,
}) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const heard = [];
  const report = throttled((done) => heard.push(done));
  for (const done of [1, 2, 3]) report(done);
  expect(heard).toEqual([1]);
  vi.advanceTimersByTime(5000);
  expect(heard).toEqual([1, 3]);
  report(4);
  expect(heard).toEqual([1, 3, 4]);
});
