// The Format menu's names and keys. What they do is loaded for the first command, table or slash.
// A table's own keys are here from the start, or they would mean something else until then.
import { Compartment } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tableKeys } from "../../view/markdown/tables/keys";
import type { App } from "../app";
import type { BlockName, Formatting } from "./on-demand";

/** Ctrl on a Mac too, where ⌘⇧3 and its neighbours take screenshots. */
const digit = (number: number) => `Ctrl-Shift-${number}`;

const MENU: Array<[group: string, title: string, name: BlockName, keys?: string]> = [
  ["level", "Paragraph", 0, digit(0)],
  ...([1, 2, 3, 4, 5, 6] as const).map((level): (typeof MENU)[0] => [
    "level",
    `Heading ${level}`,
    level,
    digit(level),
  ]),
  ["list", "Numbered list", "number", digit(7)],
  ["list", "Bullet list", "bullet", digit(8)],
  ["list", "Task list", "task", digit(9)],
  ["block", "Quote", "quote", "Mod-Shift-."],
  ["block", "Code block", "code", "Ctrl-Alt-c"],
  ["insert", "Insert a table", "table"],
  ["insert", "Insert a picture…", "picture"],
];

export function install(app: App): void {
  const { project, shell } = app;
  const slot = new Compartment();
  let loading: Promise<Formatting> | undefined;
  let loaded: Formatting | undefined;
  let isAskedFor = false;

  async function load(): Promise<Formatting> {
    loading ??= import("./on-demand").then(({ install }) => install(app, slot));
    loaded = await loading.finally(() => (loading = undefined));
    return loaded;
  }

  for (const [group, title, name, keys] of MENU)
    shell.commands.push({
      menu: "format",
      group,
      title,
      keys,
      inText: true,
      enabled: () => shell.sourceShown.value,
      listed: () => !loaded?.isInTable(),
      run: () => project.withShown(async (session) => (loaded ?? (await load())).run(name, session)),
    });

  project.addExtension([
    tableKeys,
    slot.of([]),
    EditorView.updateListener.of(({ view: { state, viewport } }) => {
      if (loaded || isAskedFor || !/\||^[ \t>]*\//m.test(state.sliceDoc(viewport.from, viewport.to))) return;
      isAskedFor = true;
      void shell.attempt(load);
    }),
  ]);
}
