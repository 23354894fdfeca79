import type { EditorState } from "@codemirror/state";
import { textOf } from "../../project/readings";
import { type Section, sectionAt } from "../../state/sections";
import { splitTrailingBlankLines, textEnd } from "../../text/blank-lines";
import { headingsOf } from "../../text/blocks";
import { splitFrontMatter } from "../../text/front-matter";

/** A section as it should be after an edit. */
export interface PlannedSection extends Pick<Section, "heading" | "level"> {
  /** Its heading and body, without the blank lines after them. */
  text: string;
  /** The length of its heading's source. */
  headLength: number;
  /** The line breaks between it and the section before. If undefined, it keeps those that it has now. */
  gap?: string;
  /** The existing section that it is a new version of, and whose ID it keeps. */
  was?: Section;
  /** Forces this to be the section that is shown as moved, where moving its neighbours would give the same text. */
  moves?: boolean;
}

export interface Layout {
  sections: PlannedSection[];
  /** The line breaks after the last section. */
  end: string;
}

export const BLANK_LINE = "\n\n";
export const EMPTY_SECTION: PlannedSection = { heading: null, level: 0, text: "", headLength: 0 };

export const nameOf = ({ level, heading }: Pick<Section, "level" | "heading">) => `${level} ${heading}`;
export const headOf = ({ text, headLength }: PlannedSection) => text.slice(0, headLength);
export const bodyOf = ({ text, headLength }: PlannedSection) => text.slice(headLength).trim();

/** Cuts text at its headings. The first section has none, and may be empty. */
export function splitAtHeadings(
  text: string,
  atTop: boolean,
): Layout & { sections: [PlannedSection, ...PlannedSection[]] } {
  const start = atTop ? splitFrontMatter(text).frontMatter.length : 0;
  const rest = text.slice(start);
  const headings = headingsOf(rest);
  let [lead, gap] = splitTrailingBlankLines(text.slice(0, start + (headings[0]?.from ?? rest.length)));
  const sections = headings.map(({ heading, level, from, to }, index): PlannedSection => {
    const [own, after] = splitTrailingBlankLines(rest.slice(from, headings[index + 1]?.from));
    const planned = { heading, level, text: own, headLength: to - from, gap };
    gap = after;
    return planned;
  });
  return { sections: [{ ...EMPTY_SECTION, text: lead }, ...sections], end: gap };
}

export function asPlanned({ doc }: EditorState, section: Section): PlannedSection {
  const { heading, level, from, bodyFrom } = section;
  const headLength = textOf(doc, { from, to: bodyFrom }).length;
  return { heading, level, text: textOf(doc, section), headLength, was: section };
}

/** The line breaks between the text before `position` and it. */
function gapBefore(state: EditorState, position: number): string {
  const from = position ? sectionAt(state, position - 1).from : 0;
  return state.sliceDoc(textEnd(state.doc, Math.min(from, position), position), position);
}

/** The source of the heading that starts at `position`, or null at the end of the document. */
export function headingSourceAt(state: EditorState, position: number): string | null {
  if (position === state.doc.length) return null;
  return textOf(state.doc, { from: position, to: sectionAt(state, position).bodyFrom });
}

/** `gap`, with a blank line if `text` would otherwise run on into the heading that follows. */
export function separatingGap(text: string, gap: string, heading: string): string {
  if (!gap.includes("\n")) return BLANK_LINE;
  if (gap !== "\n") return gap;
  const last = splitAtHeadings(text + gap + heading, true).sections.at(-1);
  return last?.level && last.text === heading ? gap : BLANK_LINE;
}

/**
 * Fills in the line breaks between the `wanted` sections, which replace `old`. An existing heading keeps those above
 * it.
 */
export function withGaps(state: EditorState, old: Section[], wanted: PlannedSection[]): Layout {
  const [start, to] = [old[0]?.from, old.at(-1)?.to ?? 0];
  const kept = wanted.filter(({ text }) => text);
  const sections = kept.map((planned, index): PlannedSection => {
    const before = kept[index - 1];
    if (!before) return { ...planned, gap: "" };
    // The section that was first has no gap of its own, so it takes that of the one that is first now.
    const { from } = (planned.was?.from === start ? kept[0]?.was : planned.was) ?? {};
    const gap = planned.gap ?? (from ? gapBefore(state, from) : BLANK_LINE);
    return { ...planned, gap: separatingGap(before.text, gap, headOf(planned)) };
  });
  const [last, next] = [sections.at(-1), headingSourceAt(state, to)];
  if (!last) return { sections, end: "" };
  const end = gapBefore(state, to);
  return { sections, end: next === null ? end : separatingGap(last.text, end, next) };
}
