// What saves to every kind of place have in common.

import { signal } from "@preact/signals";
import { memoized } from "../../base/memoized";
import { takingTurns } from "../../base/turns";
import { mayShowLoosePictures } from "../../project/loose-pictures";
import type { Outgoing } from "../../project/saved-file";
import type { DocumentSession } from "../../project/session";
import { withoutSuggestions } from "../../state/review";
import { charsetOf } from "../../text/encoding";
import type { App } from "../app";
import { mentionSuggestions } from "../review/left-out";
import { choose } from "./choice";
import { WRITING_LOCK } from "./writing-lock";

/** The writes under way: the document, and the place in the writer's words. */
export const writes = signal<Array<{ session: DocumentSession; label: string }>>([]);

const queueOf = memoized((_session: DocumentSession) => takingTurns());

/**
 * One thing at a time reads or changes a document's link to its file. Otherwise a second save would take the
 * first for someone else's, and a slow one would put back a link that Save as has since replaced.
 */
export function inTurn<Result>(session: DocumentSession, action: () => Promise<Result>): Promise<Result> {
  return queueOf(session)(action);
}

/** Runs `write`, while the page says so. */
export async function writing<Result>(
  session: DocumentSession,
  label: string,
  write: () => Promise<Result>,
): Promise<Result> {
  const entry = { session, label };
  writes.value = [...writes.peek(), entry];
  try {
    return await navigator.locks.request(WRITING_LOCK, { mode: "shared" }, write);
  } finally {
    writes.value = writes.peek().filter((other) => other !== entry);
  }
}

/** The document in its own encoding. If that cannot hold it, in UTF-8, or null if the writer declines. */
export async function outgoingOf(app: App, session: DocumentSession): Promise<Outgoing | null> {
  const { dialogs, shell } = app;
  const [{ encoding }, state] = [session.record.peek(), session.state];
  mentionSuggestions(shell, state);
  if (mayShowLoosePictures(session))
    void shell.attempt(async () => (await import("../links/on-demand")).mentionPictures(app, session));
  const { unfit, ...file } = await session.file();
  if (!unfit) return { ...file, encoding };
  const doc = withoutSuggestions(state);
  const line = doc.lineAt(doc.toString().indexOf(unfit)).number;
  const agreed = await choose(dialogs, {
    title: `Save “${file.name}” as UTF-8?`,
    text:
      `Its encoding, ${charsetOf(encoding)}, cannot hold the “${unfit}” on line ${line}. UTF-8 holds any text, ` +
      "but a program that expects the old encoding will show it garbled.",
    answers: { convert: "Save as UTF-8" },
  });
  return agreed && { ...file, encoding: "utf-8" };
}

/** After Save as, the document takes the name of its new file. */
export async function takeName({ project }: App, session: DocumentSession, name: string): Promise<void> {
  // The file is written, and a failure of storage has a banner of its own.
  await project.rename(session.id, name).catch(() => {});
}
