import type { EditorState } from "@codemirror/state";
import { outlineOf } from "./field";
import type { Section } from "./outline";

export { plainHeading } from "../../text/blocks";
export { dirtyCount, isDirty, markSeen } from "./dirty";
export { blockStartBefore, outlineChange, pinSections, pinsFor, restartBefore } from "./field";
export { type Lock, locks, locksChanged, setLocks, unexpiredLocks } from "./locks";
export { parentsOf } from "./outline";
export type { Section };

/** Built anew after each change: on a keystroke, prefer `sectionAt` and `outlineChange`. */
export function sections(state: EditorState): readonly Section[] {
  return outlineOf(state).all;
}

export function sectionCount(state: EditorState): number {
  return outlineOf(state).count;
}

/** Blank lines at the top of a document count as part of its first section. */
export function sectionAt(state: EditorState, position: number): Section {
  return outlineOf(state).at(position);
}

/** A position as agents are told it. */
export function placeOf(state: EditorState, position: number): { section_id: string; line: number } {
  return { section_id: sectionAt(state, position).id, line: state.doc.lineAt(position).number };
}

/** The sections that hold a position from `from` to `to`, both included. */
export function sectionsBetween(state: EditorState, from: number, to: number): Section[] {
  return outlineOf(state).between(from, to);
}

export function sectionById(state: EditorState, id: string): Section | undefined {
  return outlineOf(state).byId(id);
}

export function parentId(state: EditorState, id: string): string | undefined {
  return outlineOf(state).parentId(id);
}

/** Children, their children and so on, in order. */
export function subsections(state: EditorState, section: Section): Section[] {
  return outlineOf(state).below(section);
}
