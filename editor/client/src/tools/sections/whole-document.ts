import type { EditorState, Text, Transaction } from "@codemirror/state";
import { inSlices, pause } from "../../base/slices";
import { WHOLE_DOCUMENT } from "../../project/readings";
import { ToolError } from "../../protocol/errors";
import { outlineChange, type Section, sectionById, sections } from "../../state/sections";
import { merge } from "../../text/merge";
import { checkDraft } from "../checks";
import type { Args, Handlers, ToolContext } from "../context";
import { tryCommit } from "../editing/committing";
import { Draft } from "../editing/draft";
import { sectionHash, UnreadChanges } from "../editing/hashes";
import { markRead } from "../editing/mark-read";
import type { Planner } from "../editing/plan";
import { withPresentText } from "../editing/present-text";
import { runEdit } from "../editing/run";
import { deletionProblem } from "../editing/unseen";
import { readUpTo } from "../size/mark-page-read";
import { splitAtHeadings } from "./planned";
import { withChangesComputed } from "./rearrange";
import { planRewrite } from "./whole-text-edit";

function summary(transaction: Transaction): string {
  const { affected, created, deleted } = outlineChange(transaction);
  let [removed, added] = [0, 0];
  transaction.changes.iterChangedRanges((fromA, toA, fromB, toB) => {
    removed += toA - fromA;
    added += toB - fromB;
  });
  const sectionCounts = `${affected.length - created.length} changed, ${created.length} added, ${deleted.length} deleted`;
  return `Sections: ${sectionCounts}. Characters: ${added} added, ${removed} removed.`;
}

/** `content`, with what was typed since the writer was asked about `shown`. */
function withLaterChanges(content: string, shown: Text, doc: Text): string {
  const text = merge(shown.toString(), doc.toString(), content);
  if (text !== null) return text;
  throw new ToolError(
    "CONTENT_CHANGED",
    "The same text changed while the writer was being asked, and nothing was edited. See where with get_dirty_regions.",
  );
}

/**
 * Plans the rewrite ahead of time. Each step reads the whole document, so it pauses between them to let the writer
 * type.
 */
async function wholeDocumentPlanner(shown: EditorState, content: string): Promise<Planner<"write_document">> {
  await pause();
  const layout = splitAtHeadings(content, true);
  await pause();
  const plan = planRewrite(shown, layout);
  const asShown = { ...plan, changes: await inSlices(plan.changes) };
  await pause();
  return (state) => ({
    ...(state.doc === shown.doc
      ? asShown
      : withChangesComputed(
          planRewrite(state, splitAtHeadings(withLaterChanges(content, shown.doc, state.doc), true)),
        )),
    result: (transaction) => ({
      accepted: true,
      lines_before: state.doc.lines,
      lines_after: transaction.newDoc.lines,
      diff_summary: summary(transaction),
    }),
  });
}

async function keepSnapshot({ session, caller }: ToolContext, label: string): Promise<void> {
  try {
    await session.snapshot({ label, source: "automatic", author: caller.name });
  } catch {
    throw new ToolError(
      "STORAGE_FAILED",
      "The browser could not store a snapshot first, so nothing was edited. Ask the writer to look at the tab.",
    );
  }
}

/** The sections that the draft changes or removes. */
function overwritten({ start, state }: Draft): Section[] {
  return sections(start).filter((section) => {
    const now = sectionById(state, section.id);
    return !now || sectionHash(state, now) !== sectionHash(start, section);
  });
}

/** An agent that writes back what it read, not knowing that there was more, would drop the rest. */
function checkReadWhole(trial: Draft, context: ToolContext): void {
  const { readings } = context;
  const isPartial = (id: string) => readings.hasOnlyPart(readings.of(id) ? id : WHOLE_DOCUMENT);
  const unread = overwritten(trial).find((each) => isPartial(each.id) && trial.proofFor(each) !== "seen");
  if (!unread) return;
  const { doc } = trial.start;
  const next_line = doc.lineAt(readUpTo(context, doc, unread)).number;
  throw new ToolError(
    "CONTENT_CHANGED",
    "You have read only a part of this document, and this would replace the rest too. Nothing was edited. Edit " +
      `by sections, or read on with read_document from start_line ${next_line}, without max_lines, then retry.`,
    { next_line },
  );
}

/** A warning for the dialog. In a long diff, the writer could overlook that their own latest words would be lost. */
function unreadWarning(trial: Draft, context: ToolContext): string | null {
  const known = { ...context, proofFor: trial.proofFor };
  const { length } = overwritten(trial).filter((each) => deletionProblem(trial.start, each, false, known));
  if (!length) return null;
  return `This overwrites ${length === 1 ? "a section" : `${length} sections`} with changes that ${context.caller.name} may not have read.`;
}

async function replaceDocument(
  args: Args<"write_document">,
  context: ToolContext,
  wording: { title: string; label: string },
  check?: (trial: Draft) => Promise<{ warnings?: string[] }>,
) {
  // A trial, so that the writer is not asked about an edit that would be refused.
  const trial = new Draft(context, args.note);
  const planner = await wholeDocumentPlanner(trial.start, args.content);
  const result = await trial.add(planner, args).catch((error: unknown) => {
    throw error instanceof UnreadChanges ? withPresentText(error, trial.start, context) : error;
  });
  const warnings = await check?.(trial);
  context.checkAlive();
  // An empty document has nothing to lose.
  if (trial.start.doc.toString().trim()) {
    await keepSnapshot(context, wording.label);
    await context.confirm({
      title: wording.title,
      detail: [unreadWarning(trial, context), args.note].filter(Boolean).join(" ") || null,
      change: { before: trial.start.doc, after: trial.state.doc, changes: trial.changes },
    });
  }
  if (await tryCommit([trial])) return { ...result, ...warnings };
  // The trial checked the hash, and what has been typed since is merged in.
  const accepted = { ...args, expected_hash: null };
  return { ...(await runEdit(context, args, (draft) => draft.add(planner, accepted))), ...warnings };
}

export const wholeDocumentHandlers: Handlers<"write_document" | "restore_snapshot"> = {
  async write_document(args, context) {
    const { name } = context.caller;
    const result = await replaceDocument(
      args,
      context,
      {
        title: `${name} wants to replace the whole document`,
        label: `When ${name} asked to replace the document`,
      },
      (trial) => {
        checkReadWhole(trial, context);
        return checkDraft(trial, [args]);
      },
    );
    const { state } = context.session;
    if (state.doc.toString() === args.content) {
      markRead(context, state, sections(state));
      context.readings.noteWholeDocument();
    }
    return result;
  },

  async restore_snapshot({ snapshot_id, ...args }, context) {
    const { project, session } = context;
    const all = await session.history();
    const content = await project.snapshots.text(session.id, snapshot_id);
    const snapshot = all.find((each) => each.id === snapshot_id);
    if (!snapshot || content === undefined) {
      throw new ToolError(
        "SNAPSHOT_NOT_FOUND",
        "This document has no snapshot with that ID. Call get_revision_history.",
      );
    }
    const { label, timestamp } = snapshot;
    const result = await replaceDocument({ ...args, content }, context, {
      title: `${context.caller.name} wants to restore the snapshot “${label}”`,
      label: `When ${context.caller.name} asked to restore a snapshot`,
    });
    const { accepted, lines_after, content_hash } = result;
    return { accepted, lines_restored: lines_after, label, snapshot_timestamp: timestamp, content_hash };
  },
};
