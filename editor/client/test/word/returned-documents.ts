// Random documents that can be spelled in two ways, and random edits of them. Every word occurs once.
import fc from "fast-check";

export interface Word {
  text: string;
  format?: "emphasis" | "strong" | "code" | "link";
  /** The writer's spelling of the space before it. */
  gap?: "break" | "comment";
}

export interface Block {
  kind: "paragraph" | "heading" | "item" | "inner" | "quote" | "step";
  words: Word[];
}

const word = fc.record({
  format: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 4 },
    fc.constantFrom("emphasis", "strong", "code", "link"),
  ),
  gap: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 4 },
    fc.constantFrom("break", "break", "comment"),
  ),
});
const kind = fc.constantFrom("paragraph", "paragraph", "heading", "item", "item", "inner", "quote", "step");

export const documents: fc.Arbitrary<Block[]> = fc
  .array(fc.record({ kind, words: fc.array(word, { minLength: 4, maxLength: 12 }) }), {
    minLength: 2,
    maxLength: 8,
  })
  .map((blocks) =>
    blocks.map(({ kind, words }, block) => ({
      kind,
      words: words.map((each, index) => ({ ...each, text: `b${block}w${index}` })),
    })),
  );

export const edits = fc.array(
  fc.record({
    does: fc.constantFrom("replace", "insert", "delete", "format", "add", "remove", "reshape", "split"),
    block: fc.nat(),
    word: fc.nat(),
    kind,
    format: fc.constantFrom(undefined, "emphasis", "strong", "code", "link"),
  }),
  { minLength: 1, maxLength: 4 },
);
export type Edits = typeof edits extends fc.Arbitrary<infer Each> ? Each : never;

/** New words start with `by`. */
export function edited(original: Block[], all: Edits, by: string): Block[] {
  const blocks = structuredClone(original);
  for (const [number, edit] of all.entries()) {
    const at = edit.block % blocks.length;
    const block = blocks[at] as Block;
    const [index, text] = [edit.word % block.words.length, `${by}${number}`];
    const word = block.words[index] as Word;
    if (edit.does === "replace") word.text = text;
    if (edit.does === "insert") block.words.splice(index, 0, { text, format: edit.format });
    if (edit.does === "delete" && block.words.length > 2) block.words.splice(index, 1);
    if (edit.does === "format") word.format = edit.format;
    if (edit.does === "add")
      blocks.splice(at, 0, { kind: edit.kind, words: [{ text }, { text: `${text}x` }] });
    if (edit.does === "remove" && blocks.length > 1) blocks.splice(at, 1);
    if (edit.does === "reshape") block.kind = edit.kind;
    if (edit.does === "split" && index)
      blocks.splice(at + 1, 0, { kind: block.kind, words: block.words.splice(index) });
  }
  return blocks;
}

const OWN = { emphasis: ["_", "_"], strong: ["__", "__"], code: ["``", "``"], link: ["[", "][site]"] };
const PLAIN = {
  emphasis: ["*", "*"],
  strong: ["**", "**"],
  code: ["`", "`"],
  link: ["[", "](https://example.org/)"],
};

/** As the writer spells it, or else as a converter does. */
export function spelled(blocks: Block[], isOwn: boolean): string {
  let [text, last, step] = ["", "", 0];
  for (const block of blocks) {
    const kind = block.kind === "inner" && last !== "item" && last !== "inner" ? "item" : block.kind;
    step = kind === "step" ? step + 1 : 0;
    const [bullet, inner] = isOwn ? ["*   ", "    + "] : ["- ", "  - "];
    const marker = { paragraph: "", heading: "## ", item: bullet, inner, quote: "> ", step: `${step}. ` }[
      kind
    ];
    const margin = kind === "quote" ? marker : " ".repeat(marker.length);
    const words = block.words.map(({ text, format, gap }, index) => {
      const [open, close] = format ? (isOwn ? OWN : PLAIN)[format] : ["", ""];
      const own = gap === "comment" ? " <!-- aside --> " : gap && kind !== "heading" ? `\n${margin}` : " ";
      return (index ? (isOwn ? own : " ") : "") + open + text + close;
    });
    const isInList = (/item|inner/.test(kind) && /item|inner/.test(last)) || step > 1;
    text += (last ? (isInList ? "\n" : "\n\n") : "") + marker + words.join("");
    last = kind;
  }
  return isOwn ? `---\ntags: [a]\n---\n\n${text}\n\n[site]: https://example.org/\n` : `${text}\n`;
}
