// Puts what came back into one document, and remembers it for when another copy comes.
import { Text } from "@codemirror/state";
import type { DocumentSession } from "../../project/session";
import { fromFile } from "../../state/authorship";
import { latestEdit, pendingChanges } from "../../state/review";
import type { SnapshotStore } from "../../storage/snapshots";
import { hashText } from "../../text/hash";
import type { EarlierReturn, Landing } from "../../word/returned/landing";
import type { ReturnedText } from "../../word/returned/returned-text";
import type { TrackedChange } from "../../word/types";
import { applyReviewed } from "./apply";
import { newlySaid } from "./bring-back-threads";

export interface Landed {
  /** As the review counts them. */
  changes: number;
  authors: string[];
  /** Replies count. */
  comments: number;
  resolutions: number;
  clashes: number;
  missed: number;
}

const docOf = (text: string) => Text.of(text.split("\n"));

/** Works on the present text, and again if the writer has typed meanwhile. `use` is called while the result holds. */
export async function onPresentText<Planned, Result>(
  session: DocumentSession,
  plan: (present: string) => Promise<Planned>,
  use: (planned: Planned) => Result,
): Promise<Result> {
  for (;;) {
    const { doc } = session.state;
    const planned = await plan(doc.toString());
    if (session.state.doc === doc) return use(planned);
  }
}

export function land(
  session: DocumentSession,
  landing: Partial<Landing> & { changes: TrackedChange[] },
  note: string | null,
): Landed {
  const { changes, threads = [], clashes = [], missed = [] } = landing;
  const earlier = new Set(pendingChanges(session.state).map((change) => latestEdit(change).id));
  applyReviewed(session, { changes, threads: [] }, { note });
  const said = newlySaid(session.state, [...threads, ...clashes, ...missed]);
  applyReviewed(session, { changes: [], threads: said.threads });
  if (said.effects.length) session.dispatch({ effects: said.effects, annotations: fromFile.of(true) });
  const added = (all: typeof threads) => all.filter((thread) => said.threads.includes(thread));
  return {
    changes:
      pendingChanges(session.state).filter((change) => !earlier.has(latestEdit(change).id)).length ||
      changes.length,
    authors: changes.map(({ author }) => author),
    comments: added(threads).reduce((sum, { messages }) => sum + messages.length, said.replies),
    resolutions: said.resolutions,
    clashes: added(clashes).length,
    missed: added(missed).length,
  };
}

export async function landReturned(
  session: DocumentSession,
  snapshots: SnapshotStore,
  returned: ReturnedText,
  name: string,
  plan: (present: string, earlier: EarlierReturn[]) => Promise<Landing>,
): Promise<Landed> {
  const { base, text, author } = returned;
  const family = `returned_${hashText(docOf(base))}_`;
  const records = (await session.history()).filter(({ id }) => id.startsWith(family));
  const earlier = await Promise.all(
    records.map(async ({ id, author }) => ({
      text: (await snapshots.text(session.id, id)) ?? base,
      author: author ?? "",
    })),
  );
  const landed = await onPresentText(
    session,
    (present) => plan(present, earlier),
    (landing) =>
      land(
        session,
        landing,
        landing.changes.every((change) => change.author === name) ? null : `From “${name}”`,
      ),
  );
  await session.stored();
  if (text !== base) {
    const doc = docOf(text);
    await session.snapshot(
      { id: family + hashText(doc), label: `As it came back in “${name}”`, source: "writer", author },
      doc,
    );
  }
  return landed;
}
