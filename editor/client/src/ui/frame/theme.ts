import type { App } from "../app";

const THEMES = { system: "Same as the system", light: "Light", dark: "Dark" };

export function install({ shell, preferences }: App): void {
  const chosen = preferences.shared("theme", "system");
  chosen.subscribe((theme) => {
    document.documentElement.dataset.theme = theme;
  });
  for (const [theme, title] of Object.entries(THEMES)) {
    shell.commands.push({
      menu: "view",
      group: "theme",
      title,
      checked: () => chosen.value === theme,
      run: () => (chosen.value = theme),
    });
  }
}
