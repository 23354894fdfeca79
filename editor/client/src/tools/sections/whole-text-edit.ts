import type { EditorState, TransactionSpec } from "@codemirror/state";
import { sections } from "../../state/sections";
import { specOf } from "../editing/spec";
import { matchSections } from "./match-sections";
import { asPlanned, type Layout, splitAtHeadings } from "./planned";
import { rearrange, withChangesComputed } from "./rearrange";

/** Plans replacing the whole document with `layout`. */
export function planRewrite(state: EditorState, layout: Layout) {
  const present = sections(state).flatMap((section) => (section.level ? asPlanned(state, section) : []));
  matchSections(present, layout.sections.slice(1));
  return rearrange(state, { from: 0, to: state.doc.length }, layout);
}

/** Makes `text` the document, keeping the IDs of the sections that survive, and the selection. */
export function wholeTextEdit(state: EditorState, text: string): TransactionSpec {
  return specOf(state, withChangesComputed(planRewrite(state, splitAtHeadings(text, true))));
}
