// The extension's service worker. Only listeners that are added synchronously can wake it, so each awaits `started`
// itself.
import { Companion, type Controls } from "./companion";
import { showIcon } from "./icon";

export interface Request {
  method: keyof Controls;
  args: unknown[];
}

const started = Companion.start();

void started.then((companion) => {
  companion.settings.subscribe(({ paused }) => showIcon(paused));
  // Sending fails whenever no popup is open, which is harmless.
  companion.changed.add(() => chrome.runtime.sendMessage("changed").catch(() => {}));
});

chrome.tabs.onUpdated.addListener(async (_id, change, tab) => {
  // Until a page has loaded, its tab may still carry the last page's title.
  if (tab.status !== "complete") return;
  const { visits } = await started;
  if (change.status || change.url) await Promise.all([visits.record(tab), visits.stopIgnoringClosed()]);
  else if (change.title) await visits.retitle(tab);
});

chrome.tabs.onRemoved.addListener(async (_id, { isWindowClosing }) => {
  // A window's tabs may come back when the browser next starts.
  if (!isWindowClosing) await (await started).visits.stopIgnoringClosed();
});

chrome.tabs.onActivated.addListener(async ({ tabId }) => {
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  if (tab?.status === "complete") await (await started).visits.record(tab);
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason !== "install") return;
  for (const tab of await chrome.tabs.query({})) await (await started).visits.record(tab);
});

chrome.runtime.onMessage.addListener(({ method, args }: Request, _sender, respond) => {
  started
    .then((companion) => Reflect.apply(companion[method], companion, args))
    .then(
      (result) => respond({ result }),
      (error: Error) => respond({ error: error.message }),
    );
  return true;
});

// The browser stops an idle worker. Starting is what connects, so these have only to wake it.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
