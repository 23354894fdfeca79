// What a piece needs to know of the rest of the document: its link definitions and footnotes. They are read off the
// lines without a parse, only once a piece asks, and are remembered for each part of the text that has not changed.

import type { Text, Transaction } from "@codemirror/state";
import type { Env } from "markdown-it";
import { memoized } from "../../base/memoized";
import { reader } from "../../text/dialect";

const DEFINITION = /^[ >]*\[([^[\]\n]{1,999})\]:[ \t]*(.*)/;
const FENCE = /^((?:[ \t>]|[-+*] |\d{1,9}[.)] )*)(`{3,}(?!.*`)|~{3,})(.*)/;
const CITATION = /(?<!`)\[\^([^\]\s]{1,999})\](?!`)/g;
/** Also whatever changes the numbers of later equations. */
const TELLS_OTHERS = /\]:|\[\^|```|~~~|\\(?:begin|\\|nonumber|notag|tag)/;
/** Of a changed line, only this much on either side of the change is looked at. */
const NEAR = 1000;

/** A line that matters here. */
interface Found {
  /** How far in it starts, after the marks of quotes and items. */
  depth: number;
  fence?: string;
  /** A fence with nothing after it, which can close a block. */
  isBare?: boolean;
  definition?: [label: string, text: string];
  citations: string[];
}

interface Facts {
  /** By label. A footnote's starts with "^". */
  definitions: Map<string, string>;
  noteNumbers: Map<string, number>;
}

const facts = new WeakMap<Text, Facts>();
const keyOf = (label: string) => reader.utils.normalizeReference(label);

const findIn: (part: Text) => Found[] = memoized(
  (part) => part.children?.flatMap(findIn) ?? findInLines([...part.iterLines()]),
);

function findInLines(lines: string[]): Found[] {
  return lines.flatMap((line, index): Found | [] => {
    const [, lead = "", fence, info = ""] = FENCE.exec(line) ?? [];
    if (fence) return { depth: lead.length, fence, isBare: !info.trim(), citations: [] };
    if (!/\]:|\[\^/.test(line)) return [];
    const [whole = "", label, rest = ""] = DEFINITION.exec(line) ?? [];
    const cited = (whole ? rest : line).matchAll(CITATION);
    return {
      depth: line.search(/[^\s>]/),
      definition: label ? [keyOf(label), rest || (lines[index + 1] ?? "").trim()] : undefined,
      citations: Array.from(cited, ([, name]) => keyOf(`^${name}`)),
    };
  });
}

/** A fence ends at its closing line, or with the item or quote that holds it, where the lines start further left. */
function outsideFences(all: Found[]): Found[] {
  let open: Found | undefined;
  return all.filter((line) => {
    const { depth, fence, isBare } = line;
    if (!open || (depth < open.depth - 1 && !(isBare && open.depth < 4))) open = fence ? line : undefined;
    else if (isBare && fence?.startsWith(open.fence as string) && depth < open.depth + 4) open = undefined;
    return !open;
  });
}

function factsOf(doc: Text): Facts {
  if (!facts.has(doc)) {
    const all = outsideFences(findIn(doc));
    const definitions = new Map(all.flatMap(({ definition }) => (definition ? [definition] : [])).reverse());
    const cited = [...new Set(all.flatMap(({ citations }) => citations))].filter((key) =>
      definitions.has(key),
    );
    facts.set(doc, { definitions, noteNumbers: new Map(cited.map((key, index) => [key, index + 1])) });
  }
  return facts.get(doc) as Facts;
}

/** The line that defines a link's label, and the address that it gives. */
export function linkDefinition(doc: Text, label: string): { line: string; address: string } | undefined {
  const text = factsOf(doc).definitions.get(keyOf(label));
  if (!text) return;
  const [line, env]: [string, Env] = [`[${label}]: ${text}`, {}];
  reader.block.parse(line, reader, env, []);
  const address = env.references?.[keyOf(label)]?.href;
  return address === undefined ? undefined : { line, address };
}

/** Undefined unless the note is both defined and cited. `text` is its first line. */
export function footnote(doc: Text, label: string): { number: number; text: string } | undefined {
  const { noteNumbers, definitions } = factsOf(doc);
  const number = noteNumbers.get(keyOf(`^${label}`));
  return number ? { number, text: definitions.get(keyOf(`^${label}`)) ?? "" } : undefined;
}

/** Whether an edit may change how other pieces are drawn. If not, the new text takes over the facts of the old. */
export function changesFacts({ changes, startState, newDoc }: Transaction): boolean {
  // A definition's address may stand on the line after its label.
  const around = (doc: Text, from: number, to: number) =>
    doc.sliceString(
      Math.max(0, doc.lineAt(from).from - "]:\n".length, from - NEAR),
      Math.min(doc.lineAt(to).to, to + NEAR),
    );
  // Typing beside a citation changes nothing.
  const gist = (text: string) =>
    TELLS_OTHERS.test(text) ? String(text.match(/\]:|```|~~~|\\/) ? text : text.match(CITATION)) : "";
  let isChanged = false;
  changes.iterChangedRanges((fromA, toA, fromB, toB) => {
    isChanged ||= gist(around(startState.doc, fromA, toA)) !== gist(around(newDoc, fromB, toB));
  });
  const known = facts.get(startState.doc);
  if (known && !isChanged) facts.set(newDoc, known);
  return isChanged;
}
