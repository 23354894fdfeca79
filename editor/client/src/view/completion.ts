import {
  autocompletion,
  type CompletionSource,
  completionStatus,
  startCompletion,
} from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** The list by itself. Left to start itself, it would cost every keystroke a query and a second update. */
export const completionList = autocompletion({ icons: false, activateOnTyping: false });

/** Lists what `source` offers while the writer types at a place of which `isWanted` holds. */
export function completing(isWanted: (state: EditorState) => boolean, source: CompletionSource): Extension {
  const data = [{ autocomplete: source }];
  return [
    completionList,
    EditorState.languageData.of(() => data),
    EditorView.updateListener.of(({ view, state, transactions }) => {
      const isTyping = transactions.some((each) => each.isUserEvent("input.type"));
      if (isTyping && !completionStatus(state) && isWanted(state)) startCompletion(view);
    }),
  ];
}
