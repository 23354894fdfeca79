// Finds the documents that a Word file was exported from, and the texts that they had then.
import type { Remote } from "comlink";
import type { DocumentSession } from "../../project/session";
import { withoutSuggestions } from "../../state/review";
import { hashText } from "../../text/hash";
import type { Origin } from "../../word/origin";
import type { ReturnedFile } from "../../word/returned";
import type { Candidate } from "../../word/returned/resemblance";
import type { App } from "../app";
import { choose } from "../files/choice";
import { allExports, snapshotId } from "./exported";

export type Source = Candidate;

/** Less alike than this, a file that does not name its origin is not taken for an export. */
const LEAST_SURE_LIKENESS = 0.6;
/** Less alike than this, it is about something else. */
const LEAST_LIKENESS = 0.3;
const MOST_SNAPSHOTS = 20;
const MOST_EXPORTS = 500;

const nameOf = ({ record }: DocumentSession) => `“${record.peek().name}”`;

/** The document may have another ID here, as after an import or on another computer. The text's hash is the same. */
async function sourceOf({ project }: App, shown: DocumentSession, origin: Origin): Promise<Source | null> {
  const id = snapshotId(origin.accepted);
  const holders = (await allExports(project.documents)).flatMap(([holder, each]) =>
    each === id ? holder : [],
  );
  const isKnown = await project.documents.get(origin.documentId);
  const documentId = isKnown
    ? origin.documentId
    : holders.includes(shown.id)
      ? shown.id
      : (holders[0] ?? shown.id);
  const history = await project.snapshots.list(documentId);
  const snapshot = history.find(({ hash }) => hash === origin.accepted);
  const text = snapshot && (await project.snapshots.text(documentId, snapshot.id));
  if (text !== undefined) return { documentId, text };
  const present = [shown.state.doc, withoutSuggestions(shown.state)].find(
    (doc) => hashText(doc) === origin.accepted,
  );
  if (present && documentId === shown.id) return { documentId, text: present.toString() };
  if (documentId === shown.id) return null;
  throw new Error(`It was exported from “${isKnown?.name}”. Open that document, and bring it back there.`);
}

async function textsOf(
  { project }: App,
  keys: Array<[documentId: string, id: string]>,
): Promise<Candidate[]> {
  const texts = await Promise.all(keys.map((key) => project.snapshots.text(...key)));
  return keys.map(([documentId], index) => ({ documentId, text: texts[index] ?? "" }));
}

/** For a file that has lost its properties, as in Google Docs. */
async function likelyExports(
  app: App,
  shown: DocumentSession,
  file: Remote<ReturnedFile>,
): Promise<Source[] | null> {
  const keys = (await allExports(app.project.documents)).sort(
    ([a], [b]) => Number(b === shown.id) - Number(a === shown.id),
  );
  const candidates = await textsOf(app, keys.slice(0, MOST_EXPORTS));
  const { chosen, likeness } = await file.closest(candidates);
  return likeness >= LEAST_SURE_LIKENESS ? chosen.map((index) => candidates[index] as Source) : null;
}

/** Null if the writer would rather not. */
async function askForBase(
  app: App,
  shown: DocumentSession,
  file: Remote<ReturnedFile>,
  name: string,
  isOfAnother: boolean,
): Promise<Source[] | null> {
  const history = (await shown.history()).slice(0, MOST_SNAPSHOTS);
  const earlier = await textsOf(
    app,
    history.map(({ id }) => [shown.id, id]),
  );
  const candidates = [{ documentId: shown.id, text: shown.state.doc.toString() }, ...earlier];
  const {
    chosen: [best = 0],
    likeness,
  } = await file.closest(candidates);
  if (isOfAnother && likeness < LEAST_LIKENESS)
    throw new Error(
      `It was not exported from ${nameOf(shown)}, but from a document that is not in this browser.`,
    );
  const closer = history[best - 1];
  const time =
    closer &&
    new Date(closer.timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const answer = await choose(app.dialogs, {
    title: "Compare with the present text?",
    text: [
      `The text that “${name}” was made from is not in this browser.`,
      likeness < LEAST_LIKENESS &&
        `It has little in common with ${nameOf(shown)}, and may be another document.`,
      `It can be compared with ${nameOf(shown)} as it is now. Every difference then becomes a change to review, also where it undoes something that you wrote since.`,
      closer && `It is closer to the version of ${time}. Compared with that, your later edits stay.`,
    ]
      .filter(Boolean)
      .join(" "),
    answers: closer
      ? { present: "Use the present text", earlier: "Use that version" }
      : { present: "Compare" },
  });
  return answer && [candidates[answer === "earlier" ? best : 0] as Source];
}

/** In the file's order. Null if the writer gives up. */
export async function findSources(
  app: App,
  shown: DocumentSession,
  file: Remote<ReturnedFile>,
  name: string,
): Promise<Source[] | null> {
  const origins = await file.origins;
  const found = await Promise.all(origins.map((origin) => sourceOf(app, shown, origin)));
  if (origins.length > 1 && found.includes(null))
    throw new Error(
      `It was exported from ${origins.length} documents, and this browser does not have the texts that they had then. Bring it back where it was exported.`,
    );
  const sources = origins.length ? found[0] && (found as Source[]) : await likelyExports(app, shown, file);
  if (!sources)
    return askForBase(app, shown, file, name, origins.length > 0 && origins[0]?.documentId !== shown.id);
  const isSure = origins.length > 0 || sources.length === 1;
  if (isSure && sources.some(({ documentId }) => documentId === shown.id)) return sources;
  const records = await Promise.all(sources.map(({ documentId }) => app.project.documents.get(documentId)));
  const names = records.slice(0, 3).map((record) => `“${record?.name}”`);
  if (records.length > names.length) names.push(`${records.length - names.length} more`);
  const answer = await choose(app.dialogs, {
    title: sources.length > 1 ? "This file is of several documents" : "This file is of another document",
    text: `“${name}” ${origins.length ? "was" : "reads as if it was"} exported from ${new Intl.ListFormat("en").format(names)}. Its edits can be brought back there.`,
    answers: { there: "Bring them back there" },
  });
  return answer && sources;
}
