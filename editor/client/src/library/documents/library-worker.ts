// Reads, indexes and searches the stored documents, away from the thread that the writer types in.

import { serve, startThread } from "../../base/threads";
import { ToolError } from "../../protocol/errors";
import { openDatabase, storagePrefix } from "../../storage/database";
import { DocumentStore } from "../../storage/documents";
import { type Browsing, browse } from "../browse";
import { Catalog } from "../catalog";
import { Embedder, type Model, type Progress } from "../similarity/embedder";
import type { ModelServer } from "../similarity/model-files";
import { Vectors } from "../similarity/vectors";
import { answerTool } from "../tools";
import { type FolderReader, FolderSource } from "./folder-source";
import type { ModelWorker } from "./model-worker";
import modelWorkerAddress from "./model-worker.ts?worker";
import { DocumentSource } from "./source";
import { throttled } from "./throttled";

let source: DocumentSource;
let catalog: Catalog;
let withFolder: { source: FolderSource; catalog: Catalog } | null = null;
let embedder: Embedder | null = null;

async function loadInWorker(server: ModelServer, id: string): Promise<Model> {
  const { api, worker } = await startThread<ModelWorker>(modelWorkerAddress);
  await api.load(server, id).catch((error) => {
    worker.terminate();
    throw error;
  });
  return { embed: (passages) => api.embed(passages), close: () => worker.terminate() };
}

const api = {
  async open(accountId: string, onEmbedded: () => void): Promise<void> {
    source = new DocumentSource(new DocumentStore(await openDatabase(accountId, () => {})));
    catalog = new Catalog(source, await Vectors.open(`${storagePrefix(accountId)}-library`));
    catalog.vectors.changed.add(throttled(onEmbedded));
  },

  markChanged(id: string): void {
    source.markChanged(id);
    embedder?.wake();
  },

  setFolder(reader: FolderReader | null): void {
    const both = reader && new FolderSource(reader, source);
    withFolder = both && { source: both, catalog: new Catalog(both, catalog.vectors) };
  },

  setSimilarity(on: boolean): void {
    catalog.similarityOn = on;
  },

  startEmbedding(report: (progress: Progress) => void): void {
    embedder = new Embedder(source, catalog.vectors, {
      server: { address: origin },
      load: loadInWorker,
      report: throttled(report),
    });
  },

  async stopEmbeddingAndErase(): Promise<void> {
    await embedder?.stop();
    embedder = null;
    await catalog.vectors.remove(() => true);
  },

  /** An error's code and details would not survive being thrown across threads. */
  async answer(tool: string, args: object, isShared: boolean) {
    try {
      if (withFolder) {
        withFolder.source.isShared = isShared;
        withFolder.catalog.similarityOn = catalog.similarityOn;
      }
      return { result: await answerTool(tool, args, withFolder?.catalog ?? catalog) };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { failure: { code: error.code, message: error.message } };
    }
  },

  browse: (browsing: Browsing, limit: number) => browse(browsing, limit, catalog),

  async idOf(url: string): Promise<string | null> {
    await source.refresh();
    return source.find(url)?.id ?? null;
  },
};

export type LibraryWorker = typeof api;
serve(api);
