import type { EditorState } from "@codemirror/state";
import { isDirty, locks, type Section, sectionCount, sections } from "../../state/sections";
import { hashText } from "../../text/hash";
import { shortened } from "../../text/shorten";
import type { Handlers } from "../context";
import { countFitting, listPage, RESULT_ROOM } from "../size/fitting";

/** A heading can be a whole paragraph with an underline. Its ID names it just as well. */
const LONGEST_HEADING = 1000;

function placeOfSection({ doc }: EditorState, { id, heading, from, to }: Section) {
  return {
    id,
    heading: heading && shortened(heading, LONGEST_HEADING),
    line_start: doc.lineAt(from).number,
    line_end: to === doc.length ? doc.lines : doc.lineAt(to).number - 1,
  };
}

export function summaryOf(state: EditorState, section: Section) {
  return Object.assign(placeOfSection(state, section), { level: section.level });
}

/** The deepest level down to which the outline fits in `room`. It goes deep enough to show more than a title. */
export function depthFitting(all: Array<{ level: number }>, room: number): number {
  const downTo = (depth: number) => all.filter(({ level }) => level <= depth);
  let depth = 6;
  while (
    countFitting(downTo(depth), room) < downTo(depth).length &&
    downTo(depth - 1).filter(({ level }) => level).length > 1
  )
    depth--;
  return depth;
}

export const outlineHandlers: Handlers<"get_structure" | "get_dirty_regions"> = {
  get_structure({ max_level, offset }, { session: { id, state }, caller, didRead }) {
    const holders = new Map(locks(state).map((lock) => [lock.sectionId, lock.caller.name]));
    const all = sections(state)
      .filter(({ level }) => level <= (max_level ?? level))
      .map((section) =>
        Object.assign(summaryOf(state, section), {
          dirty: isDirty(state, section.id, caller),
          locked: holders.has(section.id),
          locked_by: holders.get(section.id) ?? null,
        }),
      );
    const content_hash = hashText(state.doc);
    didRead(id);
    if (max_level !== null || countFitting(all, RESULT_ROOM) === all.length)
      return { sections: all.slice(offset), content_hash };
    const brief = all.map(({ dirty, locked, locked_by, ...summary }) => ({
      ...summary,
      ...(dirty && { dirty }),
      ...(locked && { locked, locked_by }),
    }));
    const depth = depthFitting(brief, RESULT_ROOM);
    const shallow = brief.filter(({ level }) => level <= depth);
    const [page, rest] = listPage(shallow, offset);
    const hints = [
      "Flags that are false are left out.",
      shallow.length < all.length &&
        `So are headings below level ${depth}: get_section lists a section's own.`,
      rest.next_offset && `For the sections that follow, call again with offset ${rest.next_offset}.`,
    ];
    return {
      sections: page,
      content_hash,
      total: all.length,
      max_level: depth,
      ...rest,
      hint: hints.filter(Boolean).join(" "),
    };
  },

  get_dirty_regions({ offset }, { session: { state, unsaved }, caller }) {
    const dirty = sections(state).filter(({ id }) => isDirty(state, id, caller));
    const [page, rest] = listPage(
      dirty.map((section) => placeOfSection(state, section)),
      offset,
    );
    return {
      dirty_sections: page,
      clean_sections: sectionCount(state) - dirty.length,
      has_unsaved_changes: unsaved.peek(),
      ...rest,
    };
  },
};
