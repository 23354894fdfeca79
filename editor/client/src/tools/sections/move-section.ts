import { ToolError } from "../../protocol/errors";
import type { Section } from "../../state/sections";
import type { Planner } from "../editing/plan";
import { asPlanned, headOf, type PlannedSection, withGaps } from "./planned";
import { endOf, sectionsUpTo, withSubsections } from "./ranges";
import { checkStructure, inPlaceOf } from "./rearrange";
import { resolveSection } from "./resolve";
import { checkMovable } from "./wrappers";

const invalid = (message: string) => new ToolError("INVALID_REQUEST", message);

/** Changes a section's heading level. An underlined heading stays underlined at levels 1 and 2. */
function atLevel(planned: PlannedSection, level: number): PlannedSection {
  if (level === planned.level) return planned;
  if (level > 6)
    throw invalid(`That level would put "${planned.heading}" below level 6. Give a lower level.`);
  const source = headOf(planned);
  const marks = "#".repeat(level);
  let head = source.replace(/#+/, marks);
  if (source.includes("\n")) {
    const underline = (old: string) => (level === 1 ? "=" : "-").repeat(Math.max(old.trim().length, 2));
    head = level > 2 ? `${marks} ${planned.heading}` : source.replace(/[=-]+[ \t]*$/, underline);
  }
  return { ...planned, level, headLength: head.length, text: head + planned.text.slice(planned.headLength) };
}

export const planMoveSection: Planner<"move_section"> = async (state, args, context) => {
  const section = await resolveSection(state, args.section, context);
  const anchor = await resolveSection(state, args.after ?? args.before ?? "", context);
  const moved = withSubsections(state, section);
  const isMoved = ({ from }: Section) => from >= section.from && from < endOf(moved);
  if (!section.level)
    throw invalid("section has no heading, so it can only come first. Give it one before moving it.");
  if (isMoved(anchor))
    throw invalid("after or before names the section itself or one of its subsections. Name another.");
  if (!anchor.level && args.before)
    throw invalid("before names the text without a heading, which must come first. Use after.");

  const target = args.before ? anchor.from : endOf(withSubsections(state, anchor));
  const stays = target === section.from || target === endOf(moved);
  if (!stays) checkMovable(state, { from: section.from, to: endOf(moved) }, target);
  const shift = (args.level ?? section.level) - section.level;
  const old = sectionsUpTo(state, Math.min(target, section.from), Math.max(target, endOf(moved)));
  const others = (isBefore: boolean) =>
    old
      .filter((each) => !isMoved(each) && each.from < target === isBefore)
      .map((each) => asPlanned(state, each));
  const sections = moved.map((each) => ({
    ...atLevel(asPlanned(state, each), each.level + shift),
    moves: !stays,
  }));
  const plan = inPlaceOf(state, old, withGaps(state, old, [...others(true), ...sections, ...others(false)]));
  const ids = moved.map(({ id }) => id);
  return {
    ...plan,
    targets: ids,
    result(transaction) {
      checkStructure(transaction, plan.pins);
      return { moved_section_ids: ids };
    },
  };
};
