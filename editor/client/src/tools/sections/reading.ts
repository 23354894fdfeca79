import type { EditorState } from "@codemirror/state";
import { WHOLE_DOCUMENT } from "../../project/readings";
import { isDirty, type Section, sectionCount, subsections } from "../../state/sections";
import { hashText } from "../../text/hash";
import { jsonBytes } from "../../text/size";
import type { Handlers } from "../context";
import { sectionHash } from "../editing/hashes";
import { countFitting, RESULT_ROOM } from "../size/fitting";
import { markPageRead } from "../size/mark-page-read";
import { continuation, pageOf } from "../size/text-pages";
import { depthFitting, summaryOf } from "./outline";
import { endOf } from "./ranges";
import { resolveSection } from "./resolve";

/** The subsections to list: all of them if there is room, and otherwise only the upper levels. */
function subsectionsFitting(state: EditorState, below: Section[], room: number) {
  const all = below.map((each) => summaryOf(state, each));
  const depth = depthFitting(all, room);
  const upper = all.filter(({ level }) => level <= depth);
  return upper.slice(0, countFitting(upper, room));
}

export const readingHandlers: Handlers<"read_document" | "get_section"> = {
  read_document(args, context) {
    const { state, unsaved } = context.session;
    const { doc } = state;
    const whole = { from: 0, to: doc.length };
    const page = pageOf(doc, whole, args, RESULT_ROOM);
    markPageRead(context, state, page, args);
    if (page.fits && page.from === 0 && page.to === doc.length) context.readings.noteWholeDocument();
    else context.readings.notePart(WHOLE_DOCUMENT);
    return {
      content: page.content,
      total_lines: doc.lines,
      sections: sectionCount(state),
      has_unsaved_changes: unsaved.peek(),
      content_hash: hashText(doc),
      ...continuation(doc, page, whole, args),
    };
  },

  async get_section(args, context) {
    const { state } = context.session;
    const { doc } = state;
    const section = await resolveSection(state, args.section, context);
    const below = subsections(state, section);
    const asked = args.include_subsections ? [section, ...below] : [section];
    const whole = { from: section.from, to: endOf(asked) };
    const summary = summaryOf(state, { ...section, ...whole });
    const room = RESULT_ROOM - jsonBytes(summary);
    const spare = args.max_lines
      ? Number.POSITIVE_INFINITY
      : Math.max(room - (whole.to - whole.from) * 1.1, room / 3);
    const listed = subsectionsFitting(state, below, spare);
    const page = pageOf(doc, whole, args, room - jsonBytes(listed));
    const isComplete = markPageRead(context, state, page, args).some(({ id }) => id === section.id);
    return {
      ...summary,
      content: page.content,
      dirty: asked.some(({ id }) => isDirty(state, id, context.caller)),
      subsections: listed,
      content_hash: hashText(doc),
      // This hash proves that the agent has read the whole section, so a partial read doesn't get it.
      ...(isComplete && { section_hash: sectionHash(state, section) }),
      ...(listed.length < below.length && { subsections_omitted: below.length - listed.length }),
      ...continuation(doc, page, whole, args),
    };
  },
};
