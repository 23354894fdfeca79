// A heading inside `<details>` or `<div>` starts a section, so a section may hold only one of a wrapper's two marks.
import type { EditorState, Text, Transaction } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { outlineChange, type Section, sectionById } from "../../state/sections";
import { pairsOf, unpaired, unpairedMarksIn, type WrapperMark } from "../../text/dialect/wrappers";
import { frontMatterEnd } from "../../text/front-matter";
import type { Span } from "../../text/literal";
import { changedRanges } from "../../text/position-map";

function unpairedMarks({ doc }: EditorState, { from, to }: Span): WrapperMark[] {
  return unpairedMarksIn(doc.sliceString(from || Math.min(frontMatterEnd(doc), to), to));
}

function sourceOf({ name, opens }: WrapperMark): string {
  return name === ":::" ? `${opens ? "an opening" : "a closing"} :::` : `<${opens ? "" : "/"}${name}>`;
}

const listOf = (marks: WrapperMark[]) => marks.map(sourceOf).join(", ") || "none";

function refusal(problem: string, remedy: string): ToolError {
  return new ToolError("INVALID_REQUEST", `${problem}, so nothing was edited. ${remedy}`);
}

/** The marks in a stretch of the document whose partners are outside it. */
function marksPairedOutside(state: EditorState, { from, to }: Span): WrapperMark[] {
  const inside = unpairedMarks(state, { from, to });
  if (!inside.length) return [];
  const all = [
    ...unpairedMarks(state, { from: 0, to: from }),
    ...inside,
    ...unpairedMarks(state, { from: to, to: state.doc.length }),
  ];
  return pairsOf(all)
    .flat()
    .filter((mark) => inside.includes(mark));
}

/**
 * A quick filter: whether the changed lines hold a mark, or syntax that can hide one. Finding marks means parsing
 * whole sections.
 */
function mayAffectMarks({ changes, startState, newDoc }: Transaction): boolean {
  const mayIn = (doc: Text, from: number, to: number) =>
    /[<>]|:::|```|~~~|%%|\$\$/.test(doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to));
  return changedRanges(changes).some(
    ({ fromA, toA, fromB, toB }) => mayIn(startState.doc, fromA, toA) || mayIn(newDoc, fromB, toB),
  );
}

/** Refuses an edit that adds, drops or reorders marks whose partners are elsewhere, unless it mends the document. */
export function checkWrappersKept(transaction: Transaction): void {
  if (!mayAffectMarks(transaction)) return;
  const { startState: start, state } = transaction;
  const { affected, deleted } = outlineChange(transaction);
  const ids = new Set([...affected, ...deleted.map(({ id }) => id)]);
  const [before, after] = [start, state].map((each) => {
    const touched = [...ids].flatMap((id) => sectionById(each, id) ?? []).sort((a, b) => a.from - b.from);
    return touched.flatMap((section) => unpairedMarks(each, section));
  }) as [WrapperMark[], WrapperMark[]];
  const [had, has] = [before, after].map((marks) => listOf(unpaired(marks)));
  if (had === has) return;
  const inAll = (each: EditorState) => unpairedMarks(each, { from: 0, to: each.doc.length }).length;
  if (inAll(state) < inAll(start)) return;
  throw refusal(
    `This edit would tear a wrapper apart. Marks without a partner in the text that it replaces: ${had}. In the new text: ${has}`,
    "Keep those marks and close each new one, or change the wrapper itself with replace_text.",
  );
}

/** A move swaps two stretches: the sections that move, and those that they pass. */
export function checkMovable(state: EditorState, moved: Span, target: number): void {
  const passed = target < moved.from ? { from: target, to: moved.from } : { from: moved.to, to: target };
  const [mark] = [moved, passed].flatMap((span) => marksPairedOutside(state, span));
  if (!mark) return;
  throw refusal(
    `This move would part ${sourceOf(mark)} from its other half, or take the section into or out of that wrapper`,
    "Move a section that holds the whole wrapper, or cut and insert the text with replace_text.",
  );
}

/** Text for the end of a section would land in a wrapper that the section opens for the next heading. */
export function checkEndsOutside(state: EditorState, section: Section): void {
  const mark = marksPairedOutside(state, section).find(({ opens }) => opens);
  if (!mark) return;
  throw refusal(
    `The section ends inside ${sourceOf(mark)}, which a later section closes, and the text might not belong there`,
    "Put it in its place with replace_text.",
  );
}
