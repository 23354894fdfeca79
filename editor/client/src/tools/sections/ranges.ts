import type { EditorState } from "@codemirror/state";
import { type Section, sectionsBetween, subsections } from "../../state/sections";

export function withSubsections(state: EditorState, section: Section): Section[] {
  return [section, ...subsections(state, section)];
}

export const endOf = (sections: Section[]): number => (sections.at(-1) as Section).to;

/** The sections in a range, and the one before it, whose trailing blank lines may change when the range does. */
export function sectionsUpTo(state: EditorState, from: number, to: number): Section[] {
  return sectionsBetween(state, from - 1, Math.max(from, to - 1));
}
