import { historyField } from "@codemirror/commands";
import { type EditorSelection, EditorState, type Extension } from "@codemirror/state";
import { Recent } from "../base/recent";
import { hashText } from "../text/hash";

const REMEMBERED = 50;
const EMPTY = EditorState.create({ extensions: historyField }).field(historyField);

/** The undo histories and selections of the documents that this tab has closed. */
export class UndoHistories {
  private readonly kept = new Recent<string, { hash: string; history: unknown; selection: EditorSelection }>(
    REMEMBERED,
  );

  keep(documentId: string, state: EditorState): void {
    const { doc, selection } = state;
    this.kept.set(documentId, { hash: hashText(doc), history: state.field(historyField), selection });
  }

  /** Gives a new state the document's history, unless another tab has changed the text, which it no longer fits. */
  of(documentId: string): Extension {
    const kept = this.kept.get(documentId);
    return kept ? historyField.init(({ doc }) => (hashText(doc) === kept.hash ? kept.history : EMPTY)) : [];
  }

  /** Where the writer left off. Storage knows only where they last typed. */
  selectionIn(documentId: string, { doc }: EditorState): EditorSelection | undefined {
    const kept = this.kept.get(documentId);
    return kept && kept.hash === hashText(doc) ? kept.selection : undefined;
  }
}
