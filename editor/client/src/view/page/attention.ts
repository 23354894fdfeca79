// The positions at which the Page view shows Markdown's marks. They follow the selection, but stay still while the
// mouse is down, or text would move under the pointer.
import {
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Transaction,
} from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** Text that moved between the two clicks of a double click would have another word selected. */
const DOUBLE_CLICK_MS = 220;
const MODIFIERS = /^(?:Shift|Control|Alt|Meta)$/;

export interface Attention {
  /** The ends of the selection. */
  cursors: number[];
  isHeld: boolean;
  /** Whether the mouse or a finger made the selection. */
  byPointer: boolean;
}

const hold = StateEffect.define<boolean>();

function cursorsOf({ selection }: EditorState): number[] {
  return selection.ranges.flatMap(({ anchor, head }) => (anchor === head ? head : [anchor, head]));
}

export function isTyping(transaction: Transaction): boolean {
  return transaction.docChanged && (transaction.isUserEvent("input") || transaction.isUserEvent("delete"));
}

export const attentionField = StateField.define<Attention>({
  create: (state) => ({ cursors: cursorsOf(state), isHeld: false, byPointer: false }),
  update(before, transaction) {
    const isHeld =
      transaction.effects.find((effect) => effect.is(hold))?.value ??
      (before.isHeld && !isTyping(transaction));
    // An input method may move the selection about within the text that it composes.
    const cursors =
      isHeld ||
      (transaction.isUserEvent("input.type.compose") && !transaction.isUserEvent("input.type.compose.start"))
        ? before.cursors.map((cursor) => transaction.changes.mapPos(cursor, 1))
        : cursorsOf(transaction.state);
    const byPointer = transaction.selection
      ? isHeld || transaction.isUserEvent("select.pointer")
      : before.byPointer;
    const isSame = isHeld === before.isHeld && byPointer === before.byPointer;
    return isSame && String(cursors) === String(before.cursors) ? before : { cursors, isHeld, byPointer };
  },
});

class MouseHold {
  private timer?: ReturnType<typeof setTimeout>;
  private readonly listening = new AbortController();

  constructor(private readonly view: EditorView) {
    const options = { capture: true, signal: this.listening.signal };
    const releaseSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => view.composing || this.set(false), DOUBLE_CLICK_MS);
    };
    // A tap places the cursor only with the mouse events that follow it.
    for (const type of ["pointerdown", "mousedown"] as const)
      view.contentDOM.addEventListener(type, ({ button }) => !button && this.set(true), options);
    view.contentDOM.addEventListener("keydown", ({ key }) => MODIFIERS.test(key) || this.set(false), options);
    for (const type of ["pointerup", "mouseup", "pointercancel", "dragend"])
      addEventListener(type, releaseSoon, options);
    // The document may have been left while it was held.
    releaseSoon();
  }

  destroy(): void {
    clearTimeout(this.timer);
    this.listening.abort();
  }

  private set(isHeld: boolean): void {
    clearTimeout(this.timer);
    if (this.view.state.field(attentionField).isHeld !== isHeld)
      this.view.dispatch({ effects: hold.of(isHeld) });
  }
}

export const attention: Extension = [attentionField, ViewPlugin.fromClass(MouseHold)];
