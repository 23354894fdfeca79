import type { App } from "../app";
import { type Choice, pick } from "../common/picker";
import type { Command } from "../shell";

const RECENT = 5;
/** Their commands' titles make sense only beside each other, as in a menu. */
const NAMED_GROUPS: Record<string, string> = { theme: "Theme", panels: "Panels", assistant: "Assistant" };

const nameOf = ({ title }: Command) => title.replace("…", "");

function placeOf({ menu, group = "" }: Command): string {
  return [menu?.replace(/./, (first) => first.toUpperCase()), NAMED_GROUPS[group]]
    .filter(Boolean)
    .join(" › ");
}

/** A command that is in two menus is listed once, with whichever keys it has. */
function choicesOf({ shell, view }: App): Array<Choice & { command: Command }> {
  const hasSelection = !view.state.selection.main.empty;
  const same = Map.groupBy(shell.commands, ({ run }) => run);
  return [...same.values()].map((twins) => {
    const command = twins.find(({ menu }) => menu && menu !== "selection") ?? (twins[0] as Command);
    // One with keys has to cope without a selection.
    const needsSelection = command.menu === "selection" && !command.keys && !command.isAside;
    return {
      command,
      text: `${command.title} ${placeOf(command)}`,
      nameLength: command.title.length,
      keys: shell.keysOf(command),
      isChecked: command.checked?.(),
      isDisabled: command.enabled?.() === false || (needsSelection && !hasSelection),
    };
  });
}

export async function showPalette(app: App): Promise<void> {
  const recent = app.preferences.shared<string[]>("recent-commands", []);
  const choices = choicesOf(app).filter(({ command }) => nameOf(command) !== "Command palette");
  const latest = recent.peek().flatMap((text) => choices.find((choice) => choice.text === text) ?? []);
  for (const choice of latest) choice.isRecent = true;
  const byMenu = [...Map.groupBy(choices, ({ command }) => command.menu).entries()]
    .sort(([a], [b]) => Number(!a) - Number(!b))
    .flatMap(([, inMenu]) => inMenu);
  const chosen = await pick(app.dialogs, {
    title: "Command palette",
    label: "Command",
    nothing: "No command has those letters in its name.",
    choices: [...new Set([...latest, ...byMenu])],
    listed: choices.length,
  });
  if (!chosen) return;
  recent.value = [...new Set([chosen.text, ...recent.peek()])].slice(0, RECENT);
  // Once the dialog has given the focus back, and before the next key.
  await new Promise<void>(queueMicrotask);
  if (chosen.command.enabled?.() === false) throw new Error(`“${nameOf(chosen.command)}” can't be done now.`);
  await chosen.command.run();
}
