import type { Extension } from "@codemirror/state";
import { pageView } from "../../view/page";
import type { App } from "../app";
import type { PreviewText } from "../preview/text";
import { pageClicks } from "./clicks";
import { commentMargin } from "./margin";
import { selectionToolbar } from "./selection-toolbar";

export { keepPlace } from "../../view/page/steady";

/** All that a document's state gains while the Page view shows. */
export function load(app: App): Extension {
  const { surroundings } = (app.shell.previewText.peek() as PreviewText).preview;
  return [pageView(surroundings), pageClicks(app), selectionToolbar(app), commentMargin(app)];
}
