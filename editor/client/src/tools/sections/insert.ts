import type { EditorState } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import {
  blockStartBefore,
  outlineChange,
  restartBefore,
  type Section,
  sectionAt,
  subsections,
} from "../../state/sections";
import { textEnd, trimBlankLines } from "../../text/blank-lines";
import { blocksOf } from "../../text/blocks";
import type { Outcome, Plan, Planner } from "../editing/plan";
import { BLANK_LINE, gapThatParts, headingSourceAt, piecesOf } from "./pieces";
import { checkStructure } from "./rearrange";
import { resolveSection } from "./resolve";

const ITEM = /^([ \t]*)(?:([-+*])|\d{1,9}([.)]))(?:[ \t]|$)/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[ \t|:-]+$/m;

/** Whether `text` is more items of the list, or more rows of the table, that ends at `end`. */
function continuesBlock(state: EditorState, end: number, text: string): boolean {
  const [firstLine = "", secondLine = ""] = text.split("\n", 2);
  const item = ITEM.exec(firstLine);
  const isRow = firstLine.includes("|") && !DELIMITER_ROW.test(secondLine);
  if (!item && !isRow) return false;
  const before = state.sliceDoc(blockStartBefore(state, state.doc.lineAt(end).from), end);
  const last = blocksOf(before).at(-1);
  const opening = blocksOf(firstLine.trimStart())[0]?.type;
  if (last?.type === "paragraph") {
    const isPiped = (line: string) => line.trimStart().startsWith("|");
    const fits = isPiped(firstLine) || !isPiped(state.doc.lineAt(end).text);
    return isRow && fits && opening === "paragraph" && DELIMITER_ROW.test(before.slice(last.from));
  }
  if (last?.type !== "item" || !item || opening !== "item") return false;
  const [, indent = "", bullet, delimiter] = item;
  return (
    (indent.length > 1 || last.marker === (bullet ?? delimiter)) &&
    !isLoose(state, end - before.length + last.from)
  );
}

/** Whether a blank line parts the item at `position` from an earlier one, as it should the next one too. */
function isLoose(state: EditorState, position: number): boolean {
  const end = textEnd(state.doc, 0, position);
  if (end >= position - 1) return false;
  const before = state.sliceDoc(blockStartBefore(state, state.doc.lineAt(end).from), end);
  return blocksOf(before).at(-1)?.type === "item";
}

/** Puts the text after the last line of `section`. The blank lines that were there now follow it. */
function planInsertion(state: EditorState, section: Section, text: string): Plan<Outcome<"append">> {
  const from = textEnd(state.doc, section.from, section.to);
  const isFirst = from === section.from;
  const opening = isFirst ? "" : continuesBlock(state, from, text) ? "\n" : BLANK_LINE;
  const [gap, next] = [state.sliceDoc(from, section.to), headingSourceAt(state, section.to)];
  const needsBreak = next === null ? !gap.startsWith("\n") : gapThatParts(text, gap, next) !== gap;
  const start = from + opening.length;
  let end = start;
  const pins = piecesOf(text, isFirst).pieces.flatMap(({ gap = "", text, level }): Array<[number, null]> => {
    end += gap.length + text.length;
    return level ? [[end - text.length, null]] : [];
  });
  return {
    changes: { from, insert: opening + text + (needsBreak ? "\n" : "") },
    pins,
    result(transaction) {
      checkStructure(transaction, pins);
      return {
        inserted_at_line: transaction.newDoc.lineAt(start).number,
        new_section_ids: outlineChange(transaction).created,
      };
    },
  };
}

function toInsert(given: string): string {
  const text = trimBlankLines(given);
  if (!text) throw new ToolError("INVALID_REQUEST", "text is blank. Give the text to add.");
  return text;
}

function endsInOpenBlock(state: EditorState, { to }: Section): boolean {
  if (to < state.doc.length) return false;
  const [from, lead] = restartBefore(state, to);
  return blocksOf(`${lead}${state.sliceDoc(from)}\n\ntext`).at(-1)?.type !== "paragraph";
}

export const planInsertAfter: Planner<"insert_after"> = async (state, args, context) => {
  const text = toInsert(args.text);
  const section = await resolveSection(state, args.section, context);
  // A heading goes past the subsections that it would otherwise adopt.
  const level = blocksOf(text)[0]?.level;
  const below = level ? subsections(state, section) : [];
  const stop = below.findIndex((each) => each.level <= (level ?? 0));
  const last = (stop < 0 ? below.at(-1) : below[stop - 1]) ?? section;
  // The block may hide the headings that follow, as while the writer types it, so the section's true end is unknown.
  if (endsInOpenBlock(state, last)) {
    throw new ToolError(
      "INVALID_REQUEST",
      "The section ends inside a code fence or comment that is left open, so nothing was edited. Close it, or retry when the writer has.",
    );
  }
  return { ...planInsertion(state, last, text), targets: [section.id] };
};

export const planAppend: Planner<"append"> = (state, { text }) =>
  planInsertion(state, sectionAt(state, state.doc.length), toInsert(text));
