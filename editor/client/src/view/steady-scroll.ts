import type { Extension, Transaction, TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { agentEdit } from "../state/authorship";

/** For this long after a keystroke, the line to hold still is the cursor's. */
const TYPING_MS = 5000;

/**
 * Holds the text still while agents edit. CodeMirror's own anchoring follows the end of the document once it
 * is in sight, and drifts when several edits arrive before a frame, as they all do in a hidden tab.
 */
export class SteadyScroll {
  /** How far below the top of the pane the held line belongs, until the next frame has put it there. */
  private distance: number | null = null;
  private lastTyped = 0;

  readonly extension: Extension = EditorView.scrollHandler.of((view, { head }, { yMargin }) => {
    const { distance } = this;
    this.distance = null;
    if (yMargin !== distance) return false;
    view.scrollDOM.scrollTop = view.lineBlockAt(head).top - distance;
    return true;
  });

  reset(): void {
    this.distance = null;
  }

  /** Call before the view is told of `transaction`. Gives what to dispatch once it has been. */
  hold(view: EditorView, transaction: Transaction): TransactionSpec | null {
    if (!transaction.docChanged) return null;
    if (!transaction.annotation(agentEdit)) {
      this.lastTyped = Date.now();
      return null;
    }
    if (this.distance !== null) return null;
    const { scrollTop, clientHeight } = view.scrollDOM;
    const cursor = view.lineBlockAt(view.state.selection.main.head);
    const typingInSight =
      Date.now() - this.lastTyped < TYPING_MS &&
      cursor.bottom > scrollTop &&
      cursor.top < scrollTop + clientHeight;
    const line = typingInSight
      ? cursor
      : (view.viewportLineBlocks.find(({ top }) => top >= scrollTop) ?? view.viewportLineBlocks.at(-1));
    if (!line || !clientHeight || (!scrollTop && !typingInSight)) return null;
    this.distance = line.top - scrollTop;
    const position = typingInSight
      ? transaction.newSelection.main.head
      : transaction.changes.mapPos(line.from, 1);
    return { effects: EditorView.scrollIntoView(position, { y: "start", yMargin: this.distance }) };
  }
}
