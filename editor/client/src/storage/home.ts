import type { EncodedText } from "../text/charsets";
import { isWithinReach } from "./paths";

export interface HomeEntry {
  /** Within the project, with "/" between folders. */
  path: string;
  updatedAt: number;
  /** Git ignores it. Agents reach such a file only once the writer has opened it. */
  ignored?: boolean;
  /** `watch` may give the file's version, so that a tab need not read back what it has just written. */
  version?: string;
}

export interface HomeFile extends EncodedText {
  /** Changes whenever the bytes do. On a disk it is their hash, so a file that was renamed keeps it. */
  version: string;
}

/** The home could not do what was asked. The message names the cause in the writer's words. */
export class HomeError extends Error {}

/** A write or move was refused, because it would have replaced something that its caller has not seen. */
export class HomeConflict extends HomeError {}

export function checkReach(path: string): void {
  if (!isWithinReach(path)) throw new HomeError(`“${path}” is hidden, or is not inside the project.`);
}

/**
 * Where a project's documents and other files are kept. One test suite holds every kind to the same rules.
 * Hidden paths are out of reach, except those in `NOTES_FOLDER`. Folders come with their first file and go with their last.
 */
export interface Home {
  /** The files that are not hidden or, with `notes`, those in `NOTES_FOLDER`. */
  list(options?: { notes: boolean }): Promise<HomeEntry[]>;
  /** The names at the top, for a home that takes seconds to list a large folder. */
  namesAtTop?(): Promise<string[]>;
  read(path: string): Promise<HomeFile | null>;
  /** Writes only if the file still has the version `seen`, or with null if there is none. Gives the new version. */
  write(path: string, bytes: Uint8Array<ArrayBuffer>, seen: string | null): Promise<string>;
  /** Never replaces what is at `to`. */
  move(from: string, to: string): Promise<void>;
  /** Moves a subfolder whole or not at all, with its hidden and ignored files. It is never merged into another. */
  moveFolder(from: string, to: string): Promise<void>;
  remove(path: string): Promise<void>;
  /**
   * Tells of each file that anyone adds, changes or removes, with its entry or null. Told no path, anything may have
   * changed. Gives the function that stops it.
   */
  watch(listener: (path?: string, entry?: HomeEntry | null) => void): () => void;
  /**
   * The documents that may hold all of these words, in any letter case and with markup inside them. It can name too
   * many, but never too few.
   * Without it, a search reads every document.
   */
  filesWith?(words: string[]): Promise<string[]>;
}
