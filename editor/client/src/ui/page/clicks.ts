// What can be clicked in the Page view, beside the text: links, footnotes, and the button that allows a site's pictures.
import type { Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { parseAddress } from "../../links/address";
import { LinkScope } from "../../links/scope";
import { allowHost } from "../../project/allowed-hosts";
import { escapeRegExp } from "../../view/matches";
import type { App } from "../app";
import { goTo } from "../common/go-to";

const CLICKABLE = "a[data-note], a[data-citation], button[data-host], .page-rendered a[href^='#']";

async function activate(app: App, target: HTMLElement): Promise<void> {
  const { view, project, preferences } = app;
  const { note, citation, host } = target.dataset;
  const { state } = view;
  const label = escapeRegExp(note ?? citation ?? "");
  if (host) return allowHost(preferences, host);
  if (label) {
    const pattern = note ? String.raw`^[ >]*\[\^${label}\]: ?` : String.raw`(?<!^[ >]*)\[\^${label}\]`;
    const match = new RegExp(pattern, "im").exec(state.doc.toString());
    return void (match && goTo(app, match.index + match[0].length));
  }
  const address = parseAddress(target.getAttribute("href") ?? "//");
  await project.withShown(async (session) => {
    const { follow } = await import("../links/on-demand");
    if (address) await follow(app, new LinkScope(project, session), address);
  });
}

/** CodeMirror passes on no events from within widgets. */
export function pageClicks(app: App): Extension {
  function onMouse(event: MouseEvent): void {
    const target = (event.target as Element).closest<HTMLElement>(CLICKABLE);
    if (!target || event.button) return;
    event.preventDefault();
    if (event.type === "click") void app.shell.attempt(() => activate(app, target));
  }
  return ViewPlugin.define(({ contentDOM }) => {
    const listening = new AbortController();
    for (const type of ["mousedown", "click"] as const)
      contentDOM.addEventListener(type, onMouse, { capture: true, signal: listening.signal });
    return { destroy: () => listening.abort() };
  });
}
