import { startCompletion } from "@codemirror/autocomplete";
import type { Compartment, StateCommand } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import { setHeading } from "../../view/markdown/blocks/headings";
import { insertTable } from "../../view/markdown/blocks/insert";
import { toggleList } from "../../view/markdown/blocks/list-kinds";
import { toggleCodeBlock, toggleQuote } from "../../view/markdown/blocks/wrapping";
import { queryAt, slashMenu } from "../../view/markdown/slash";
import { TABLE_ACTIONS, type TableAction } from "../../view/markdown/tables/actions";
import { tableCursor } from "../../view/markdown/tables/find";
import type { App } from "../app";
import { chooseFiles } from "../common/choose-files";
import { addPictures } from "../links/add-pictures";
import type { Command } from "../shell";

const COMMANDS = {
  number: toggleList("number"),
  bullet: toggleList("bullet"),
  task: toggleList("task"),
  quote: toggleQuote,
  code: toggleCodeBlock,
  table: insertTable,
} satisfies Record<string, StateCommand>;

/** A number is a heading's level. */
export type BlockName = keyof typeof COMMANDS | "picture" | number;

export interface Formatting {
  run(name: BlockName, session: DocumentSession): void;
  isInTable(): boolean;
}

async function choosePictures(app: App): Promise<void> {
  const { project, shell } = app;
  const { id } = project.shown.peek();
  const files = await chooseFiles({ accept: "image/*", multiple: true });
  if (!files) return;
  if (project.shown.peek().id === id) addPictures(app, files);
  else shell.notify("The picture was not added, because another document is open now.", "error");
}

function tableMenuItem({ shell, view }: App, { title, group, command, applies, isOn }: TableAction): Command {
  const holds = (test?: TableAction["applies"]) => {
    const cursor = tableCursor(view.state);
    return cursor !== null && (test?.(cursor, view.state) ?? true);
  };
  return {
    menu: "format",
    group,
    title,
    listed: () => holds(),
    enabled: () => shell.sourceShown.value && holds(applies),
    checked: isOn && (() => holds(isOn)),
    run: () => command(view),
  };
}

/** Puts the slash menu in `slot`, in each document that is shown. */
export function install(app: App, slot: Compartment): Formatting {
  const { project, shell, view } = app;
  const extension = slashMenu(() => choosePictures(app));
  function extend(): void {
    const session = project.shown.peek();
    if (session.isOpen && slot.get(session.state) !== extension)
      session.dispatch({ effects: slot.reconfigure(extension) });
  }
  extend();
  // Once every listener has heard of the new document.
  project.switched.add(() => queueMicrotask(extend));
  // The slash that all this was loaded for.
  if (view.hasFocus && queryAt(view.state) !== undefined) startCompletion(view);
  shell.commands.push(...Object.values(TABLE_ACTIONS).map((action) => tableMenuItem(app, action)));

  return {
    isInTable: () => tableCursor(view.state) !== null,
    run(name, session) {
      if (name === "picture") return choosePictures(app);
      const command = typeof name === "number" ? setHeading(name) : COMMANDS[name];
      if (!command({ state: session.state, dispatch: (transaction) => session.apply(transaction) }))
        shell.notify("That format cannot be given to the text at the cursor.");
    },
  };
}
