import { computed } from "@preact/signals-core";
import { Assistant } from "./assistant";
import { createTabConnection } from "./connection/tab-connection";
import { answerLibraryCalls } from "./library";
import { Project } from "./project/project";
import { keepStandaloneKey } from "./protocol/standalone-key";
import type { Closing } from "./storage/database";
import { Preferences } from "./storage/preferences";
import { forwardInBatches } from "./tools/events/batches";
import { answerOnDemand } from "./tools/on-demand";
import { createServices } from "./tools/services";
import { draw, installFeatures } from "./ui";
import { Exit, leavePage } from "./ui/account/exit";
import { hasLeft } from "./ui/account/sign-in";
import type { App } from "./ui/app";
import { Dialogs } from "./ui/dialogs";
import { createWriter } from "./ui/dialogs/writer";
import { openWhenFree, sayInstead } from "./ui/opening";
import type { PageConfig } from "./ui/page-config";
import { Shell } from "./ui/shell";
import { catchUpOnInput } from "./view/catch-up";
import { createEditorView } from "./view/editor";

const CLOSED: Record<Closing, string> = {
  erased: "the browser's storage was erased. Save your text, then reload",
  lost: "the browser closed its storage. Save your text, then reload",
  upgraded: "a newer version of the editor was opened in another tab. Save your text, then reload",
};

async function start(config: PageConfig, root: HTMLElement): Promise<void> {
  if (!isSecureContext) throw new Error("Browsers keep documents only for an https or localhost address.");
  if (config.standalone) keepStandaloneKey(config.key);
  // The page may be the copy that was kept for offline use.
  if (hasLeft(config)) return leavePage(config);
  const exit = new Exit(config);
  const preferences = new Preferences(config.accountId);
  const database = await openWhenFree(config.accountId, root, (why) => {
    for (const session of project.sessions) session.hurry();
    project.closedBecause.value = CLOSED[why];
    if (why === "erased") exit.end(why);
  });
  const project = new Project(database, preferences);
  const view = createEditorView(project);
  catchUpOnInput(project, view);
  const shell = new Shell();
  const dialogs = new Dialogs(() => view.focus(), exit.cover.isOn);
  const services = createServices(project, preferences, createWriter(view, dialogs, shell));
  const answer = answerOnDemand(services, answerLibraryCalls(services));
  const connection = await createTabConnection(config.accountId, services, answer);
  forwardInBatches(services, (event) => connection.announce(services.otherTabs.withOrigin(event)));

  const app: App = {
    ...services,
    config,
    view,
    connection,
    assistant: new Assistant(services, connection, config.assistant ?? null),
    shell,
    dialogs,
    exit,
    savers: new Map(),
    beforeSignOut: [],
  };
  installFeatures(app);
  await project.start();
  services.otherTabs.join(
    connection.sessionId,
    computed(() => connection.status.value === "online"),
  );
  draw(app, root);
  connection.connect();
  exit.watch(app);
}

const root = document.getElementById("app") as HTMLElement;
start(JSON.parse(document.getElementById("config")?.textContent ?? ""), root).catch((error: Error) => {
  sayInstead(root, `TablaCognita could not start. ${error.message}`);
  reportError(error);
});
