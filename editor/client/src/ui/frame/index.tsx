import "../theme.css";
import "../common/common.css";
import "./frame.css";
import { render } from "preact";
import type { App } from "../app";
import * as editing from "../editing";
import * as files from "../files";
import * as panels from "../panels";
import * as status from "../status";
import * as focus from "./focus";
import { Frame } from "./frame";
import * as help from "./help";
import * as layout from "./layout";
import * as shortcuts from "./shortcuts";
import * as theme from "./theme";

export function install(app: App): void {
  const { shell } = app;
  for (const feature of [shortcuts, files, editing, layout, panels, theme, status, focus, help])
    feature.install(app);
  // Once the other features have added their panels.
  queueMicrotask(() => {
    const afterLayouts = shell.commands.findIndex(({ group }) => group === "theme");
    shell.commands.splice(afterLayouts, 0, ...shell.panels.map((panel) => focus.panelCommand(app, panel)));
  });
}

/** Runs once the first document is open. */
export function draw(app: App, root: HTMLElement): void {
  render(<Frame app={app} />, root);
  app.view.focus();
}
