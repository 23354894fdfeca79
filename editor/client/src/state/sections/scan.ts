import type { Text } from "@codemirror/state";
import { type Block, blocksOf, type Heading, headingsOf } from "../../text/blocks";
import type { Positioned } from "./positioned";

/**
 * A line at which parsing can start afresh, and the lead: a line that puts the parser back inside the block
 * that is open there, or "" between blocks. So an edit in a huge table or fence parses only its surroundings.
 */
export type Restart = Positioned<string>;

export interface Scan {
  headings: Heading[];
  restarts: Restart[];
  /** The lead of the last line, or null if parsing can't start there. */
  lastLead: string | null;
}

const RESTART_SPACING = 512;
const ANY_PARAGRAPH = "text\n";
const ANY_TABLE = "|a|\n|-|\n";
const ANY_COLON_FENCE = "::: a\n";
/** How these blocks end depends on their first line, so that line is their lead. */
const LED_BY_FIRST_LINE = /fence|html|code|formula|comment/;
/** A line above a row of dashes ends the paragraph before it, for as long as that row stays. */
const TABLE_HEAD = /.*\n[ \t>]*[|:-][ \t|:-]+$/my;
/** Whether a definition is whole depends on the lines that follow its first. */
const MAY_BE_DEFINITION = /^ {0,3}\[(?![^[\]\\]*\][^:])/;
const ITEM_MARKER = /^ *(?:[-+*]|\d+[.)]) {1,4}(?=\S)/;

function firstLine(text: string, { from, to }: Block): string {
  const end = text.indexOf("\n", from);
  return `${text.slice(from, end < 0 ? to : end)}\n`;
}

function innerLead(text: string, block: Block): string | null {
  if (LED_BY_FIRST_LINE.test(block.type)) return firstLine(text, block);
  if (block.type === "table" || block.marker === "|") return ANY_TABLE;
  return block.type === "paragraph" && !MAY_BE_DEFINITION.test(firstLine(text, block)) ? ANY_PARAGRAPH : null;
}

/** The lead for the parts of a block that holds others. */
function containerLead(text: string, block: Block): string | null {
  if (block.type === "quote") return ">\n";
  if (block.type === "admonition") return "!!! a\n\n";
  const marker = block.type === "item" && ITEM_MARKER.exec(firstLine(text, block))?.[0];
  return marker ? `${marker}text\n\n` : null;
}

/** What follows a definition directly may yet become its title, or is read as the rest of its paragraph. */
function standsAlone(text: string, block: Block, before: Block | undefined): boolean {
  if (before?.type !== "definition" || before.to + 1 < block.from) return true;
  return block.type === "definition" && text[block.from] === "[";
}

function mayHeadTable(text: string, lineStart: number): boolean {
  TABLE_HEAD.lastIndex = lineStart;
  return TABLE_HEAD.exec(text)?.[0].includes("|") ?? false;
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
  blocks.forEach((block, index) => {
    if (block.to < due && block.to < lastLine) return;
    if (!standsAlone(text, block, blocks[index - 1])) return;
    const fences = ANY_COLON_FENCE.repeat(block.fenced);
    const offer = (line: number, itsLead: string) => {
      if (line === lastLine) lastLead = fences + itsLead;
      if (line < due || mayHeadTable(text, line)) return;
      restarts.push([line + offset, fences + itsLead]);
      due = line + RESTART_SPACING;
    };
    offer(block.from, "");
    const container = containerLead(text, block);
    for (const part of block.parts) if (container && part > block.from) offer(part, container);
    const inner = innerLead(text, block);
    if (inner === null) return;
    // A table's lead stands for its first two lines.
    const body = block.type === "table" ? text.indexOf("\n", block.from) + 1 : block.from;
    for (let line = body; ; ) {
      line = text.indexOf("\n", Math.max(due, line)) + 1;
      if (!line || line >= block.to) break;
      // An empty last line is no part of a block, so a parse that ends there could not confirm the lead.
      if (!/^[ \t]*\n/.test(text.slice(line, line + 100))) offer(line, inner);
    }
    if (body < lastLine && lastLine <= block.to) lastLead = fences + inner;
  });
  const headings = headingsOf(text, blocks).map((each) => ({
    ...each,
    from: each.from + offset,
    to: each.to + offset,
  }));
  return { headings, restarts, lastLead };
}
