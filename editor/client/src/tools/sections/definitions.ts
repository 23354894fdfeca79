// Keeps the link and footnote definitions that an edit would drop while the document still uses them.
import type { EditorState } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import type { Section } from "../../state/sections";
import { blocksOf } from "../../text/blocks";

interface Definition {
  label: string;
  text: string;
}

const OPENING = String.raw` {0,3}\[([^\[\]\n]+)\]:`;
/** A footnote goes on over wrapped lines and indented paragraphs; a link, to an address or title on the next line. */
const FOOTNOTE_REST = String.raw`(?:\n(?!${OPENING.replace("(", "(?:")})[ \t]*\S.*|\n\s*\n(?: {4}|\t).*)*`;
const LINK_REST = String.raw`(?:(?<=:[ \t]*)\n[ \t]*\S.*)?(?:\n[ \t]*["'(].*["')][ \t]*$)?`;
const DEFINITION = new RegExp(
  String.raw`^(?= *\[\^)${OPENING}.*${FOOTNOTE_REST}|^${OPENING}.*${LINK_REST}`,
  "gm",
);
const USE = /\[([^[\]]{1,999})\](?!\()/g;

const normalized = (label: string) => label.trim().replace(/\s+/g, " ").toLowerCase();

function definitionsIn(text: string): Definition[] {
  if (!text.includes("]:")) return [];
  const blocks = blocksOf(text);
  const ends = blocks.map(({ to }) => to);
  return [...text.matchAll(DEFINITION)]
    .filter(({ index }) => /paragraph|definition|note/.test(blocks[countBelow(ends, index)]?.type ?? ""))
    .map(([whole, footnote, link]) => ({ label: normalized(footnote ?? link ?? ""), text: whole }));
}

function labelsUsedIn(texts: string[]): Set<string> {
  const uses = texts.flatMap((text) => [...text.replace(new RegExp(`^${OPENING}`, "gm"), "").matchAll(USE)]);
  return new Set(uses.map(([, label = ""]) => normalized(label)));
}

/** For each of the `replaced` sections, in order, its link and footnote definitions that `added` lacks and the document still needs. */
export function definitionsToKeep(state: EditorState, replaced: Section[], added: string[]): string[][] {
  const defined = new Set(added.flatMap(definitionsIn).map(({ label }) => label));
  const dropped = replaced.map(({ from, to }) =>
    definitionsIn(state.sliceDoc(from, to)).filter(({ label }) => !defined.has(label)),
  );
  if (!dropped.flat().length) return dropped.map(() => []);
  const inOrder = replaced.toSorted((a, b) => a.from - b.from);
  const rest = [...inOrder, null].map((section, index) =>
    state.sliceDoc(inOrder[index - 1]?.to, section?.from),
  );
  const used = labelsUsedIn([...rest, ...added]);
  const footnotes = dropped.flat().filter(({ label }) => used.has(label));
  for (const label of labelsUsedIn(footnotes.map(({ text }) => text))) used.add(label);
  return dropped.map((definitions) =>
    definitions.filter(({ label }) => used.has(label)).map(({ text }) => text),
  );
}

export function withDefinitions(text: string, definitions: string[] = []): string {
  const isFootnote = (definition: string) => definition.trimStart().startsWith("[^");
  // A link's definition directly below a footnote would be read as part of it.
  const [links, footnotes] = [
    definitions.filter((each) => !isFootnote(each)),
    definitions.filter(isFootnote),
  ];
  return [text, links.join("\n"), footnotes.join("\n")].filter(Boolean).join("\n\n");
}
