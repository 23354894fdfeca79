// Reads the JSON files that an export adds to its documents.
import type { EditorState } from "@codemirror/state";
import * as v from "valibot";
import { statusOf, type Thread } from "../state/comments";
import { lastKept } from "../state/review";
import { fromJsonFile } from "../storage/json-file";
import { HISTORY, type History, historyPath, ORIGIN, ORIGIN_PATH, type Origin, stateOf } from "./format";

export type Bytes = Uint8Array<ArrayBuffer>;
/** By path, with those in `NOTES_FOLDER`. A folder's own name is no part of the paths. */
export type Files = ReadonlyMap<string, Bytes>;

/** What the files are an export of. Null if they are not one. */
export function originOf(files: Files): Origin | null {
  try {
    return fromJsonFile(files.get(ORIGIN_PATH) ?? new Uint8Array(), ORIGIN);
  } catch {
    // Without a valid export.json they are imported as plain files, and each history is still checked by itself.
    return null;
  }
}

/**
 * Turns an unanswered request into a note. Anyone may have written the file, so agents mustn't act on it until the
 * writer sends it.
 */
function asNote(thread: Thread): Thread {
  const asks = ["queued", "seen"].includes(statusOf({ ...thread.conversation, resolved: false }));
  return asks ? { ...thread, conversation: { ...thread.conversation, isNote: true } } : thread;
}

function withState(history: History): History & { state: EditorState } {
  const state = stateOf({ ...history.content, threads: history.content.threads.map(asNote) });
  // Throws now if the review marks can't be reverted. Otherwise that would show only when the writer tries.
  lastKept(state);
  return { ...history, state };
}

/** A document's history, with the editor state that it describes. If it is damaged, says so in `problems`. */
export function readHistory(
  files: Files,
  path: string,
  problems: string[] = [],
): (History & { state: EditorState }) | null {
  const bytes = files.get(historyPath(path));
  if (!bytes) return null;
  try {
    return fromJsonFile(bytes, v.pipe(HISTORY, v.transform(withState)));
  } catch (error) {
    const cause = `“${historyPath(path)}” ${(error as Error).message}`;
    problems.push(`“${path}” comes without its comments and history, since ${cause}.`);
    return null;
  }
}
