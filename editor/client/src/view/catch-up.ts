import type { Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { agentEdit } from "../state/authorship";
import type { LiveState } from "../workspace/live-state";

const INPUT_EVENTS = [
  "keydown",
  "beforeinput",
  "compositionstart",
  "pointerdown",
  "click",
  "paste",
  "cut",
  "drop",
];
/** For this long after some input, more is expected. */
const ACTIVE_MS = 3000;

/** An agent's edit is stored before it is drawn. The writer never acts on a page that still lacks it. */
export function catchUpOnInput(editor: LiveState, view: EditorView): void {
  let lastInput = Number.NEGATIVE_INFINITY;
  function catchUp(): void {
    lastInput = performance.now();
    editor.show();
  }
  for (const type of INPUT_EVENTS) addEventListener(type, catchUp, { capture: true });

  /**
   * For text from an input method, Chromium counts the characters before the caret ahead of any event, and
   * puts the caret back at that count afterwards. An edit that can change the count must not wait for the event.
   * Nor may any during a composition, whose events come with the composed text selected, ready to be replaced.
   */
  function cannotWait({ changes, startState, newDoc }: Transaction): boolean {
    if (!view.hasFocus) return false;
    if (view.compositionStarted) return true;
    const isActive = performance.now() - lastInput < ACTIVE_MS;
    // Only drawn lines are counted, but new lines above them can change which are drawn.
    const from = isActive || newDoc.lines !== startState.doc.lines ? 0 : view.viewport.from;
    const caret = startState.selection.main.to;
    return from <= caret && Boolean(changes.touchesRange(from, caret));
  }
  editor.applied.add((transaction) => {
    if (transaction.annotation(agentEdit) && cannotWait(transaction)) queueMicrotask(() => editor.show());
  });
}
