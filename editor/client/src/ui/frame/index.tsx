import type { App } from "../app";
import "../theme.css";

export function install(_app: App): void {}

/** Runs once the first document is open. */
export function draw(app: App, root: HTMLElement): void {
  root.append(app.view.dom, app.shell.previewPane);
}
