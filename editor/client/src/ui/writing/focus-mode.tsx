import "./focus-mode.css";
import { Compartment, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Signal } from "@preact/signals";
import { Minimize2 } from "lucide-preact";
import { render } from "preact";
import { presentParagraph } from "../../view/present-paragraph";
import type { App } from "../app";
import { isComposing } from "../common/keys";

const dimming = new Compartment();
const DIMMED = [presentParagraph, EditorView.editorAttributes.of({ class: "cm-dimmed" })];
let isInstalled = false;

function install({ project, shell, view }: App, isOn: Signal<boolean>): void {
  const frame = view.dom.closest(".frame") as HTMLElement;
  const exit = frame.appendChild(document.createElement("div"));
  const leave = () => (isOn.value = false);
  exit.className = "focus-exit";
  render(
    <button
      type="button"
      class="button small quiet"
      onMouseDown={(event) => event.preventDefault()}
      onClick={leave}
    >
      <Minimize2 size={14} /> Leave focus mode <kbd>Esc</kbd>
    </button>,
    exit,
  );

  function dim(): void {
    const session = project.shown.peek();
    const wanted = isOn.peek() ? DIMMED : [];
    const isKnown = dimming.get(session.state);
    if (isKnown || isOn.peek())
      session.dispatch({
        effects: isKnown ? dimming.reconfigure(wanted) : StateEffect.appendConfig.of(dimming.of(wanted)),
      });
  }
  // Once every listener has heard of the new document.
  project.switched.add(() => queueMicrotask(dim));
  isOn.subscribe((on) => {
    frame.classList.toggle("focus-mode", on);
    exit.hidden = !on;
    dim();
  });
  // Escape first closes whatever is open, and gives up the selection.
  addEventListener("keydown", (event) => {
    const isInText = [view.contentDOM, shell.previewPane, document.body].includes(
      event.target as HTMLElement,
    );
    if (event.key === "Escape" && isInText && !event.defaultPrevented && !isComposing(event)) leave();
  });
}

export function toggleFocusMode(app: App, isOn: Signal<boolean>): void {
  const { shell, view } = app;
  if (!isInstalled) install(app, isOn);
  isInstalled = true;
  isOn.value = !isOn.peek();
  if (!isOn.peek()) return;
  shell.openPanel.value = null;
  // The button that had the focus may be hidden now.
  (shell.sourceShown.peek() ? view : shell.previewPane).focus();
}
