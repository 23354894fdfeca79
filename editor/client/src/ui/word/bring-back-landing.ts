// Puts what came back into one document, and remembers it for when another copy comes.
import { ChangeSet, Text } from "@codemirror/state";
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { fromFile } from "../../state/authorship";
import { latestEdit, pendingChanges } from "../../state/review";
import { changesBetween } from "../../text/difference";
import { hashText } from "../../text/hash";
import type { Span } from "../../text/literal";
import { threadMark } from "../../word/contents";
import type { EarlierReturn, Landing } from "../../word/returned/landing";
import type { ReturnedText } from "../../word/returned/returned-text";
import type { TrackedChange } from "../../word/types";
import { applyReviewed } from "./apply";
import { newlySaid } from "./bring-back-threads";
import { contentsOf, noteContents } from "./exported";

export interface Landed {
  /** As the review counts them. */
  changes: number;
  authors: string[];
  /** Replies count. */
  comments: number;
  resolutions: number;
  clashes: number;
  missed: number;
  isWithheld: boolean;
}

const docOf = (text: string) => Text.of(text.split("\n"));
export const hashOf = (text: string) => hashText(docOf(text));

type Plan = Partial<Landing> & { changes: TrackedChange[] };

/** A plan for `before`, moved to the text as it is now. Null if the writer has typed in a line that it changes. */
function moved(plan: Plan, before: Text, now: Text): Plan | null {
  const typed = changesBetween(before, now);
  if (plan.changes.some(({ from, to }) => typed.touchesRange(before.lineAt(from).from, before.lineAt(to).to)))
    return null;
  const afterwards = typed.map(ChangeSet.of(plan.changes, before.length));
  const over = <Each extends Span>(changes: ChangeSet, all: Each[] = []) =>
    all.map((each) => {
      const from = changes.mapPos(each.from, 1);
      return { ...each, from, to: Math.max(from, changes.mapPos(each.to, -1)) };
    });
  return {
    ...plan,
    changes: over(typed, plan.changes),
    threads: over(afterwards, plan.threads),
    clashes: over(afterwards, plan.clashes),
    missed: over(afterwards, plan.missed),
  };
}

/** Plans on the present text, and again if the writer's typing got in the way. `use` is called while the plan holds. */
export async function onPresentText(
  session: DocumentSession,
  plan: (present: string) => Promise<Plan>,
  use: (planned: Plan) => Landed,
): Promise<Landed> {
  for (;;) {
    const { doc } = session.state;
    const planned = await plan(doc.toString());
    const current = session.state.doc === doc ? planned : moved(planned, doc, session.state.doc);
    if (current) return use(current);
  }
}

export function land(
  session: DocumentSession,
  landing: Plan,
  note: string | null,
  known: string[] = [],
): Landed {
  const { changes, threads = [], clashes = [], missed = [], isWithheld = false } = landing;
  const earlier = new Set(pendingChanges(session.state).map((change) => latestEdit(change).id));
  applyReviewed(session, { changes, threads: [] }, { note });
  const said = newlySaid(session.state, [...threads, ...clashes, ...missed], known);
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
    isWithheld,
  };
}

/** With `isAgain`, it does not matter what was brought back before. */
export async function landReturned(
  session: DocumentSession,
  { snapshots, documents }: Project,
  returned: ReturnedText,
  name: string,
  plan: (present: string, earlier: EarlierReturn[]) => Promise<Landing>,
  isAgain: boolean,
): Promise<Landed> {
  const { base, text, author } = returned;
  const hash = hashOf(base);
  const family = `returned_${hash}_`;
  const known = await contentsOf(documents, session.id, hash);
  const records = (await session.history()).filter(({ id }) => !isAgain && id.startsWith(family));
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
        known,
      ),
  );
  await session.stored();
  await noteContents(documents, session.id, hash, returned.threads.map(threadMark));
  if (text !== base) {
    const doc = docOf(text);
    await session.snapshot(
      { id: family + hashText(doc), label: `As it came back in “${name}”`, source: "writer", author },
      doc,
    );
  }
  return landed;
}
