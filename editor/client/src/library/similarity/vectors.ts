import type { IDBPDatabase } from "idb";
import { Listeners } from "../../base/listeners";
import { openStore } from "../database";

export interface Embedding {
  /** The entry's ID and version. */
  id: string;
  version: string;
  model: string;
  /** A unit vector. */
  vector: Float32Array;
}

interface Change {
  added: Embedding[];
  removed: string[];
}

const STORE = "vectors";

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

/** The stored embeddings, also held in memory and the same in every tab. */
export class Vectors {
  readonly all = new Map<string, Embedding>();
  readonly changed = new Listeners();
  private readonly otherTabs: BroadcastChannel;

  static async open(name: string): Promise<Vectors> {
    const vectors = new Vectors(await openStore(name, STORE));
    for (const embedding of await vectors.database.getAll(STORE)) vectors.all.set(embedding.id, embedding);
    return vectors;
  }

  private constructor(private readonly database: IDBPDatabase) {
    this.otherTabs = new BroadcastChannel(database.name);
    this.otherTabs.onmessage = ({ data }) => this.apply(data);
  }

  add(embedding: Embedding): Promise<void> {
    return this.write({ added: [embedding], removed: [] });
  }

  async remove(unwanted: (embedding: Embedding) => boolean): Promise<void> {
    const removed = [...this.all.values()].filter(unwanted).map(({ id }) => id);
    if (removed.length) await this.write({ added: [], removed });
  }

  /** The other pages by cosine similarity, nearest first. */
  nearest(target: Embedding): Array<{ id: string; similarity: number }> {
    return [...this.all.values()]
      .filter(({ id, model }) => id !== target.id && model === target.model)
      .map(({ id, vector }) => ({ id, similarity: dot(vector, target.vector) }))
      .sort((a, b) => b.similarity - a.similarity);
  }

  private async write(change: Change): Promise<void> {
    const { store, done } = this.database.transaction(STORE, "readwrite");
    await Promise.all([
      ...change.added.map((embedding) => store.put(embedding)),
      ...change.removed.map((id) => store.delete(id)),
      done,
    ]);
    this.otherTabs.postMessage(change);
    this.apply(change);
  }

  private apply({ added, removed }: Change): void {
    for (const embedding of added) this.all.set(embedding.id, embedding);
    for (const id of removed) this.all.delete(id);
    this.changed.notify();
  }
}
