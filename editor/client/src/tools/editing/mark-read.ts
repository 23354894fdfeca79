import type { EditorState } from "@codemirror/state";
import { isDirty, markSeen, type Section } from "../../state/sections";
import type { ToolContext } from "../context";

/**
 * Records that the agent is being sent these sections. Returns a function that undoes this, in case the result is
 * lost.
 */
export function markRead(context: ToolContext, state: EditorState, sections: readonly Section[]): () => void {
  const { session, caller, readings } = context;
  const forget = readings.note(state, sections, caller);
  context.sent = sections.map(({ id }) => id);
  const ids = sections.map(({ id }) => id).filter((id) => isDirty(state, id, caller));
  const mark = (seen: boolean) => {
    if (ids.length && session.isOpen)
      session.dispatch({ effects: markSeen.of({ agent: caller.id, ids, seen }) });
  };
  if (state.doc === session.state.doc) mark(true);
  return () => {
    forget();
    mark(false);
  };
}
