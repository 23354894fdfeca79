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

/** An agent's edit is stored before it is drawn. The writer never acts on a page that still lacks it. */
export function catchUpOnInput(editor: LiveState): void {
  for (const type of INPUT_EVENTS) addEventListener(type, () => editor.show(), { capture: true });
}
