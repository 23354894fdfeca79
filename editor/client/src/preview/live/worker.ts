import { type Remote, wrap } from "comlink";
import type { Engine } from "../engine";

export async function startWorker(): Promise<Remote<Engine>> {
  const { address } = await import("../engine");
  const worker = new Worker(address, { type: "module", name: "preview" });
  const engine = wrap<Engine>(worker);
  const failure = new Promise((_resolve, reject) => {
    worker.onerror = () => reject(new Error("Its code could not be loaded. Reload the page."));
  });
  // A worker that failed to load would leave every call waiting.
  await Promise.race([engine.locate(""), failure]);
  return engine;
}
