import { randomId } from "../base/random-id";
import type { Project } from "../project/project";
import type { AnswerCall } from "../protocol/calls";
import { standaloneKey } from "../protocol/standalone-key";
import { RELOAD_WAIT_MS, takeLock } from "../storage/locks";
import type { Preferences } from "../storage/preferences";
import { agentsPaused, agentsSuggest } from "../tools/gate";
import { addressOf } from "../tools/naming";
import { Connection } from "./connection";

/**
 * This tab's ID, which survives a reload. A duplicated tab inherits it, finds its lock taken, and picks a new one.
 */
async function claimSessionId(preferences: Preferences): Promise<string> {
  const id = preferences.ofTab<string | null>("session-id", null);
  if (id.value && (await takeLock(id.value, RELOAD_WAIT_MS))) return id.value;
  id.value = randomId("tab");
  await takeLock(id.value);
  return id.value;
}

export async function createTabConnection(
  accountId: string,
  { project, preferences }: { project: Project; preferences: Preferences },
  answer: AnswerCall,
): Promise<Connection> {
  const connection = new Connection({
    address: location.origin,
    hello: {
      kind: "editor",
      session_id: await claimSessionId(preferences),
      account_id: accountId,
      // Read at each attempt, as another tab may have been let in since the last.
      get key() {
        return standaloneKey();
      },
    },
    answer,
    describe: () => ({
      document_name: project.shown.peek().record.peek().name,
      document: addressOf(project, project.shown.peek().record.peek()),
      folder: project.folders.current.peek()?.name,
      folder_id: project.folders.current.peek()?.id,
      focused: document.hasFocus(),
      paused: agentsPaused(preferences).peek(),
      suggests: agentsSuggest(preferences).peek(),
    }),
  });
  // Timers crawl in a hidden tab, so these are reasons not to wait for the next retry.
  const retry = () => ["offline", "signed-out"].includes(connection.status.peek()) && connection.connect();
  addEventListener("online", retry);
  document.addEventListener("visibilitychange", retry);
  connection.status.subscribe((status) => {
    document.documentElement.dataset.connection = status;
  });
  return connection;
}
