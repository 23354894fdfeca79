import { deleteMarkupBackward, insertNewlineContinueMarkupCommand } from "@codemirror/lang-markdown";
import { ensureSyntaxTree } from "@codemirror/language";
import { type ChangeSpec, EditorState, type Line, type StateCommand, Transaction } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";
import { frontMatterEnd } from "../../text/front-matter";
import { excerpt, LONGEST_CONTEXT, language } from "./excerpt";
import { linesBetween } from "./highlight";

const ONLY_MARKUP = /^[\s>\-+*\d.)[\]xX]+$/;
const ITEM = /^( *)([-+*]|\d+[.)]) +/;
/** Earlier items show whether a list has blank lines between them. */
const LIST_CONTEXT = 2000;
const PARSE_MS = 200;
const LOOK_BACK_LINES = 200;

/** Runs a command that needs a syntax tree on an excerpt around the cursor, and applies what it did. */
function onExcerpt(command: StateCommand): StateCommand {
  return ({ state, dispatch }) => {
    const { empty, head } = state.selection.main;
    const { text, offset } = excerpt(state, Math.max(0, head - LIST_CONTEXT), head + LONGEST_CONTEXT);
    if (!empty || head < frontMatterEnd(state.doc)) return false;
    const scratch = EditorState.create({
      doc: text,
      selection: { anchor: head - offset },
      extensions: language,
    });
    ensureSyntaxTree(scratch, text.length, PARSE_MS);
    function apply(done: Transaction): void {
      const changes: ChangeSpec[] = [];
      done.changes.iterChanges((from, to, _from, _to, insert) =>
        changes.push({ from: from + offset, to: to + offset, insert }),
      );
      const selection = { anchor: done.newSelection.main.head + offset };
      dispatch(
        state.update({
          changes,
          selection,
          scrollIntoView: true,
          userEvent: done.annotation(Transaction.userEvent),
        }),
      );
    }
    // A state takes up the finished tree at its next update.
    return command({ state: scratch.update().state, dispatch: apply });
  };
}

const continueMarkup = onExcerpt(insertNewlineContinueMarkupCommand({ nonTightLists: false }));

/** Ending a list leaves a blank line, without which the next words would be part of its last item. */
export const continueList: StateCommand = ({ state, dispatch }) =>
  continueMarkup({
    state,
    dispatch(transaction) {
      const { newDoc, newSelection, changes } = transaction;
      const { from, length, number } = newDoc.lineAt(newSelection.main.head);
      if (length || number === 1 || !newDoc.line(number - 1).length) return dispatch(transaction);
      const blankLine = {
        changes: { from, insert: "\n" },
        selection: { anchor: from + 1 },
        sequential: true,
      };
      dispatch(state.update({ changes, scrollIntoView: true, userEvent: "input" }, blankLine));
    },
  });

export const deleteListMark: StateCommand = (target) => {
  const { doc, selection } = target.state;
  const line = doc.lineAt(selection.main.head);
  return (
    ONLY_MARKUP.test(line.text.slice(0, selection.main.head - line.from)) &&
    onExcerpt(deleteMarkupBackward)(target)
  );
};

/** The nearest item above `line` whose indent is at most `indent`. */
function itemAbove({ doc }: EditorState, line: Line, indent: number): RegExpExecArray | undefined {
  for (let number = line.number - 1; number > Math.max(0, line.number - LOOK_BACK_LINES); number--) {
    const item = ITEM.exec(doc.line(number).text);
    if (item && (item[1] as string).length <= indent) return item;
  }
}

/** Puts the selected items under the one above, or beside their parent. Elsewhere Tab moves the focus as usual. */
export function shiftItems(direction: "in" | "out"): StateCommand {
  return ({ state, dispatch }) => {
    const lines = [...linesBetween(state, state.selection.main.from, state.selection.main.to)];
    const first = lines[0] as Line;
    const [, spaces, marker] = ITEM.exec(first.text) ?? [];
    if (spaces === undefined || marker === undefined) return false;
    const above = itemAbove(state, first, spaces.length - (direction === "in" ? 0 : 1));
    const by = ((direction === "in" ? above?.[0] : above?.[1])?.length ?? spaces.length) - spaces.length;
    const changes: ChangeSpec[] = lines.map(({ from, text }) =>
      by > 0 ? { from, insert: " ".repeat(by) } : { from, to: from + Math.min(-by, text.search(/[^ ]|$/)) },
    );
    // Only a list that starts at 1 may begin right under a line of text.
    const markerFrom = first.from + spaces.length;
    if (by > 0 && marker.length > 1)
      changes.push({ from: markerFrom, to: markerFrom + marker.length - 1, insert: "1" });
    dispatch(state.update({ changes, userEvent: "input.indent" }));
    return true;
  };
}

export const listKeymap: KeyBinding[] = [
  { key: "Enter", run: continueList },
  { key: "Backspace", run: deleteListMark },
  { key: "Tab", run: shiftItems("in"), shift: shiftItems("out") },
];
