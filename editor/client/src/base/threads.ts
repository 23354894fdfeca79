import { expose, type Remote, wrap } from "comlink";

/**
 * Starts a worker and waits until it is ready. Rejects if its script fails to load, as calls to it would hang for
 * ever.
 */
export function startThread<Api>(address: string): Promise<{ api: Remote<Api>; worker: Worker }> {
  const worker = new Worker(address, { type: "module" });
  return new Promise((resolve, reject) => {
    worker.addEventListener("message", () => resolve({ api: wrap<Api>(worker), worker }), { once: true });
    worker.addEventListener("error", () =>
      reject(new Error("Part of the editor could not be loaded. Reload the page.")),
    );
  });
}

/** The worker's side of `startThread`. */
export function serve(api: object): void {
  expose(api);
  postMessage("ready");
}
