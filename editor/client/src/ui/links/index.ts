// Only what must answer an event at once. The rest is loaded for a folder, or for the first link or picture.
import "./links.css";
import { EditorView } from "@codemirror/view";
import type { App } from "../app";
import { IS_APPLE } from "../common/keys";
import { loadLinks } from "./load";

export const followAt = (app: App, position: number) =>
  app.project.withShown(async (session) => {
    const { state } = session;
    await (await import("./on-demand")).followInSource(app, session, state, position);
  });

export function install(app: App): void {
  const { project, shell, view } = app;
  shell.commands.push({
    title: "Open the link at the cursor",
    keys: "Alt-Enter",
    inText: true,
    run: () => followAt(app, view.state.selection.main.head),
  });
  project.addExtension(
    EditorView.domEventHandlers({
      mousedown(event) {
        const isOnLink = (event.target as Element).closest(".md-link, .md-address, .md-broken");
        if (event.button || !(IS_APPLE ? event.metaKey : event.ctrlKey) || !isOnLink) return false;
        void shell.attempt(() => followAt(app, view.posAtCoords(event, false)));
        return true;
      },
    }),
  );
  project.switched.add((session) => project.folders.current.peek()?.pathOf(session) && loadLinks(app));
}
