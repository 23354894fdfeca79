import type { Transaction } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import type { Project } from "../../project/project";
import { agentEdit } from "../../state/authorship";
import { outlineChange, sectionAt, sectionById } from "../../state/sections";
import { rollbacks } from "../commit";
import { originOf } from "../naming";
import { otherTabOf, outlastsSwitch } from "./queue";
import type { EventQueues } from "./queues";
import { rejectionsIn } from "./rejection";

const CURSOR_DEBOUNCE_MS = 100;

function reportEdit(transaction: Transaction, events: EventQueues, origin: { document?: string }): void {
  const { affected, created, deleted, renamed } = outlineChange(transaction);
  if (created.length) {
    // Retyping a heading deletes its section and then brings it back. If the deletion is still queued, it becomes a
    // rename.
    const back = new Set(created);
    events.revise((each) => {
      if (each.event !== "section_deleted" || !back.has(each.data.section_id)) return each;
      const { section_id, heading: old_heading } = each.data;
      const new_heading = sectionById(transaction.state, section_id)?.heading ?? null;
      if (new_heading === old_heading) return null;
      return {
        ...each,
        event: "section_renamed",
        event_id: randomId("evt"),
        data: { ...origin, section_id, old_heading, new_heading },
      };
    });
  }
  for (const { id, heading } of deleted)
    events.emit({ event: "section_deleted", data: { ...origin, section_id: id, heading } });
  for (const { id, from, to } of renamed) {
    events.emit({
      event: "section_renamed",
      data: { ...origin, section_id: id, old_heading: from, new_heading: to },
    });
  }
  const change_type = transaction.annotation(agentEdit) ? "agent_edit" : "user_edit";
  events.emit({
    event: "document_changed",
    data: { ...origin, change_type, sections_affected: [...affected] },
  });
}

/** Turns what happens in the editor into events. */
export function watchDocument(project: Project, events: EventQueues): void {
  let reportedSection: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const inView = () => originOf(project, project.shown.peek());
  const cursorSection = () => {
    const { state } = project.shown.peek();
    return sectionAt(state, state.selection.main.head).id;
  };

  function reportCursor(): void {
    const { doc, selection } = project.shown.peek().state;
    reportedSection = cursorSection();
    const line = doc.lineAt(selection.main.head).number;
    events.emit({ event: "cursor_moved", data: { ...inView(), section_id: reportedSection, line } });
  }

  project.appliedAnywhere.add((transaction, session) => {
    const origin = originOf(project, session);
    if (transaction.docChanged) reportEdit(transaction, events, origin);
    for (const data of rollbacks.has(transaction) ? [] : rejectionsIn(transaction))
      events.emit({ event: "change_reverted", data: { ...origin, ...data } });
  });
  project.folders.current.subscribe(() =>
    events.revise((each) => (each.data.document && !otherTabOf(each) ? null : each)),
  );
  project.applied.add((transaction) => {
    if (!transaction.selection) return;
    clearTimeout(timer);
    if (cursorSection() !== reportedSection) timer = setTimeout(reportCursor, CURSOR_DEBOUNCE_MS);
  });
  project.switched.add(() => {
    clearTimeout(timer);
    reportedSection = cursorSection();
    // Drops events about the previous document, which agents may no longer reach. Its requests are stored with it,
    // and are sent again when it is reopened.
    events.revise((each) => (outlastsSwitch(each) ? each : null));
    events.emit({
      event: "document_changed",
      data: { ...inView(), change_type: "document_opened", sections_affected: [] },
    });
  });
}
