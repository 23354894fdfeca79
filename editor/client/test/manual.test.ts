import { existsSync, readdirSync, readFileSync } from "node:fs";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";

const ROOT = new URL("../../../", import.meta.url);
const DOCS = readdirSync(new URL("docs", ROOT)).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", ...DOCS.map((name) => `docs/${name}`)];

const tokensOf = (page: URL) => new MarkdownIt().parse(readFileSync(page, "utf8"), {});

function relativeLinksIn(page: URL): string[] {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .map(String)
    .filter((address) => !URL.canParse(address));
}

function anchorsOf(page: URL): string[] {
  const slugger = new Slugger();
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ children }) => `#${slugger.slug((children ?? []).map(({ content }) => content).join(""))}`);
}

function resolves(target: URL): boolean {
  return existsSync(target) && (!target.hash || anchorsOf(target).includes(decodeURI(target.hash)));
}

test.each(PAGES)("every link in %s leads to a file, and to its heading", (path) => {
  const page = new URL(path, ROOT);
  expect(relativeLinksIn(page).filter((address) => !resolves(new URL(address, page)))).toEqual([]);
});
