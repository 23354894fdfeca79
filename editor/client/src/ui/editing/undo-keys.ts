import { historyKeymap, redo, undo } from "@codemirror/commands";
import { keymap, runScopeHandlers } from "@codemirror/view";
import { agentEdit } from "../../state/authorship";
import type { App } from "../app";

const OUTSIDE_TEXT = "outside-text";
const FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit])";

/**
 * A button or a dialog that changes the text leaves the focus outside it, so Undo and Redo work from anywhere.
 * A field keeps them for its own words, unless the last thing done there was to change the document.
 */
export function install({ project, view }: App): void {
  let fieldInUse: Element | null = null;
  for (const type of ["focusin", "input"]) {
    addEventListener(type, ({ target }) => {
      fieldInUse = target instanceof Element && target.matches(FIELD) ? target : null;
    });
  }
  project.changed.add((transaction) => {
    if (transaction.isUserEvent("input.replace") && !transaction.annotation(agentEdit)) fieldInUse = null;
  });

  const bindings = historyKeymap.filter(({ run }) => run === undo || run === redo);
  project.addExtension(keymap.of(bindings.map((binding) => ({ ...binding, scope: OUTSIDE_TEXT }))));
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey)) return;
    if (event.defaultPrevented || event.target === fieldInUse || document.querySelector(":modal")) return;
    if (event.key && runScopeHandlers(view, event, OUTSIDE_TEXT)) event.preventDefault();
  });
}
