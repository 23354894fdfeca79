import "katex/dist/katex.css";
import "../../preview/prose.css";
import "../../preview/export/fit.css";
import "./preview.css";
import { computed, signal } from "@preact/signals";
import { LivePreview } from "../../preview/live/preview";
import { isKeystroke } from "../../state/authorship";
import type { App } from "../app";
import { connectLinks } from "../links/load";
import { installClicks } from "./clicks";
import { installExport } from "./export";
import { installHosts, reachableFrom } from "./hosts";
import { installEdgeKeys } from "./keys";
import { keepPlaces } from "./place";
import { installPrint } from "./print";
import { ScrollSync } from "./scroll-sync";
import { PreviewText } from "./text";
import { watchScheme } from "./theme";

export function install(app: App): void {
  const { shell, project } = app;
  const tabShown = signal(!document.hidden);
  document.addEventListener("visibilitychange", () => {
    tabShown.value = !document.hidden;
  });
  const active = computed(() => tabShown.value && shell.previewShown.value);
  const scheme = watchScheme(app);
  const connect = (fragment: DocumentFragment) => connectLinks(app, fragment);
  const surroundings = computed(() => ({ reachable: reachableFrom(app), theme: scheme.value, connect }));
  const preview = new LivePreview(shell.previewPane, app.view.state.doc, active, surroundings);
  project.switched.add(({ state }) => preview.open(state.doc));
  project.changed.add((transaction) => {
    if (transaction.docChanged)
      preview.edit(transaction.changes, transaction.newDoc, isKeystroke(transaction));
  });
  preview.failure.subscribe((reason) => reason && shell.notify(`The preview stopped. ${reason}`, "error"));

  shell.previewText.value = new PreviewText(preview, shell.previewPane, project);
  const sync = new ScrollSync(app, preview);
  installClicks(app, preview, sync);
  installEdgeKeys(app, preview);
  keepPlaces(app, sync);
  installHosts(app);
  installExport(app, preview.sheet);
  installPrint(app, preview.samples);
}
