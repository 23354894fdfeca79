import { effect } from "@preact/signals";
import { Sparkles } from "lucide-preact";
import { type Action, actionsIn, CONTINUE } from "../../assistant/actions";
import { chatAboutIn, forgetKey } from "../../assistant/choice";
import type { App } from "../app";
import { composeOnSelection } from "../comments/composer";
import { passageToAskAbout } from "../comments/selected";
import { lazy } from "../common/lazy";
import type { Command } from "../shell";
import { recipientOf, showSetUp } from "./goes-to";
import "./assistant.css";

const ChatPanel = lazy(async () => (await import("./chat-panel")).ChatPanel);
const JobsBar = lazy(async () => (await import("./jobs-bar")).JobsBar);

function actOnSelection(app: App, action: Action): unknown {
  const passage = passageToAskAbout(app)?.anchor;
  const answerer = app.assistant.answerers.forRequest();
  // The composer says who will get the text, and has the same actions.
  if (passage && answerer && !app.assistant.answerers.isKnown(answerer))
    return composeOnSelection(app, { isNote: false });
  return (
    passage &&
    app.project.withShown(async (session) => {
      const start = session.state;
      await (await import("./acting")).act(app, { session, start, passage, answerer }, action);
    })
  );
}

/** The writer's own actions and their language change, so the menu's group is kept up to date. */
function listQuickActions(app: App, continueWriting: () => unknown): void {
  const { shell, preferences, assistant } = app;
  const item = (title: string, run: () => unknown): Command => ({
    menu: "selection",
    group: "assistant",
    title,
    run,
  });
  effect(() => {
    const answerer = assistant.answerers.forRequest();
    const items = [
      ...actionsIn(preferences).map((action) =>
        action === CONTINUE
          ? { ...item(action.title, continueWriting), keys: "Mod-Alt-Enter" }
          : item(action.title, () => actOnSelection(app, action)),
      ),
      {
        ...item(`Goes to ${recipientOf(app, answerer)}…`, () => showSetUp(app)),
        isAside: true,
        prepare() {
          assistant.answerers.noteNamed(answerer);
          assistant.warm();
          import("./acting").catch(() => {});
        },
      },
    ];
    const others = shell.commands.filter(({ group }) => group !== "assistant");
    const place = others.findLastIndex(({ group }) => group === "ai") + 1;
    shell.commands.splice(0, shell.commands.length, ...others.toSpliced(place, 0, ...items));
  });
}

export function install(app: App): void {
  const { shell, assistant, preferences } = app;
  app.beforeSignOut.push(() => forgetKey(preferences));
  const continueWriting = () => actOnSelection(app, CONTINUE);
  listQuickActions(app, continueWriting);
  const editActions = async () => (await import("./own-actions")).editOwnActions(app);
  shell.commands.push(
    { menu: "agents", title: CONTINUE.title, run: continueWriting },
    { menu: "agents", group: "set-up", title: "Who answers…", run: () => showSetUp(app) },
    { menu: "agents", group: "set-up", title: "Your quick actions…", run: editActions },
  );
  shell.panels.push({
    id: "chat",
    title: "Chat",
    keys: "Mod-Alt-k",
    Icon: Sparkles,
    Body: () => <ChatPanel app={app} />,
  });
  shell.slots.dock.unshift(() => {
    const actions = assistant.engine.value?.quickActions;
    return actions?.jobs.value.length ? <JobsBar app={app} actions={actions} /> : null;
  });
  assistant.show = async ({ documentId, id, about }) => {
    if (about !== "project") await app.project.open(documentId);
    if (about) chatAboutIn(preferences).value = about;
    else shell.activeThread.value = id;
    shell.openPanel.value = about ? "chat" : "comments";
  };
  assistant.answerers.chosen.subscribe((answerer) => {
    if (answerer && assistant.waiting.size)
      void shell.attempt(async () => (await import("./acting")).startWaiting(app));
  });
}
