import type { Extension } from "@codemirror/state";
import { pageView } from "../../view/page";
import { linkCard } from "../../view/page/link-card";
import type { App } from "../app";
import { followAt } from "../links";
import type { PreviewText } from "../preview/text";
import { pageClicks } from "./clicks";
import { commentMargin } from "./margin";
import { selectionToolbar } from "./selection-toolbar";

export { keepPlace } from "../../view/page/steady";

/** All that a document's state gains while the Page view shows. */
export function load(app: App): Extension {
  const { surroundings } = (app.shell.previewText.peek() as PreviewText).preview;
  const card = linkCard((position) => void app.shell.attempt(() => followAt(app, position)));
  return [pageView(surroundings), pageClicks(app), card, selectionToolbar(app), commentMargin(app)];
}
