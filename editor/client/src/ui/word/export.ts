import type { Remote } from "comlink";
import { pause } from "../../base/slices";
import { startThread } from "../../base/threads";
import { aFewAtOnce } from "../../base/turns";
import { LinkScope } from "../../links/scope";
import { signingName } from "../../project/folder/notes/signing";
import type { DocumentSession } from "../../project/session";
import { commentsField } from "../../state/comments";
import { countSuggestions, pendingChanges, withoutSuggestions } from "../../state/review";
import { pathsFor } from "../../storage/paths";
import { checksum, pictureMark, threadMark } from "../../word/contents";
import type { Needs, Picture, WordDocument } from "../../word/write";
import { addressOf } from "../../word/write/resources";
import type { WordWriter } from "../../word/write/word-writer";
import writerAddress from "../../word/write/word-writer.ts?worker";
import type { App } from "../app";
import { download } from "../common/download";
import { counted } from "../common/words";
import { titleOf } from "../preview/export";
import { reachableFrom } from "../preview/hosts";
import { askWhichCopy, type Copy, NAMELESS, showOmissions } from "./export-dialogs";
import { pictureFor } from "./export-pictures";
import { isOwn, trackedChanges, wordThreads } from "./export-review";
import { noteContents, rememberExport } from "./exported";
import { sayIfSlow } from "./waiting";

const WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

export function exportDocument(app: App, session: DocumentSession): Promise<void> {
  return exportAsWord(app, [session], titleOf(session));
}

/** One file of all these documents, which the caller holds open. */
export async function exportAsWord(app: App, sessions: DocumentSession[], title: string): Promise<void> {
  const total = (count: (session: DocumentSession) => number) =>
    sessions.reduce((sum, each) => sum + count(each), 0);
  const undecided = {
    changes: total(({ state }) => pendingChanges(state).length),
    suggestions: total(({ state }) => countSuggestions(state)),
    threads: total(({ state }) => state.field(commentsField).length),
  };
  const hasOwnComments = sessions.some(({ state }) =>
    state.field(commentsField).some(({ conversation }) => conversation.messages.some(isOwn)),
  );
  const name = signingName(app.preferences);
  const copy =
    undecided.changes || undecided.threads
      ? await askWhichCopy(app.dialogs, undecided, hasOwnComments ? name : null)
      : "clean";
  if (!copy) return;

  // Whatever is typed from here on is no part of the file.
  const states = sessions.map(({ state }) => state);
  const starting = startThread<WordWriter>(writerAddress);
  const done = sayIfSlow(app, "Making the Word file…");
  try {
    const remembered = sessions.map((session, index) =>
      documentOf(session, states[index] ?? session.state, copy, name.peek() || NAMELESS),
    );
    const [{ api }, documents] = await Promise.all([starting, Promise.all(remembered)]);
    const omissions = await write(app, api, sessions, documents, title);
    tellOf(app, omissions);
  } finally {
    done();
    void starting.then(
      ({ worker }) => worker.terminate(),
      () => {},
    );
  }
}

async function documentOf(
  session: DocumentSession,
  state: DocumentSession["state"],
  copy: Copy,
  writerName: string,
): Promise<WordDocument> {
  await pause();
  const accepted = copy === "clean" ? withoutSuggestions(state) : state.doc;
  const { before, changes } = copy === "clean" ? { before: accepted, changes: [] } : trackedChanges(state);
  const threads = copy === "clean" ? [] : wordThreads(state, writerName);
  // With the browser's storage full, an export may be the only way to get the text out.
  const origin = await rememberExport(session, accepted, before).catch(() => undefined);
  return { before: before.toString(), changes, threads, origin };
}

/** Downloads the file, and gives a sentence for each thing that it lacks. */
async function write(
  app: App,
  writer: Remote<WordWriter>,
  sessions: DocumentSession[],
  documents: WordDocument[],
  title: string,
): Promise<string[]> {
  const scopes = sessions.map((session) => new LinkScope(app.project, session));
  const [needs] = await Promise.all([writer.read(documents), ...scopes.map(({ ready }) => ready)]);
  const [pictures, omissions] = [new Map<string, Picture>(), new Set<string>()];
  await aFewAtOnce(needs.pictures, async (wanted) => {
    const found = await pictureFor(wanted, scopes[wanted.document] as LinkScope, reachableFrom(app));
    if (typeof found === "string") omissions.add(found);
    else pictures.set(wanted.key, found);
  });
  const links = linksBetween(needs.links, scopes);
  const { bytes, unreadFormulas } = await writer.write({
    pictures,
    links,
    title,
    locale: navigator.language,
  });
  for (const [index, { origin, threads }] of documents.entries()) {
    const shown = needs.pictures.flatMap((need) => {
      const picture = need.document === index && pictures.get(need.key);
      return picture ? pictureMark(need, checksum(picture.bytes)) : [];
    });
    const marks = [...threads.map(threadMark), ...shown];
    if (origin && marks.length)
      await noteContents(app.project.documents, origin.documentId, origin.accepted, marks).catch(() => {});
  }
  download(pathsFor(`${title}.docx`).next().value, bytes, WORD_TYPE);
  for (const tex of unreadFormulas) omissions.add(`The formula “${tex}” has a mistake, so it shows as TeX.`);
  if (documents.some(({ origin }) => !origin))
    omissions.add(
      "The exported text could not be stored in this browser's history, so edits to the file can't be told from your own later ones.",
    );
  return [...omissions];
}

export function linksBetween(links: Needs["links"], scopes: LinkScope[]): Map<string, number> {
  const indexes = new Map(scopes.map(({ path }, index) => [path, index]));
  return new Map(
    links.flatMap((link) => {
      const address = addressOf(link);
      const index = indexes.get((address && scopes[link.document]?.targetOf(address)?.path) ?? "");
      return index === undefined ? [] : [[link.key, index] as const];
    }),
  );
}

function tellOf({ shell, dialogs }: App, omissions: string[]): void {
  if (omissions.length)
    shell.notify(`${counted(omissions.length, "thing")} could not be carried into the Word file.`, "info", {
      label: "Show",
      run: () => showOmissions(dialogs, omissions),
    });
}
