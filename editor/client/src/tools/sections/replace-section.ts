import type { EditorState } from "@codemirror/state";
import { locks, outlineChange, type Section, sectionAt, sectionById } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { prefixOf } from "../../text/shorten";
import { sectionHash, UnreadChanges } from "../editing/hashes";
import type { PlanContext, Planner } from "../editing/plan";
import { mergeUnseenChanges } from "../editing/unseen";
import { blocksInHouseStyle } from "../quotes/house-style";
import {
  checkNoDuplicates,
  sectionsSent,
  splitAroundOwnSection,
  withHeadingAttributes,
  withoutContext,
} from "./content";
import { definitionsToKeep, withDefinitions } from "./definitions";
import { asPlanned, BLANK_LINE, type PlannedSection, withGaps } from "./planned";
import { withSubsections } from "./ranges";
import { checkStructure, inPlaceOf } from "./rearrange";
import { resolveSection } from "./resolve";
import { interleaved, matchResentSubsections, removedSubsections } from "./subtree";
import { checkWrappersKept } from "./wrappers";

type Rewrite = PlannedSection & { was: Section };

/**
 * Pairs the sections that were sent below `own` with its existing subsections. One that someone has deleted since the
 * agent read it is not brought back.
 */
function pairWithSubsections(
  own: Rewrite,
  below: PlannedSection[],
  children: PlannedSection[],
  { readings, proofFor }: PlanContext,
) {
  const section = own.was;
  const missing = below.length ? removedSubsections(section, children, readings) : [];
  // Once the agent has read that one is gone it may mean to bring it back, which a hash shows.
  const gone = missing.filter(({ isKnown }) => !isKnown || !proofFor(section));
  const goneTexts = Map.groupBy(gone, ({ text, isKnown }) => (isKnown ? null : text));
  const sent = below.filter(({ text }) => !goneTexts.get(text)?.pop());
  const matches = matchResentSubsections(sent, children, section, own.level - section.level, readings);
  const added = sent.filter((planned) => !matches.has(planned));
  const headings = new Set<unknown>(
    added.filter(({ level }) => level > own.level).map(({ heading }) => heading),
  );
  const clash = [...goneTexts.values()].flat().find(({ heading }) => headings.has(heading));
  const problem = `Someone deleted or moved the subsection "${prefixOf(clash?.heading ?? "", 100)}" since you read it. Leave it out, unless it is to come back.`;
  const parents = clash ? [section.id, ...gone.map(({ parent }) => parent)] : [];
  return { sent, matches, added, problems: new Map(parents.map((id) => [id, problem])) };
}

/**
 * Merges changes that the agent hasn't read into the rewrites, and adds back definitions that are still needed.
 * Returns the plan's `assumedTexts`.
 */
function mergeIntoRewrites(
  state: EditorState,
  rewrites: Rewrite[],
  all: PlannedSection[],
  /**
   * The reasons for refusing that were found so far, by section ID. One error reports them all, so that one retry is
   * enough.
   */
  problems: Map<string, string>,
  context: PlanContext,
): Map<string, string | null> {
  const assumedTexts = new Map<string, string | null>();
  for (const rewrite of rewrites) {
    const outcome = mergeUnseenChanges(state, rewrite.was, rewrite.text, context);
    if (outcome.problem !== undefined) {
      if (!problems.has(rewrite.was.id)) problems.set(rewrite.was.id, outcome.problem);
      continue;
    }
    assumedTexts.set(rewrite.was.id, outcome.text === rewrite.text ? null : rewrite.text);
    rewrite.text = outcome.text;
  }
  const [problem] = problems.values();
  if (problem) throw new UnreadChanges(problem, [...problems.keys()], rewrites[0]?.was.id);
  const kept = definitionsToKeep(
    state,
    rewrites.map(({ was }) => was),
    [...all.map(({ text }) => text), ...context.upcoming],
  );
  for (const [index, rewrite] of rewrites.entries())
    rewrite.text = withDefinitions(rewrite.text, kept[index]);
  return assumedTexts;
}

function lineCount({ doc }: EditorState, { from, to }: Section): number {
  return doc.lineAt(textEnd(doc, from, to)).number - doc.lineAt(from).number + 1;
}

export const planReplaceSection: Planner<"replace_section"> = async (state, args, context) => {
  const section = await resolveSection(state, args.section, context);
  const present = asPlanned(state, section);
  let content = sectionsSent(args.content, present);
  // Subsections matter only if the content has headings. Skipping them saves time, as a title may have the whole book
  // below it.
  const old = content.sections.length > 1 ? withSubsections(state, section) : [section];
  const children = old.slice(1).map((each) => asPlanned(state, each));
  const asRead = [present, ...children].map(
    ({ was, text }) => (was && context.readings.text(was.id)) ?? text,
  );
  // Without a heading, the content is to be compared with the body alone.
  const known = content.sections.length > 1 ? asRead.join(BLANK_LINE) : asRead[0]?.slice(present.headLength);
  const styled = blocksInHouseStyle(state, section, known ?? "", args.content);
  if (styled !== args.content) content = sectionsSent(styled, present);
  for (const planned of content.sections) planned.gap ||= undefined;
  const parts = splitAroundOwnSection(content.sections, [present, ...children], args.keep_heading);
  const above = withoutContext(state, section, parts.above);
  const first: Rewrite = { ...parts.own, was: section };
  const { sent, matches, added, problems } = pairWithSubsections(first, parts.below, children, context);
  const replaced = new Set(matches.values());
  checkNoDuplicates(
    state,
    section,
    [...above, ...added],
    children.filter((child) => !replaced.has(child)),
  );
  const rewrites = [
    first,
    ...[...matches].map(([planned, { was }]) => Object.assign(planned, { was }) as Rewrite),
  ];
  for (const rewrite of rewrites) Object.assign(rewrite, withHeadingAttributes(rewrite, rewrite.was.heading));
  const assumedTexts = mergeIntoRewrites(state, rewrites, [...above, first, ...sent], problems, context);

  const sections = [...above, first, ...interleaved(sent, children, matches)];
  const layout = withGaps(state, old, sections);
  // A document without a last line break gets one only from content that comes to stand at its end.
  const last = sections.at(-1) as PlannedSection;
  if (last.text && !children.includes(last)) layout.end ||= content.end.slice(0, 1);
  const plan = inPlaceOf(state, old, layout);
  const lock = locks(state).find(({ sectionId }) => sectionId === section.id);
  return {
    ...plan,
    assumedTexts,
    targets: [...assumedTexts.keys()],
    result(transaction) {
      checkStructure(transaction, plan.pins);
      checkWrappersKept(transaction);
      const now = sectionById(transaction.state, section.id) ?? sectionAt(transaction.state, section.from);
      return {
        id: now.id,
        heading: now.heading,
        lines_before: lineCount(state, section),
        lines_after: lineCount(transaction.state, now),
        new_section_ids: outlineChange(transaction).created,
        lock_held_ms: lock ? Date.now() - lock.since : 0,
        merged:
          sent.length < parts.below.length || [...assumedTexts.values()].some((assumed) => assumed !== null),
        section_hash: sectionHash(transaction.state, now),
        ...(assumedTexts.get(section.id) && {
          current_content: transaction.state.sliceDoc(now.from, now.to),
        }),
      };
    },
  };
};
