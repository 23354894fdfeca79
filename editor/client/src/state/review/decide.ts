import { isolateHistory } from "@codemirror/commands";
import { EditorSelection, type EditorState, type TransactionSpec } from "@codemirror/state";
import { restoreEndings } from "../line-endings";
import { pinSections, sectionsBetween } from "../sections";
import { reviewField, setMarks } from "./field";
import { type Change, filterMarks, withChanges } from "./marks";
import { rejects } from "./rejections";
import { type Reversal, reversal } from "./revert";

const OWN_UNDO_STEP = isolateHistory.of("full");

const idsOf = (changes: Array<Pick<Change, "id">>) => new Set(changes.map(({ id }) => id));

export function keepChanges(state: EditorState, changes: Array<Pick<Change, "id">>): TransactionSpec {
  const ids = idsOf(changes);
  const marks = filterMarks(state.field(reviewField), ({ change }) => !ids.has(change.id));
  return { effects: setMarks.of(marks), annotations: OWN_UNDO_STEP };
}

/** Sections that move back keep their IDs. A heading is followed by its end, since its level may change back too. */
function pinsOf(state: EditorState, { moved, doc }: Reversal): Array<[number, string]> {
  return moved.flatMap(({ from, to, at }) =>
    sectionsBetween(state, from, to).flatMap(({ level, from: start, id }): Array<[number, string]> => {
      const end = state.doc.lineAt(start).to;
      return level && from < end && end <= to ? [[doc.lineAt(at + end - from).from, id]] : [];
    }),
  );
}

function selectionAfter({ selection }: EditorState, { moved, changes, doc }: Reversal): EditorSelection {
  const follow = (position: number) => {
    const text = moved.find(({ from, to }) => from <= position && position <= to);
    return text ? Math.min(text.at + position - text.from, doc.length) : changes.mapPos(position);
  };
  const ranges = selection.ranges.map(({ anchor, head }) =>
    EditorSelection.range(follow(anchor), follow(head)),
  );
  return EditorSelection.create(ranges, selection.mainIndex);
}

/** Gives the document a new text with its marks. The cursor and section IDs go with the text that moves. */
export function rewriting(state: EditorState, result: Reversal) {
  return {
    changes: result.changes,
    selection: result.moved.length ? selectionAfter(state, result) : undefined,
    effects: [
      setMarks.of(result.marks),
      restoreEndings.of(result.endings),
      pinSections.of({ ids: pinsOf(state, result) }),
    ],
  };
}

function withoutItsSuggestion({ id, edits, isTouched }: Change): [string, Change] {
  const direct = edits.filter(({ suggests }) => !suggests);
  return [id, { id, edits: direct.length ? direct : edits, isSuggestion: false, isTouched }];
}

/**
 * If a suggestion builds on an undecided edit, only the suggestion is reverted. `wholly` reverts both.
 * Agents are told that the writer rejected the changes, unless `isSilent` is set.
 */
export function revertChanges(
  state: EditorState,
  changes: Change[],
  { wholly = false, isSilent = false } = {},
): TransactionSpec {
  const changeIds = idsOf(changes);
  const depthOf = ({ id, isSuggestion }: Change) =>
    changeIds.has(id) ? (isSuggestion && !wholly ? "files" : "kept") : null;
  const reverted = reversal(state, state.field(reviewField), depthOf);
  const left = new Map(changes.filter(({ isSuggestion }) => isSuggestion).map(withoutItsSuggestion));
  const spec = rewriting(state, { ...reverted, marks: withChanges(reverted.marks, left) });
  return {
    ...spec,
    effects: [...(isSilent ? [] : [rejects.of({ changeIds })]), ...spec.effects],
    annotations: OWN_UNDO_STEP,
    userEvent: "revert",
    filter: false,
  };
}
