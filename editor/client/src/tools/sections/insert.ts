import type { EditorState } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { outlineChange, restartBefore, type Section, sectionAt, subsections } from "../../state/sections";
import { textEnd, trimBlankLines } from "../../text/blank-lines";
import { blocksOf } from "../../text/blocks";
import type { Outcome, Plan, Planner } from "../editing/plan";
import { blocksInHouseStyle } from "../quotes/house-style";
import { contextOf } from "../quotes/passage";
import { continuationOf } from "./continuing";
import { BLANK_LINE, headingSourceAt, separatingGap, splitAtHeadings } from "./planned";
import { checkStructure, layoutText } from "./rearrange";
import { resolveSection } from "./resolve";
import { checkEndsOutside, checkWrappersKept } from "./wrappers";

/**
 * Where to insert text at the end of `section`, the line breaks to put before it, and whether it needs one after. The
 * section's trailing blank lines end up after the new text.
 */
function insertionPoint(
  state: EditorState,
  section: Section,
  text: string,
): [from: number, opening: string, needsBreak: boolean] {
  const end = textEnd(state.doc, section.from, section.to);
  const [from, opening] =
    end === section.from ? [end, ""] : (continuationOf(state, section, text) ?? [end, BLANK_LINE]);
  if (from < end) return [from, opening, false];
  const next = headingSourceAt(state, section.to);
  const { head } = state.selection.main;
  // If the writer has just started a new paragraph there, the text goes below their cursor, which keeps its empty
  // line.
  if (opening === BLANK_LINE && head > end && head <= section.to && !state.doc.lineAt(head).length) {
    if (head === end + 1) return [head, "\n", true];
    return [head, BLANK_LINE, section.to - head < (next === null ? 1 : BLANK_LINE.length)];
  }
  const gap = state.sliceDoc(end, section.to);
  return [end, opening, next === null ? !gap.startsWith("\n") : separatingGap(text, gap, next) !== gap];
}

/** The text is read after what comes before it, since it may go on with a table or a code fence. */
function styledInContext(state: EditorState, from: number, opening: string, sent: string): string {
  const place = { from, to: from };
  const { text, origin } = contextOf(state, { from: Math.max(0, from - 1), to: from });
  const before = text.slice(0, from - origin) + opening;
  const whole = blocksInHouseStyle(state, place, before, before + sent);
  return whole.startsWith(before) ? whole.slice(before.length) : sent;
}

function insertion(state: EditorState, section: Section, sent: string) {
  const [from, opening, needsBreak] = insertionPoint(state, section, sent);
  const text = styledInContext(state, from, opening, sent);
  const start = from + opening.length;
  const headings = layoutText(splitAtHeadings(text, !opening)).placed.map((each) => start + each.from);
  return { from, insert: opening + text + (needsBreak ? "\n" : ""), start, headings };
}

/** The sections are in the document's order. */
function planInsertions(state: EditorState, texts: Map<Section, string>): Plan<Outcome<"append">> {
  const changes = [...texts].map(([section, text]) => insertion(state, section, text));
  let shift = 0;
  const pins = changes.flatMap(({ insert, headings }) => {
    const own = headings.map((at): [number, null] => [at + shift, null]);
    shift += insert.length;
    return own;
  });
  return {
    changes,
    pins,
    result(transaction) {
      checkStructure(transaction, pins);
      checkWrappersKept(transaction);
      return {
        inserted_at_line: transaction.newDoc.lineAt(changes[0]?.start ?? 0).number,
        new_section_ids: outlineChange(transaction).created,
      };
    },
  };
}

/**
 * Splits the text by the section that each part should follow. A new heading goes after any existing subsections that
 * are deeper than it, or they would become its children.
 */
function placesOf(state: EditorState, section: Section, text: string): Map<Section, string> {
  const [lead, ...headed] = splitAtHeadings(text, false).sections;
  const below = headed.length ? subsections(state, section) : [];
  // A rule, an anchor or a comment above a heading belongs to it.
  const isOrnament = blocksOf(lead.text).every(({ type }) => type === "rule" || type === "html");
  const places = new Map(isOrnament && headed.length ? [] : [[section, lead.text]]);
  let [passed, ornament] = [0, places.size ? "" : lead.text];
  for (const { level, gap = "", text } of headed) {
    while ((below[passed]?.level ?? 0) > level) passed++;
    const place = below[passed - 1] ?? section;
    places.set(place, (places.get(place) ?? ornament) + gap + text);
    ornament = "";
  }
  return new Map([...places].map(([place, text]) => [place, trimBlankLines(text)]));
}

function toInsert(given: string): string {
  const text = trimBlankLines(given);
  if (!text) throw new ToolError("INVALID_REQUEST", "text is blank. Give the text to add.");
  return text;
}

/**
 * Throws if the section ends in an unclosed code fence or the like, unless the first line of the text `closing`
 * closes it.
 */
function checkClosed(state: EditorState, { to }: Section, closing = ""): void {
  if (to < state.doc.length) return;
  const [from, lead] = restartBefore(state, to);
  const isClosedBy = (text = "") => {
    const last = blocksOf(`${lead}${state.sliceDoc(from)}\n\n${text}\n\ntext`).at(-1);
    return last?.type === "paragraph" && !last.fenced;
  };
  if (isClosedBy() || (isClosedBy(closing.split("\n", 1)[0]) && isClosedBy(closing))) return;
  throw new ToolError(
    "INVALID_REQUEST",
    "The text would go inside a code fence, comment or ::: block that is left open, so nothing was edited. Close it, or retry when the writer has.",
  );
}

export const planInsertAfter: Planner<"insert_after"> = async (state, args, context) => {
  const text = toInsert(args.text);
  const section = await resolveSection(state, args.section, context);
  const places = placesOf(state, section, text);
  // The block may hide the headings that follow, as while the writer types it, so the section's true end is unknown.
  for (const place of places.keys()) checkClosed(state, place);
  for (const place of places.keys()) checkEndsOutside(state, place);
  return { ...planInsertions(state, places), targets: [section.id] };
};

export const planAppend: Planner<"append"> = (state, args) => {
  const [last, text] = [sectionAt(state, state.doc.length), toInsert(args.text)];
  checkClosed(state, last, text);
  return planInsertions(state, new Map([[last, text]]));
};
