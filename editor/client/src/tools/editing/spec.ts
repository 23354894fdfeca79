import { type ChangeSet, EditorSelection, type EditorState, type SelectionRange } from "@codemirror/state";
import { endingsIn, placedEndings, restoreEndings } from "../../state/line-endings";
import { pinSections } from "../../state/sections";
import type { Move, Plan } from "./plan";

/** A plan's changes, with the section IDs, line endings and selection that follow their text. */
export function specOf(state: EditorState, { pins = [], moves = [], ...plan }: Omit<Plan, "result">) {
  const changes = state.changes(plan.changes);
  const endings = moves.flatMap(({ from, to, place }) =>
    placedEndings(endingsIn(state, from, to), (position) => place(position - from)),
  );
  return {
    changes,
    selection: selectionAfter(state, changes, moves),
    effects: [pinSections.of({ ids: pins }), restoreEndings.of(endings)],
  };
}

/** Where the writer's selection is after an edit: with the text that it was in, wherever that went. */
function selectionAfter(state: EditorState, changes: ChangeSet, moves: Move[]): EditorSelection {
  const { doc, selection } = state;
  const moveOver = (position: number) =>
    moves.find(({ from, to }) => from <= position && (position < to || to === doc.length));

  /** Lines put in above a cursor at the start of its line would otherwise take it from that line. */
  function staysOnItsLine({ empty, head }: SelectionRange): boolean {
    const line = doc.lineAt(head);
    if (!empty || head !== line.from || !line.length) return false;
    let stays = false;
    changes.iterChanges((_fromA, toA, _fromB, _toB, inserted) => {
      stays ||= toA === head && inserted.lines > 1 && !inserted.line(inserted.lines).length;
    });
    return stays;
  }

  function follow(range: SelectionRange): SelectionRange {
    const [first, last] = [moveOver(range.from), moveOver(range.empty ? range.to : range.to - 1)];
    if (!first || !last) return range.map(changes, staysOnItsLine(range) ? 1 : -1);
    const [from, to] = [first.place(range.from - first.from), last.place(range.to - last.from)];
    return range.anchor <= range.head ? EditorSelection.range(from, to) : EditorSelection.range(to, from);
  }

  return EditorSelection.create(selection.ranges.map(follow), selection.mainIndex);
}
