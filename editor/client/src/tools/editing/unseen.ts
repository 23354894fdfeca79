// An agent may overwrite or delete what someone else wrote only if it has seen that text. This file enforces that.
import type { EditorState } from "@codemirror/state";
import { textOf } from "../../project/readings";
import { isDirty, type Section } from "../../state/sections";
import { merge } from "../../text/merge";
import { preservesEdits, trackEdits } from "../../text/tracked-edits";
import type { PlanContext } from "./plan";

const UNREAD = "The section has text that you have not read.";
const CONFLICT = "Someone changed the same sentence since you read the section.";
const UNSURE =
  "Someone changed the section between two of your readings, and this would undo that. If it is meant to, expected_hash must show it.";

type Knowledge = Pick<PlanContext, "caller" | "isSelf" | "readings" | "proofFor">;
type Reconciled = { text: string; problem?: undefined } | { problem: string };

/**
 * What others wrote between two reads by this agent. Another of its chats may still be working from the earlier read.
 */
function editsByOthers({ id }: Section, { readings, caller, isSelf }: Knowledge) {
  const news = readings.of(id)?.version().news ?? [];
  return news.filter(({ session }) => !session || !isSelf({ id: caller.id, session }));
}

/** Whether the agent has read only part of the section, or has never read it and someone has changed it. */
function lacksText(state: EditorState, section: Section, { readings, caller, proofFor }: Knowledge): boolean {
  const needsText = readings.of(section.id)
    ? readings.hasOnlyPart(section.id)
    : isDirty(state, section.id, caller);
  return needsText && proofFor(section) !== "seen";
}

/** The text to write in place of a section, once the changes that the agent has not read are merged in. */
export function mergeUnseenChanges(
  state: EditorState,
  section: Section,
  text: string,
  context: Knowledge,
): Reconciled {
  const [base, current] = [context.readings.text(section.id), textOf(state.doc, section)];
  if (text === current) return { text };
  if (lacksText(state, section, context)) return { problem: UNREAD };
  if (base === undefined) return { text };
  if (!context.proofFor(section) && !preservesEdits(editsByOthers(section, context), base, text))
    return { problem: UNSURE };
  const merged = merge(base, current, text);
  if (merged === null) return { problem: CONFLICT };
  // An agent that has had a look at those changes may be rewording them, and a merge would then keep both wordings.
  const hasLooked = context.readings.of(section.id)?.sawMerge || context.proofFor(section) === "seen";
  const mayReword =
    hasLooked && merged !== text && !preservesEdits(trackEdits([], current, base, {}), base, text);
  return mayReword ? { problem: CONFLICT } : { text: merged };
}

/**
 * Why a section may not be deleted, or null. `isNamed` is false for a subsection that is deleted along with its
 * parent.
 */
export function deletionProblem(
  state: EditorState,
  section: Section,
  isNamed: boolean,
  context: Knowledge,
): string | null {
  const base = context.readings.text(section.id);
  if (lacksText(state, section, context)) return UNREAD;
  if (base === undefined) return null;
  if (base !== textOf(state.doc, section)) return UNREAD;
  const isLate = !isNamed && context.readings.of(section.id)?.isLate;
  const hasUnprovenText = isLate || editsByOthers(section, context).some(({ from, to }) => from < to);
  return hasUnprovenText && !context.proofFor(section) ? UNSURE : null;
}
