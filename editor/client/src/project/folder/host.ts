import type { ReadonlySignal } from "@preact/signals-core";
import type { Preferences } from "../../storage/preferences";
import type { DecodedText } from "../../text/charsets";
import type { DocumentSession, Stores } from "../session";

/** What a folder needs of the tab. */
export interface Host extends Stores {
  readonly shown: ReadonlySignal<DocumentSession>;
  readonly preferences: Preferences;
  readonly sessions: DocumentSession[];
  create(): Promise<DocumentSession>;
  open(id: string, options?: OpenOptions): Promise<DocumentSession>;
  withDocument<Result>(
    id: string,
    action: (session: DocumentSession) => Result | Promise<Result>,
  ): Promise<Result>;
  /** Resolves when the sessions that are closing have closed. */
  settled(): Promise<unknown>;
}

export interface OpenOptions {
  lockWaitMs?: number;
  /** May throw at the last moment, and then nothing has changed. */
  allowed?(): void;
  /** For a file whose encoding only the writer can tell. Null if they gave up. */
  askEncoding?(bytes: Uint8Array<ArrayBuffer>): Promise<DecodedText | null>;
}
