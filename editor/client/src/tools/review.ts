import type { EditorState } from "@codemirror/state";
import type { UndecidedChange } from "../protocol/generated";
import {
  authorsOf,
  beforeAndAfter,
  kindOf,
  latestEdit,
  type PendingChange,
  partsOf,
  pendingChanges,
  positionOf,
} from "../state/review";
import { placeOf } from "../state/sections";
import { shortened } from "../text/shorten";
import type { Handlers } from "./context";
import { agentsSuggest } from "./gate";
import { listPage } from "./size/fitting";

const QUOTED = 500;
/** More than fit in one result. */
const PAGE = 250;

function describeChange(state: EditorState, change: PendingChange): UndecidedChange {
  const parts = partsOf(state, change, QUOTED);
  const { before, after } = beforeAndAfter(parts);
  return {
    change_id: change.id,
    kind: kindOf(parts),
    before: shortened(before, 2 * QUOTED),
    after: shortened(after, 2 * QUOTED),
    ...placeOf(state, positionOf(state, change)),
    agents: authorsOf(change).map(({ name }) => name),
    note: latestEdit(change).note,
    suggested: change.isSuggestion,
  };
}

export const reviewHandlers: Handlers<"list_changes"> = {
  list_changes({ offset }, { session: { state }, preferences }) {
    const all = pendingChanges(state);
    const described = all.slice(offset, offset + PAGE).map((change) => describeChange(state, change));
    const [changes] = listPage(described, 0);
    const next_offset = offset + changes.length;
    return {
      changes,
      total: all.length,
      mode: agentsSuggest(preferences).peek() ? "suggest" : "edit",
      ...(next_offset < all.length && { next_offset }),
    };
  },
};
