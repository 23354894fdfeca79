import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { pendingChanges, reviewField } from "../../state/review";

/** The IDs of the changes that are wholly out of sight, nearest first. */
export interface OffScreen {
  above: string[];
  below: string[];
}

function measure(view: EditorView): OffScreen {
  const changes = pendingChanges(view.state);
  if (!changes.length) return { above: [], below: [] };
  const { top, bottom } = view.scrollDOM.getBoundingClientRect();
  const first = view.lineBlockAtHeight(top - view.documentTop).from;
  const last = view.lineBlockAtHeight(bottom - view.documentTop).to;
  const hidden = changes.filter(({ marks }) => marks.every(({ from, to }) => to < first || from > last));
  return {
    above: hidden.flatMap(({ id, marks }) => (marks[0].to < first ? id : [])).reverse(),
    below: hidden.flatMap(({ id, marks }) => (marks[0].from > last ? id : [])),
  };
}

export function watchOffScreen(report: (offScreen: OffScreen) => void): Extension {
  const request = { read: measure, write: report, key: measure };
  const hasMarks = ({ state }: Pick<EditorView, "state">) => state.field(reviewField).length > 0;
  return ViewPlugin.define(
    (view) => {
      view.requestMeasure(request);
      return {
        update(update) {
          const matters = hasMarks(update) || hasMarks({ state: update.startState });
          if (matters && (update.geometryChanged || update.transactions.length)) view.requestMeasure(request);
        },
      };
    },
    { eventObservers: { scroll: (_, view) => void (hasMarks(view) && view.requestMeasure(request)) } },
  );
}
