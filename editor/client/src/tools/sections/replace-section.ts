import type { EditorState } from "@codemirror/state";
import {
  isDirty,
  locks,
  outlineChange,
  type Section,
  sectionAt,
  sectionById,
  subsections,
} from "../../state/sections";
import { splitMargin, textEnd } from "../../text/blank-lines";
import { merge } from "../../text/merge";
import { sectionHash, UnreadChanges } from "../editing/guards";
import type { PlanContext, Planner } from "../editing/plan";
import { textOf } from "../editing/readings";
import { definitionsToKeep, withDefinitions } from "./definitions";
import { BLANK_LINE, type Piece, pieceOf, piecesOf, spaced } from "./pieces";
import { checkStructure, rearrange } from "./rearrange";
import { looseName, resolveSection } from "./resolve";
import { interleaved, resent } from "./subtree";

type Rewrite = Piece & { was: Section };

/** The present heading above a new body, with the blank lines that are below it now. */
function underHeading(present: Piece, body: string): Piece {
  const heading = present.text.slice(0, present.headLength);
  const margin = splitMargin(present.text.slice(present.headLength))[0] || BLANK_LINE;
  return { ...present, text: body ? heading + margin + body : heading };
}

/** Parts the content into the section's own text and the sections that follow it. */
function ownAndRest(
  present: Piece,
  children: Piece[],
  [lead, ...rest]: [Piece, ...Piece[]],
  keepHeading: boolean,
): [Piece, Piece[]] {
  if (!present.level) return [lead, rest];
  const [first, ...others] = rest;
  const isChild = children.some(({ heading, level }) => heading === first?.heading && level === first.level);
  if (lead.text || !first || isChild) return [underHeading(present, lead.text), rest];
  if (!keepHeading) return [first, others];
  if (looseName(first.heading ?? "") !== looseName(present.heading ?? ""))
    return [underHeading(present, ""), rest];
  return [
    { ...present, text: present.text.slice(0, present.headLength) + first.text.slice(first.headLength) },
    others,
  ];
}

/** The text to write once the changes that the agent has not read are merged in. Null if they can't be. */
function reconciled(state: EditorState, { was, text }: Rewrite, context: PlanContext): string | null {
  if (!isDirty(state, was.id, context.caller)) return text;
  const [base, current] = [context.readings.text(was.id), textOf(state.doc, was)];
  if (base !== undefined) return merge(base, current, text);
  return text === current || context.vouchesFor(was) ? text : null;
}

/** Puts unread changes and needed definitions into the rewrites. Gives what the agent takes each one's text to be. */
function complete(
  state: EditorState,
  rewrites: Rewrite[],
  all: Piece[],
  context: PlanContext,
): Map<string, string | null> {
  const beliefs = new Map<string, string | null>();
  const clashes: string[] = [];
  for (const rewrite of rewrites) {
    const text = reconciled(state, rewrite, context);
    if (text === null) clashes.push(rewrite.was.id);
    beliefs.set(rewrite.was.id, text === rewrite.text ? null : rewrite.text);
    rewrite.text = text ?? "";
  }
  if (clashes.length) {
    const reason = clashes.every((id) => context.readings.text(id) !== undefined)
      ? "Someone changed the same sentence since you read the section."
      : "The section has changes that you have not read.";
    throw new UnreadChanges(reason, clashes);
  }
  const kept = definitionsToKeep(
    state,
    rewrites.map(({ was }) => was),
    all.map(({ text }) => text),
  );
  for (const [index, rewrite] of rewrites.entries())
    rewrite.text = withDefinitions(rewrite.text, kept[index]);
  return beliefs;
}

function lineCount({ doc }: EditorState, { from, to }: Section): number {
  return doc.lineAt(textEnd(doc, from, to)).number - doc.lineAt(from).number + 1;
}

export const planReplaceSection: Planner<"replace_section"> = async (state, args, context) => {
  const section = await resolveSection(state, args.section, context);
  const content = piecesOf(section.level ? splitMargin(args.content)[1] : args.content, !section.level);
  // A long document's first heading has all the rest below it, which is in play only if the content has headings.
  const old = content.pieces.length > 1 ? [section, ...subsections(state, section)] : [section];
  const [present, ...children] = old.map((each) => pieceOf(state, each)) as [Piece, ...Piece[]];
  const [own, rest] = ownAndRest(present, children, content.pieces, args.keep_heading);
  const sent = rest.map((piece) => ({ ...piece, gap: piece.gap || undefined }));
  const matches = resent(sent, children, section.level, context.readings);
  const first: Rewrite = { ...own, was: section };
  const rewrites = [
    first,
    ...[...matches].map(([piece, { was }]) => Object.assign(piece, { was }) as Rewrite),
  ];
  const beliefs = complete(state, rewrites, [first, ...sent], context);

  const pieces = [first, ...interleaved(sent, children, matches)];
  const layout = spaced(state, old, pieces);
  // A document without a last line break gets one only from content that comes to stand at its end.
  const last = pieces.at(-1) as Piece;
  if (last.text && !children.includes(last)) layout.end ||= content.end.slice(0, 1);
  const plan = rearrange(state, { from: section.from, to: (old.at(-1) as Section).to }, layout);
  const lock = locks(state).find(({ sectionId }) => sectionId === section.id);
  return {
    ...plan,
    beliefs,
    targets: [...beliefs.keys()],
    result(transaction) {
      checkStructure(transaction, plan.pins);
      const now = sectionById(transaction.state, section.id) ?? sectionAt(transaction.state, section.from);
      return {
        id: now.id,
        heading: now.heading,
        lines_before: lineCount(state, section),
        lines_after: lineCount(transaction.state, now),
        new_section_ids: outlineChange(transaction).created,
        lock_held_ms: lock ? Date.now() - lock.since : 0,
        merged: [...beliefs.values()].some((belief) => belief !== null),
        section_hash: sectionHash(transaction.state, now),
      };
    },
  };
};
