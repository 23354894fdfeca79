import { deleteMarkupBackward, insertNewlineContinueMarkupCommand } from "@codemirror/lang-markdown";
import { ensureSyntaxTree } from "@codemirror/language";
import { type ChangeSpec, EditorState, type StateCommand, Transaction } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";
import { replacesInPlace } from "../../state/review";
import { frontMatterEnd } from "../../text/front-matter";
import { excerpt, LONGEST_CONTEXT, language } from "./excerpt";

const ONLY_MARKUP = /^[\s>\-+*\d.)[\]xX]+$/;
/** Earlier items show whether a list has blank lines between them. */
const LIST_CONTEXT = 2000;
const PARSE_MS = 200;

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
          annotations: replacesInPlace.of(true),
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

export const listKeymap: KeyBinding[] = [
  { key: "Enter", run: continueList },
  { key: "Backspace", run: deleteListMark },
];
