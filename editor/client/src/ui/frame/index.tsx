import "../theme.css";
import "../common/common.css";
import "./frame.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import type { App } from "../app";
import * as files from "../files";
import { Frame } from "./frame";
import * as layout from "./layout";
import * as shortcuts from "./shortcuts";

export function install(app: App): void {
  for (const feature of [shortcuts, files, layout]) feature.install(app);
}

/** Runs once the first document is open. */
export function draw(app: App, root: HTMLElement): void {
  render(<Frame app={app} />, root);
  effect(() => {
    document.title = `${app.workspace.document.value.name} · TablaCognita`;
  });
  app.view.focus();
}
