import type { Signal } from "@preact/signals-core";
import { proxy, type Remote } from "comlink";
import { startThread } from "../../base/threads";
import type { Project } from "../../project/project";
import { LOOSE } from "../../storage/paths";
import type { Progress } from "../similarity/embedder";
import { readerOf } from "./folder-reader";
import type { LibraryWorker } from "./library-worker";
import workerAddress from "./library-worker.ts?worker";

export type Client = Remote<LibraryWorker>;

/** Starts this tab's library worker, and forwards changes of documents and settings to it. */
export async function connect(
  project: Project,
  accountId: string,
  similarity: Signal<boolean>,
  changed: () => void,
): Promise<Client> {
  const { api } = await startThread<LibraryWorker>(workerAddress);
  await api.open(accountId, proxy(changed));
  let stopReading = () => {};
  project.folders.current.subscribe((folder) => {
    stopReading();
    const [reader, stop] = folder ? readerOf(folder, project) : [null, () => {}];
    stopReading = stop;
    void api.setFolder(reader && proxy(reader));
  });
  project.documents.changed.add((id, place) => {
    if (place.project !== LOOSE) return;
    void api.markChanged(id);
    changed();
  });
  similarity.subscribe((on) => {
    void api.setSimilarity(on);
    changed();
  });
  return api;
}

/** Embeds pages until `signal` says that similarity was switched off. */
export async function embedUntil(
  signal: AbortSignal,
  worker: Client,
  progress: Signal<Progress | null>,
): Promise<void> {
  const report = (latest: Progress | null) => {
    if (!signal.aborted) progress.value = latest;
  };
  await worker.startEmbedding(proxy(report));
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  await worker.stopEmbeddingAndErase();
}
