import { ToolError } from "../../protocol/errors";
import type { Section } from "../../state/sections";
import { UnreadChanges } from "../editing/hashes";
import type { Planner } from "../editing/plan";
import { deletionProblem } from "../editing/unseen";
import { frontMatterOf } from "./content";
import { definitionsToKeep, withDefinitions } from "./definitions";
import { asPlanned, EMPTY_SECTION, type PlannedSection, withGaps } from "./planned";
import { endOf, sectionsUpTo, withSubsections } from "./ranges";
import { checkStructure, inPlaceOf } from "./rearrange";
import { listSections, resolveSection } from "./resolve";
import { checkWrappersKept } from "./wrappers";

/** Deleting the text before the first heading keeps the front matter, unless there is nothing else to delete. */
function frontMatterLeftBy(deleted: PlannedSection): PlannedSection {
  const text = frontMatterOf(deleted);
  return text === deleted.text.trimEnd() ? EMPTY_SECTION : { ...EMPTY_SECTION, text };
}

export const planDeleteSection: Planner<"delete_section"> = async (state, args, context) => {
  const section = await resolveSection(state, args.section, context);
  const deleted = withSubsections(state, section);
  if (deleted.length > 1 && !args.include_subsections) {
    throw new ToolError(
      "INVALID_REQUEST",
      "The section has subsections. Set include_subsections to delete them too, or move them first.",
      {
        subsections: listSections(state, deleted.slice(1)),
      },
    );
  }
  const problems = deleted.map((each) => deletionProblem(state, each, each === section, context));
  const problem = problems.find(Boolean);
  if (problem)
    throw new UnreadChanges(
      problem,
      deleted.flatMap(({ id }, index) => (problems[index] ? id : [])),
      section.id,
    );

  const old = sectionsUpTo(state, section.from, endOf(deleted));
  const before =
    old.length > deleted.length
      ? asPlanned(state, old[0] as Section)
      : frontMatterLeftBy(asPlanned(state, section));
  const text = withDefinitions(before.text, definitionsToKeep(state, deleted, context.upcoming).flat());
  const plan = inPlaceOf(state, old, withGaps(state, old, [{ ...before, text }]));
  const ids = deleted.map(({ id }) => id);
  return {
    ...plan,
    targets: ids,
    result(transaction) {
      checkStructure(transaction, plan.pins, ids);
      checkWrappersKept(transaction);
      return { deleted_section_ids: ids };
    },
  };
};
