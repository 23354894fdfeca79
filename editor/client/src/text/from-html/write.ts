// From a tree of Markdown to its text, in the editor's dialect.
import type { Root } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { type Options, toMarkdown } from "mdast-util-to-markdown";
import { toString as wordsOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import { reader } from "../dialect";
import { meaningOf } from "../dialect/meaning";

/** Padding every row to a longer cell than this makes the source harder to read, not easier. */
const WIDEST_PADDED_CELL = 40;
const ESCAPE = /\\[^\w\s]|\\_|&#x([\dA-F]+);/g;

/** Marks that the dialect has beyond GitHub's. */
const UNSAFE: Options["unsafe"] = [
  { character: "$", inConstruct: "phrasing" },
  { character: "=", after: "=", inConstruct: "phrasing" },
  { character: "%", after: "%", inConstruct: "phrasing" },
  { character: "^", after: "[a-z\\d]", inConstruct: "phrasing" },
  { character: ":", after: "[a-z\\d_+-]+:", inConstruct: "phrasing" },
  ...[":", "!", "?"].map((character) => ({ character, after: `\\${character}{2}`, atBreak: true })),
];

/** The converter escapes whatever could be a mark anywhere. `snake_case` and `$5` are none, so they go bare. */
function withoutNeedlessEscapes(block: string): string {
  const kinds = new Set(block.match(ESCAPE));
  const meant = kinds.size ? meaningOf(block) : "";
  let text = block;
  for (const kind of kinds) {
    const bare = text.replace(ESCAPE, (found, code) =>
      found !== kind ? found : code ? String.fromCodePoint(Number.parseInt(code, 16)) : found.slice(1),
    );
    if (meaningOf(bare) === meant) text = bare;
  }
  return text;
}

export function writeMarkdown(tree: Root, bullet: Options["bullet"] = "-"): string {
  let tablePipeAlign = true;
  visit(tree, "tableCell", (cell) => {
    tablePipeAlign &&= wordsOf(cell).length <= WIDEST_PADDED_CELL;
  });
  const extensions = [gfmToMarkdown({ tablePipeAlign })];
  const text = toMarkdown(tree, { bullet, rule: "-", unsafe: UNSAFE, extensions }).trimEnd();
  const lines = text.split("\n");
  const starts = reader.parse(text, {}).flatMap(({ level, map }) => (level === 0 && map?.[0] ? map[0] : []));
  return [0, ...starts]
    .map((start, index) => lines.slice(start, starts[index]))
    .filter(({ length }) => length)
    .map((block) => withoutNeedlessEscapes(block.join("\n")))
    .join("\n");
}
