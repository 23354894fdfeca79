// More items of a list, or more rows of a table, belong directly below it.
import type { EditorState } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { blockStartBefore, type Section } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { type Block, blocksOf, headingsOf } from "../../text/blocks";

const ITEM = /^([ \t]*)(?:([-+*])|\d{1,9}([.)]))(?:[ \t]|$)/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[ \t|:-]+$/m;
/** How much of a long section's end is looked at. */
const REACH = 20_000;

type Placed = Block & { text: string };

const isPiped = (line: string) => line.trimStart().startsWith("|");
const isTable = ({ type }: Placed) => type === "table";
/**
 * Blocks that usually end a section, and that a list or table above them can grow past: rules, definitions and
 * comments.
 */
const isTrailer = ({ type, text }: Placed) =>
  /rule|definition|note|comment/.test(type) || /^ {0,3}<!--/.test(text);

function lastBlocksOf(state: EditorState, section: Section): Placed[] {
  const end = textEnd(state.doc, section.from, section.to);
  const start = Math.max(
    section.from,
    blockStartBefore(state, Math.max(state.doc.lineAt(end).from - REACH, 0)),
  );
  const text = state.sliceDoc(start, end);
  return blocksOf(text).map((block) => ({
    ...block,
    text: text.slice(block.from, block.to),
    from: start + block.from,
    to: start + block.to,
  }));
}

/** Where a list or table goes on, and the line breaks that come before its new lines. */
export type Continuation = [end: number, opening: string];

function listEnd(
  state: EditorState,
  blocks: Placed[],
  [, indent = "", bullet, delimiter]: RegExpExecArray,
): Continuation | null {
  const [earlier, last] = [blocks.at(-2), blocks.at(-1)];
  if (last?.type !== "item" || (indent.length < 2 && last.marker !== (bullet ?? delimiter))) return null;
  // A blank line that parts the last item from the one before should part the next one too.
  const isLoose = earlier?.type === "item" && textEnd(state.doc, 0, last.from) < last.from - 1;
  return [textEnd(state.doc, last.from, last.to), isLoose ? "\n\n" : "\n"];
}

function tableEnd(blocks: Placed[], row: string, mayPassText: boolean): Continuation | null {
  const fits = (block: Placed) =>
    isTable(block) && (isPiped(row) || !isPiped(block.text.slice(block.text.lastIndexOf("\n") + 1)));
  const last = blocks.at(-1);
  if (last && fits(last)) return [last.to, "\n"];
  // Below a table's caption or note, a row would be a line of stray pipes.
  const [table, another] = isPiped(row) ? blocks.filter(isTable) : [];
  if (!table) return null;
  if (!another && mayPassText) return [table.to, "\n"];
  throw new ToolError(
    "INVALID_REQUEST",
    "text opens with a table's row, but the section does not end with a table, so nothing was edited. Add the row with " +
      "replace_text, quoting the row that it follows.",
  );
}

/** Where `text` goes if it continues the section's last list or table. Otherwise null. */
export function continuationOf(state: EditorState, section: Section, text: string): Continuation | null {
  const lines = text.split("\n");
  const [first = "", second = ""] = lines;
  const item = ITEM.exec(first);
  const isRow = first.includes("|") && !DELIMITER_ROW.test(second);
  if (!item && !isRow) return null;
  const all = lastBlocksOf(state, section);
  // A heading put above a trailer would take it into another section.
  const blocks = headingsOf(text).length
    ? all
    : all.slice(0, all.findLastIndex((block) => !isTrailer(block)) + 1);
  const opening = blocksOf(first.trimStart())[0]?.type;
  if (item && opening === "item") return listEnd(state, blocks, item);
  return isRow && opening === "paragraph" ? tableEnd(blocks, first, lines.every(isPiped)) : null;
}
