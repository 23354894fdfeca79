// Only the commands, and the chosen type, which the first drawing needs. The rest is loaded when it is asked for.
import { signal } from "@preact/signals";
import type { App } from "../app";

export function install(app: App): void {
  const { shell, preferences, view } = app;
  const load = () => import("./on-demand");
  const isFocused = signal(false);
  const type = preferences.shared<Record<string, string>>("type", {});
  type.subscribe((chosen) => {
    for (const name of ["font", "size", "width"])
      document.documentElement.style.setProperty(`--page-${name}`, chosen[name] ?? "");
    view.requestMeasure();
  });
  async function palette(): Promise<void> {
    // What is typed while its code loads must not land in the text.
    view.contentDOM.blur();
    await (await load()).showPalette(app);
  }
  shell.commands.push(
    {
      menu: "view",
      group: "writing",
      title: "Font, size and width…",
      run: async () => (await load()).chooseType(app, type),
    },
    {
      menu: "view",
      group: "writing",
      title: "Focus mode",
      keys: "Mod-Alt-z",
      checked: () => isFocused.value,
      run: async () => (await load()).toggleFocusMode(app, isFocused),
    },
    { menu: "view", group: "help", title: "Command palette…", keys: "Mod-Shift-p", run: palette },
    // Firefox keeps those keys for itself.
    { title: "Command palette…", keys: "F1", run: palette },
  );
}
