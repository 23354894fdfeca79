import type { Text } from "@codemirror/state";
import { type Block, blocksOf, type Heading, headingsOf } from "../../text/blocks";
import type { Mark } from "./marks";

/**
 * A line at which parsing can start afresh, and the lead: a line that puts the parser back inside the block
 * that is open there, or "" between blocks. So an edit in a huge table or fence parses only its surroundings.
 */
export type Restart = Mark<string>;

export interface Scan {
  headings: Heading[];
  restarts: Restart[];
  /** The lead of the last line, or null if parsing can't start there. */
  lastLead: string | null;
}

const RESTART_SPACING = 512;
const ANY_PARAGRAPH = "text\n";
/** Whether a definition is whole depends on the lines that follow its first. */
const MAY_BE_DEFINITION = /^ {0,3}\[(?![^[\]\\]*\][^:])/;
const ITEM_MARKER = /^ *(?:[-+*]|\d+[.)]) {1,4}(?=\S)/;

function firstLine(text: string, { from, to }: Block): string {
  const end = text.indexOf("\n", from);
  return `${text.slice(from, end < 0 ? to : end)}\n`;
}

function innerLead(text: string, block: Block): string | null {
  if (block.type === "fence" || block.type === "html" || block.type === "code") return firstLine(text, block);
  return block.type === "paragraph" && !MAY_BE_DEFINITION.test(firstLine(text, block)) ? ANY_PARAGRAPH : null;
}

/** The lead for the parts of a quote or item. */
function containerLead(text: string, block: Block): string | null {
  if (block.type === "quote") return ">\n";
  const marker = block.type === "item" && ITEM_MARKER.exec(firstLine(text, block))?.[0];
  return marker ? `${marker}text\n\n` : null;
}

/** What follows a definition directly may yet become its title, or is read as the rest of its paragraph. */
function standsAlone(text: string, block: Block, before: Block | undefined): boolean {
  if (before?.type !== "definition" || before.to + 1 < block.from) return true;
  return block.type === "definition" && text[block.from] === "[";
}

/** Parses from a restart to the end of a line. Positions count from the document's start. */
export function scan(doc: Text, [from, lead]: Restart, to: number): Scan {
  const text = lead + doc.sliceString(from, to);
  const offset = from - lead.length;
  const blocks = blocksOf(text);
  const lastLine = text.lastIndexOf("\n") + 1;
  const restarts: Restart[] = [];
  let lastLead: string | null = null;
  let due = lead.length + RESTART_SPACING;
  const restartAt = (position: number, itsLead: string) => {
    restarts.push([position + offset, itsLead]);
    due = position + RESTART_SPACING;
  };
  blocks.forEach((block, index) => {
    if (block.to < due && block.to < lastLine) return;
    if (!standsAlone(text, block, blocks[index - 1])) return;
    if (block.from >= due) restartAt(block.from, "");
    const inner = innerLead(text, block);
    if (block.to >= lastLine) lastLead = block.from === lastLine ? "" : inner;
    const container = containerLead(text, block);
    if (container) {
      for (const part of block.parts) if (part >= due) restartAt(part, container);
      if (block.from < lastLine && block.parts.at(-1) === lastLine) lastLead = container;
    }
    while (inner !== null && due < block.to) {
      const line = text.indexOf("\n", due) + 1;
      if (!line || line >= block.to) break;
      restartAt(line, inner);
    }
  });
  const headings = headingsOf(text, blocks).map((each) => ({
    ...each,
    from: each.from + offset,
    to: each.to + offset,
  }));
  return { headings, restarts, lastLead };
}
