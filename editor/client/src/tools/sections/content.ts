// Interprets the `content` of `replace_section`, which may have the section's heading, and other sections around it.
import type { EditorState } from "@codemirror/state";
import { textOf } from "../../project/readings";
import { ToolError } from "../../protocol/errors";
import { parentId, type Section, sections } from "../../state/sections";
import { splitLeadingBlankLines } from "../../text/blank-lines";
import { withoutAttributes } from "../../text/dialect/heading-attributes";
import { splitFrontMatter } from "../../text/front-matter";
import { BLANK_LINE, bodyOf, headOf, nameOf, type PlannedSection, splitAtHeadings } from "./planned";
import { listSections, looseName } from "./resolve";

/** What `replace_section` was sent: the section's own text, and the sections on either side of it. */
export interface Content {
  above: PlannedSection[];
  own: PlannedSection;
  below: PlannedSection[];
}

/** Splits the content into sections. `present` is the section that it replaces. */
export function sectionsSent(content: string, present: PlannedSection): ReturnType<typeof splitAtHeadings> {
  if (!present.level) return splitAtHeadings(content, true);
  const text = splitLeadingBlankLines(content)[1];
  // Directly below a link's definition a heading can be indented so far that, on its own, it would be code.
  const indent = /^[ \t]*/.exec(present.text)?.[0] ?? "";
  if (!indent || !text.startsWith(indent)) return splitAtHeadings(text, true);
  const layout = splitAtHeadings(text.slice(indent.length), false);
  const [lead, first] = layout.sections;
  if (lead.text || !first) return splitAtHeadings(text, true);
  Object.assign(first, { text: indent + first.text, headLength: indent.length + first.headLength });
  return layout;
}

/** The present heading above a new body, with the blank lines that are below it now. */
function underHeading(present: PlannedSection, body: string): PlannedSection {
  const margin = splitLeadingBlankLines(present.text.slice(present.headLength))[0] || BLANK_LINE;
  return { ...present, text: headOf(present) + (body && margin + body) };
}

/** The front matter of the text before the first heading, if it has any. */
export function frontMatterOf({ level, text }: PlannedSection): string {
  return level ? "" : splitFrontMatter(text).frontMatter.trimEnd();
}

/** Like a heading, front matter stays unless the new text has its own. */
function withFrontMatter(present: PlannedSection, text: string): string {
  const kept = frontMatterOf(present);
  if (!kept || splitFrontMatter(text).frontMatter) return text;
  const margin = splitLeadingBlankLines(present.text.slice(kept.length))[0] || BLANK_LINE;
  return kept + (text && margin + splitLeadingBlankLines(text)[1]);
}

/** Links lead to a heading's `{#id}`, and a model that rewrites the section often leaves that out. */
export function withHeadingAttributes(planned: PlannedSection, earlier: string | null): PlannedSection {
  const attributes = earlier?.slice(withoutAttributes(earlier).length);
  const { heading, text, headLength } = planned;
  if (!attributes || !heading || withoutAttributes(heading) !== heading || !text.includes(heading))
    return planned;
  return {
    ...planned,
    heading: heading + attributes,
    text: text.replace(heading, () => heading + attributes),
    headLength: headLength + attributes.length,
  };
}

/** Whether the first of the content's headings takes the place of the section's own, or is part of its body. */
function isTitle(
  [first, ...others]: PlannedSection[],
  present: PlannedSection,
  children: PlannedSection[],
  keepHeading: boolean,
): boolean {
  if (!first || children.some((child) => nameOf(child) === nameOf(first))) return false;
  if (first.level === present.level || looseName(first.heading ?? "") === looseName(present.heading ?? ""))
    return true;
  const isOneOfSeveral = first.level > present.level && others.some(({ level }) => level === first.level);
  return !keepHeading && !isOneOfSeveral;
}

export function splitAroundOwnSection(
  sections: [PlannedSection, ...PlannedSection[]],
  [present, ...children]: [PlannedSection, ...PlannedSection[]],
  keepHeading: boolean,
): Content {
  const [lead, ...headed] = sections;
  if (!present.level)
    return { above: [], own: { ...lead, text: withFrontMatter(present, lead.text) }, below: headed };
  let index = sections.findIndex((planned) => nameOf(planned) === nameOf(present));
  if (index < 0 && !lead.text && isTitle(headed, present, children, keepHeading)) index = 1;
  const own = sections[index];
  if (!own) return { above: [], own: underHeading(present, lead.text), below: headed };
  return {
    above: sections.slice(0, index).filter(({ text }) => text),
    own: keepHeading
      ? { ...present, gap: own.gap, text: headOf(present) + own.text.slice(own.headLength) }
      : own,
    below: sections.slice(index + 1),
  };
}

/**
 * Content may repeat the end of the previous section above its heading. That is dropped, and other text there is
 * refused.
 */
export function withoutContext(
  state: EditorState,
  section: Section,
  above: PlannedSection[],
): PlannedSection[] {
  const [lead, ...headed] = above;
  const before = lead?.level === 0 && textOf(state.doc, { from: 0, to: section.from });
  if (!lead || !before) return above;
  if (`\n${before}`.endsWith(`\n${lead.text}`)) return headed;
  throw new ToolError(
    "INVALID_REQUEST",
    "content has text above the section's heading, where it would join the section before, so nothing was edited. " +
      "Start content with the heading, and edit the section before on its own.",
  );
}

/** Refuses new sections that repeat the section's parent, a sibling, or a child that stays as well. */
export function checkNoDuplicates(
  state: EditorState,
  section: Section,
  added: PlannedSection[],
  unsent: PlannedSection[],
): void {
  const parent = parentId(state, section.id);
  const outside = new Set(added.filter(({ level }) => level <= (section.level || level)).map(nameOf));
  outside.delete(nameOf(section));
  const isRelative = ({ id }: Section) => id === parent || parentId(state, id) === parent;
  const relatives = outside.size
    ? sections(state).filter((each) => outside.has(nameOf(each)) && isRelative(each))
    : [];
  const copies = new Set(added.filter(bodyOf).map((planned) => `${planned.heading}\n${bodyOf(planned)}`));
  const children = unsent.flatMap((planned) =>
    planned.was &&
    parentId(state, planned.was.id) === section.id &&
    copies.has(`${planned.heading}\n${bodyOf(planned)}`)
      ? planned.was
      : [],
  );
  if (!relatives.length && !children.length) return;
  throw new ToolError(
    "INVALID_REQUEST",
    "content repeats the sections in `doubled`, which would then be there twice, so nothing was edited. Leave them out: " +
      "rewrite them with replace_section, or change their place or level with move_section. apply_edits does several at once.",
    { doubled: listSections(state, [...relatives, ...children]) },
  );
}
