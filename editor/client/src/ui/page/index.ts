// Only the switch. The Page view itself is loaded when it is first chosen.
import { Compartment, type Extension, type StateEffect } from "@codemirror/state";
import type { App } from "../app";

const SOURCE: Extension = [];

export function install(app: App): void {
  const { project, shell, view } = app;
  const look = new Compartment();
  let page: Extension | undefined;
  let keepPlace: typeof import("./on-demand").keepPlace | undefined;

  function apply(effects: StateEffect<unknown>[] = []): void {
    const session = project.shown.peek();
    const wanted = (shell.pageShown.peek() && page) || SOURCE;
    if (session?.isOpen && look.get(session.state) !== wanted)
      session.dispatch({ effects: [look.reconfigure(wanted), ...effects] });
  }

  project.addExtension(look.of(SOURCE));
  // Once every listener has heard of the new document.
  project.switched.add(() => queueMicrotask(apply));
  shell.pageShown.subscribe((shown) =>
    shell.attempt(async () => {
      if (shown && !page) {
        const loaded = await import("./on-demand");
        page ??= loaded.load(app);
        keepPlace = loaded.keepPlace;
      }
      apply(keepPlace?.(view));
    }),
  );
}
