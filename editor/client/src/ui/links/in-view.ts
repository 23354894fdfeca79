// Links and pictures for whichever document is in view.
import { StateEffect } from "@codemirror/state";
import { LinkScope } from "../../links/scope";
import { addressOf, LINKS } from "../../preview/local/elements";
import { LiveLinks } from "../../preview/local/live";
import type { DocumentSession } from "../../project/session";
import { completionList } from "../../view/completion";
import { brokenLinks } from "../../view/links/broken";
import { linkCompletion } from "../../view/links/complete";
import type { App } from "../app";
import { follow } from "./follow";

const PANES = ":is(.preview-pane, .page-rendered)";

/** Gives the function that connects a newly rendered part. */
export function install(app: App): (root: ParentNode) => void {
  const { project, shell, view } = app;
  const extended = new WeakSet<DocumentSession>();
  let hasShownFolder = false;

  function extendSource(scope: LinkScope): void {
    const { session } = scope;
    if (!session.isOpen || extended.has(session)) return;
    extended.add(session);
    // Completion's timers outlive the document that started them, and throw if the next one has no list.
    const extension = scope.folder ? [brokenLinks(scope), linkCompletion(scope)] : completionList;
    session.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }

  function attach(session: DocumentSession): LiveLinks {
    const scope = new LinkScope(project, session);
    hasShownFolder ||= Boolean(scope.folder);
    // Once every listener has heard of the new document.
    if (hasShownFolder) queueMicrotask(() => extendSource(scope));
    // On loading, the Page view is drawn before it is put in the document.
    return new LiveLinks(scope, () => [...document.querySelectorAll(PANES), view.contentDOM]);
  }

  let live = attach(project.shown.peek());
  project.switched.add((session) => {
    live.close();
    live = attach(session);
  });

  function onActivate(event: MouseEvent | KeyboardEvent): void {
    if ("key" in event && event.key !== "Enter") return;
    const link = (event.target as Element).closest?.<HTMLElement>(`${PANES} ${LINKS}[role=link]`);
    const address = link && addressOf(link);
    if (!address) return;
    event.preventDefault();
    event.stopPropagation();
    void shell.attempt(() => follow(app, live.scope, address));
  }
  for (const type of ["click", "keydown"] as const) addEventListener(type, onActivate, true);

  return (root) => live.connect(root);
}
