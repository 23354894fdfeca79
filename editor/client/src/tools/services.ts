import type { Preferences } from "../storage/preferences";
import { WriterActivity } from "../workspace/activity";
import { takeAutomaticSnapshots } from "../workspace/automatic-snapshots";
import type { Workspace } from "../workspace/workspace";
import type { Services, Writer } from "./context";
import { EventQueues } from "./events/queues";

export function createServices(workspace: Workspace, preferences: Preferences, writer: Writer): Services {
  const events = new EventQueues();
  takeAutomaticSnapshots(workspace);
  return { workspace, preferences, writer, events, activity: new WriterActivity(workspace) };
}
