// Only the switch. The Page view itself is loaded when it is first chosen.
import { Compartment, type Extension } from "@codemirror/state";
import type { App } from "../app";

const SOURCE: Extension = [];

export function install(app: App): void {
  const { project, shell } = app;
  const look = new Compartment();
  let page: Extension | undefined;

  function apply(): void {
    const session = project.shown.peek();
    const wanted = (shell.pageShown.peek() && page) || SOURCE;
    if (session?.isOpen && look.get(session.state) !== wanted)
      session.dispatch({ effects: look.reconfigure(wanted) });
  }

  project.addExtension(look.of(SOURCE));
  // Once every listener has heard of the new document.
  project.switched.add(() => queueMicrotask(apply));
  shell.pageShown.subscribe((shown) =>
    shell.attempt(async () => {
      if (shown) page ??= (await import("./on-demand")).load(app);
      apply();
    }),
  );
}
