import type { Extension } from "@codemirror/state";
import { pageView } from "../../view/page";
import type { App } from "../app";

/** All that a document's state gains while the Page view shows. */
export function load(_app: App): Extension {
  return pageView();
}
