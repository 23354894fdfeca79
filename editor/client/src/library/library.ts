import { type Signal, signal } from "@preact/signals-core";
import { Listeners } from "../base/listeners";
import type { Project } from "../project/project";
import type { Preferences } from "../storage/preferences";
import type { Client } from "./documents/client";
import type { Progress } from "./similarity/embedder";

export interface LibraryServices {
  project: Project;
  preferences: Preferences;
}

const loadClient = () => import("./documents/client");
const libraries = new WeakMap<Project, Library>();

/** A tab's side of the library of stored documents. Its worker starts when something first needs it. */
export class Library {
  /** Whether agents may read it. */
  readonly shared: Signal<boolean>;
  readonly similarity: Signal<boolean>;
  /** Written by whichever tab is embedding. */
  readonly progress: Signal<Progress | null>;
  /** Whether an agent was refused access, and the writer hasn't yet answered the offer to share. */
  readonly wanted = signal(false);
  /** Fires when a listing may be out of date. */
  readonly changed = new Listeners();
  private connection: Promise<Client> | null = null;

  static of(services: LibraryServices): Library {
    if (!libraries.has(services.project)) libraries.set(services.project, new Library(services));
    return libraries.get(services.project) as Library;
  }

  private constructor(readonly services: LibraryServices) {
    this.shared = services.preferences.shared("library-shared", false);
    this.similarity = services.preferences.shared("library-similarity", false);
    this.progress = services.preferences.shared("library-progress", null);
  }

  /** Returns the worker, once this tab's edits are stored where it can read them. */
  async connected(): Promise<Client> {
    const { project, preferences } = this.services;
    this.connection ??= loadClient()
      .then(({ connect }) =>
        connect(project, preferences.accountId, this.similarity, () => this.changed.notify()),
      )
      .catch((error) => {
        this.connection = null;
        throw error;
      });
    // A failure to store is shown elsewhere, and the rest of the library can still be read.
    const [client] = await Promise.all([this.connection, project.stored().catch(() => {})]);
    return client;
  }

  /** While similarity is on, one tab does the embedding. When it closes, another takes over. */
  embedWhileOn(): void {
    const lock = `${this.services.project.documents.database.name}-embedding`;
    let running: AbortController | undefined;
    this.similarity.subscribe((on) => {
      running?.abort();
      if (!on) {
        this.progress.value = null;
        return;
      }
      running = new AbortController();
      const { signal } = running;
      navigator.locks
        .request(lock, { signal }, async () =>
          (await loadClient()).embedUntil(signal, await this.connected(), this.progress),
        )
        .catch((error: Error) => {
          if (!signal.aborted) this.progress.value = { done: 0, total: 0, failure: error.message };
        });
    });
  }
}
