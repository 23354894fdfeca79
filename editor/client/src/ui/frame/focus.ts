import type { App } from "../app";
import { returnToText } from "../common/go-to";
import { GO_TO_QUESTION_KEYS } from "../dialogs/writer";
import type { Command, Panel } from "../shell";
import { togglePanel } from "./side";

const QUESTION = ".dialog.unprompted[open]";
/** In the order that F6 visits them. */
const REGIONS = [
  QUESTION,
  ".toolbar",
  ".rail",
  ".panel",
  ".source",
  ".preview-pane",
  ".dock",
  ".status-bar",
  ".notices",
];
const FOCUSABLE = "button:enabled, input, select, a[href], [tabindex='0']";

function enter({ view }: App, region: HTMLElement | null): void {
  if (region?.matches(".source")) view.focus();
  else if (region?.matches(".panel"))
    (
      region.querySelector<HTMLElement>("[data-entry] textarea") ??
      region.querySelector<HTMLElement>(`.panel-body :is(${FOCUSABLE})`) ??
      region
    ).focus();
  else (region?.matches("[tabindex]") ? region : region?.querySelector<HTMLElement>(FOCUSABLE))?.focus();
}

function step(app: App, by: 1 | -1): void {
  const regions = REGIONS.flatMap((selector) => document.querySelector<HTMLElement>(selector) ?? []).filter(
    (region) =>
      region.checkVisibility({ visibilityProperty: true }) &&
      (region.matches("[tabindex]") || region.querySelector(FOCUSABLE)),
  );
  const index = regions.findIndex((region) => region.contains(document.activeElement));
  enter(app, regions.at((index + by) % regions.length) ?? null);
}

/** Ways around the page by keyboard. */
export function install(app: App): void {
  app.shell.commands.push(
    { title: "Next part of the page", keys: "F6", run: () => step(app, 1) },
    { title: "Previous part of the page", keys: "Shift-F6", run: () => step(app, -1) },
    {
      menu: "agents",
      group: "questions",
      title: "Go to the agent's question",
      keys: GO_TO_QUESTION_KEYS,
      enabled: () => app.dialogs.questions.value.length > 0,
      run: () => enter(app, document.querySelector(QUESTION)),
    },
  );
}

export function panelCommand(app: App, { id, title, keys, enabled }: Panel): Command {
  const { shell } = app;
  const isOpen = () => shell.openPanel.value === id;
  function run(): void {
    togglePanel(shell, id);
    if (!isOpen()) returnToText(app);
    // Once it is drawn.
    else setTimeout(() => enter(app, document.querySelector(".panel")));
  }
  return { menu: "view", group: "panels", title, keys, enabled, checked: isOpen, run };
}
