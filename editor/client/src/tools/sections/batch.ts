import { hashText } from "../../text/hash";
import { checkDraft } from "../checks";
import { newTextOf } from "../checks/sent-text";
import type { Args, Handlers } from "../context";
import type { Draft } from "../editing/draft";
import type { Planner } from "../editing/plan";
import { runEdit } from "../editing/run";
import { withErrorDetails } from "../error-details";
import { planReplaceText } from "../quotes/replace-text";
import { planDeleteSection } from "./delete-section";
import { planAppend, planInsertAfter } from "./insert";
import { planMoveSection } from "./move-section";
import { planReplaceSection } from "./replace-section";

export type Step = Args<"apply_edits">["edits"][number];

const PLANNERS: { [Name in Step["op"]]: Planner<Name> } = {
  replace_text: planReplaceText,
  replace_section: planReplaceSection,
  insert_after: planInsertAfter,
  append: planAppend,
  move_section: planMoveSection,
  delete_section: planDeleteSection,
};

export async function addStep<Name extends Step["op"]>(
  draft: Draft,
  step: Args<Name> & { op: Name },
  index: number,
  upcoming: string[],
) {
  const result: object = await withErrorDetails({ index }, () =>
    draft.add(PLANNERS[step.op], step, upcoming),
  );
  return { op: step.op, ...result };
}

export const batchHandlers: Handlers<"apply_edits"> = {
  apply_edits({ edits, expected_hash, note, dry_run }, context) {
    return runEdit(context, { note, dry_run }, async (draft) => {
      draft.expect(expected_hash);
      const results = [];
      for (const [index, step] of edits.entries())
        results.push(await addStep(draft, step, index, edits.slice(index + 1).map(newTextOf)));
      return {
        results,
        applied: !dry_run,
        ...(await checkDraft(draft, edits)),
        content_hash: hashText((dry_run ? draft.start : draft.state).doc),
      };
    });
  },
};
