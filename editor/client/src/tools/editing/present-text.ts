import type { EditorState } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { type Section, sectionById } from "../../state/sections";
import { withStandIns } from "../../text/images";
import { jsonBytes } from "../../text/size";
import type { ToolContext } from "../context";
import { ERROR_ROOM } from "../size/fitting";
import { sectionHash, subtreeHash, type UnreadChanges } from "./hashes";
import { markRead } from "./mark-read";

function presentText(state: EditorState, section: Section) {
  return {
    section_id: section.id,
    current_content: withStandIns(state.sliceDoc(section.from, section.to)),
    section_hash: sectionHash(state, section),
  };
}

/**
 * Adds the sections' current text and hash to a refusal, so that the agent can retry without another read. `state`
 * must be from before the call, since a refused batch's earlier edits are never applied.
 */
export function withPresentText(refusal: UnreadChanges, state: EditorState, context: ToolContext): ToolError {
  const { code, message, details, sectionIds, targetId } = refusal;
  const target = sectionById(state, targetId);
  const sections = sectionIds.flatMap((id) => sectionById(state, id) ?? []);
  const [first, ...others] = sections.map((section) => presentText(state, section));
  const isAlone = first?.section_id === targetId && !others.length;
  // A batch has only one `expected_hash` of its own, and two of its edits may each need one.
  const retry = `then retry with this expected_hash${"index" in details ? " in that edit" : ""}.`;
  const whole = new ToolError(code, `${message} Look at the present text, given here, ${retry}`, {
    ...details,
    ...first,
    ...(others.length > 0 && { also_changed: others }),
    expected_hash: isAlone ? first.section_hash : target && subtreeHash(state, target),
  });
  if (jsonBytes(whole) <= ERROR_ROOM) {
    context.ifUndelivered(markRead(context, state, sections));
    return whole;
  }
  const how = isAlone ? "get_section" : "get_section and include_subsections";
  return new ToolError(code, `${message} Read ${targetId} to its end with ${how}, ${retry}`, {
    ...details,
    expected_hash: target && subtreeHash(state, target),
  });
}
