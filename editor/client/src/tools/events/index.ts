import { placeOf, sectionAt } from "../../state/sections";
import type { Handlers } from "../context";
import { excerpt, nearbyText } from "./excerpts";
import { pollContext } from "./poll";

export const eventHandlers: Handlers<"get_cursor_context" | "poll_context"> = {
  get_cursor_context(_, { session: { state }, project: { activity } }) {
    const { head, from, to, empty } = state.selection.main;
    return {
      ...placeOf(state, head),
      section_heading: sectionAt(state, head).heading,
      column: [...state.sliceDoc(state.doc.lineAt(head).from, head)].length + 1,
      nearby_text: nearbyText(state, head),
      selection: empty ? null : excerpt(state, from, to),
      idle_seconds: activity.idleSeconds,
    };
  },

  poll_context: pollContext,
};
