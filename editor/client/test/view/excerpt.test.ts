import fc from "fast-check";
import { expect, test } from "vitest";
import { createState } from "../../src/state/document";
import { excerpt, LONGEST_CONTEXT, language } from "../../src/view/markdown/excerpt";

const BLOCKS = [
  "# Title",
  "Some *words* and **more**. ".repeat(12),
  "- one\n- two `code`\n\n  inside",
  `\`\`\`\n${"# not a heading\n\n*plain*\n".repeat(30)}\`\`\``,
  "> quoted\n> [link](there)",
  "| a | b |\n|---|---|\n| ~~c~~ | d |",
];

function namesAt(tree, position) {
  const names = [];
  for (let node = tree.resolveInner(position, 1); node; node = node.parent) names.push(node.name);
  return names.filter((name) => !/List$/.test(name));
}

test("an excerpt has the syntax that the whole document has there", () => {
  const documents = fc.array(fc.constantFrom(...BLOCKS), { minLength: 10, maxLength: 40 });
  const property = fc.property(documents, fc.nat(), (blocks, place) => {
    const text = blocks.join("\n\n");
    const position = place % text.length;
    fc.pre(/\S/.test(text[position]));
    const { tree, offset } = excerpt(createState(text, 1), position, text.length);
    expect(namesAt(tree, position - offset)).toEqual(namesAt(language.parser.parse(text), position));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("deep in one huge block only the surroundings are parsed", () => {
  const text = `\`\`\`\n${"# not a heading\n".repeat(20_000)}`;
  const part = excerpt(createState(text, 1), text.length - 10, text.length);
  expect(namesAt(part.tree, text.length - 10 - part.offset)).toContain("FencedCode");
  expect(part.text.length).toBeLessThan(LONGEST_CONTEXT);
});
