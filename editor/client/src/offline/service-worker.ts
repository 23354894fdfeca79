// Serves the editor while offline. The page names its release in a header, so this worker needn't change with each
// release.
import { sleep } from "../base/sleep";
import { forgetPage, keptPage } from "./kept-page";
import { checkIdentity, keepLatest, keptFile } from "./releases";

// TypeScript's worker library cannot be loaded beside the DOM's, so this is the part that is used.
interface WorkerEvent extends MessageEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

const HASHED_FILE = /^\/static\/dist\/[^/]+-[0-9A-Z]{8}\.\w+$/;
const SIGN_IN = /^\/accounts\/(login|signup)\//;
/** How long a server that neither answers nor fails keeps the writer from their text. */
const NETWORK_TIMEOUT_MS = 4000;

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  // One at a time, or one release's files could be removed while they are being gathered.
  const keeping = navigator.locks.request("tablacognita-keeping", keepLatest);
  event.waitUntil(keeping.then((release) => event.source?.postMessage(release)));
});

self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const { origin, pathname } = new URL(url);
  if (origin !== location.origin || method !== "GET") return;
  if (mode !== "navigate") {
    if (HASHED_FILE.test(pathname)) event.respondWith(keptFile(pathname));
  } else if (pathname === "/") event.respondWith(editorPage(event.request));
  else if (SIGN_IN.test(pathname)) event.respondWith(signInPage(event.request));
});

function editorPage(request: Request): Promise<Response> {
  const fetching = fetch(request).then(async (page) => {
    await checkIdentity(page);
    return page;
  });
  return unlessServerIsAway(fetching, keptPage);
}

/** The server shows the form only to someone who is signed out. Without the server, Back leads to the editor. */
function signInPage(request: Request): Promise<Response> {
  const fetching = fetch(request).then(async (page) => {
    if (page.ok) await forgetPage();
    return page;
  });
  return unlessServerIsAway(fetching, async () => (await keptPage()) && Response.redirect("/"));
}

async function unlessServerIsAway(
  fetching: Promise<Response>,
  instead: () => Promise<Response | undefined>,
): Promise<Response> {
  const page = await Promise.race([fetching, sleep(NETWORK_TIMEOUT_MS)]).catch(() => null);
  return page && page.status < 500 ? page : ((await instead()) ?? fetching);
}
