import { Prec } from "@codemirror/state";
import { type KeyBinding, keymap, runScopeHandlers } from "@codemirror/view";
import type { App } from "../app";
import { isComposing } from "../common/keys";

const PAGE = "page";

/** CodeMirror matches the keys of the whole page, since it copes with other layouts and platforms. */
export function install({ shell, project, view }: App): void {
  const bindings = (): KeyBinding[] =>
    shell.commands.map((command) => ({
      key: command.keys,
      scope: command.inText ? "editor" : PAGE,
      run() {
        if (command.enabled?.() !== false) void shell.attempt(command.run);
        return true;
      },
    }));
  // Computed as each document opens, when every feature has added its commands.
  project.addExtension(Prec.high(keymap.compute([], bindings)));

  /** Ctrl+Shift+7 means the 7 in the text, even on a keyboard where Shift and that key give a slash. */
  function runByDigit({ code, ctrlKey, shiftKey, altKey, metaKey }: KeyboardEvent): boolean {
    const key = /^Digit(\d)$/.exec(code)?.[1];
    if (!key || !shiftKey || !view.hasFocus) return false;
    const asDigit = new KeyboardEvent("keydown", { key, ctrlKey, shiftKey, altKey, metaKey });
    return runScopeHandlers(view, asDigit, "editor");
  }

  addEventListener(
    "keydown",
    (event) => {
      const plain = !(event.ctrlKey || event.metaKey || event.altKey) && event.key?.length === 1;
      if (plain || !event.key || isComposing(event) || document.querySelector(":modal")) return;
      if (!runByDigit(event) && !runScopeHandlers(view, event, PAGE)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
