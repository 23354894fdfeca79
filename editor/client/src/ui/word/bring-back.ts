// File > Bring back edits…
import type { Remote } from "comlink";
import { holdingAll } from "../../base/holding";
import { startThread } from "../../base/threads";
import { aFewAtOnce } from "../../base/turns";
import { LinkScope } from "../../links/scope";
import { storeBesideDocument } from "../../links/store-picture";
import type { DocumentSession } from "../../project/session";
import { withPlainBreaks } from "../../text/lines";
import type { ReturnedFile } from "../../word/returned";
import type { ReturnWorker } from "../../word/returned/return-worker";
import workerAddress from "../../word/returned/return-worker.ts?worker";
import type { Picture } from "../../word/write";
import type { App } from "../app";
import { decodeFile } from "../files/decode-file";
import { reachableFrom } from "../preview/hosts";
import { hashOf, type Landed, land, landReturned, onPresentText } from "./bring-back-landing";
import { hasNews, report } from "./bring-back-report";
import { findSources, type Source } from "./bring-back-sources";
import { linksBetween } from "./export";
import { pictureFor } from "./export-pictures";
import { contentsOf } from "./exported";
import { sayIfSlow } from "./waiting";

type Worker = Remote<ReturnWorker>;

async function compareMarkdown(
  app: App,
  worker: Worker,
  session: DocumentSession,
  file: File,
): Promise<void> {
  const decoded = await decodeFile(app.dialogs, file.name, file);
  if (!decoded) return;
  const theirs = withPlainBreaks(decoded.text);
  const landed = await onPresentText(
    session,
    async (present) => ({
      changes: (await worker.compare(present, theirs)).map((edit) => ({ ...edit, author: file.name })),
    }),
    (plan) => land(session, plan, "Compared with the present text"),
  );
  report(app.shell, file.name, [landed], `“${file.name}” reads the same as “${session.record.peek().name}”.`);
}

/** Exports the texts again as they went out, and stores the pictures that are new. Gives their addresses. */
async function prepare(app: App, file: Remote<ReturnedFile>, sessions: DocumentSession[], sources: Source[]) {
  const scopes = sessions.map((session) => new LinkScope(app.project, session));
  const [needs] = await Promise.all([
    file.needs(sources.map(({ text }) => text)),
    ...scopes.map(({ ready }) => ready),
  ]);
  const pictures = new Map<string, Picture>();
  await aFewAtOnce(needs.pictures, async (wanted) => {
    const found = await pictureFor(wanted, scopes[wanted.document] as LinkScope, reachableFrom(app));
    if (typeof found !== "string") pictures.set(wanted.key, found);
  });
  const contents = await Promise.all(
    sources.map(({ documentId, text }) => contentsOf(app.project.documents, documentId, hashOf(text))),
  );
  const added = await file.newPictures(
    { pictures, links: linksBetween(needs.links, scopes) },
    contents.flat(),
  );
  const addresses = new Map<string, string>();
  for (const [index, scope] of scopes.entries())
    for (const { name, type, bytes } of added[index] ?? [])
      addresses.set(name, (await storeBesideDocument(scope, new File([bytes], "", { type }))).address);
  return addresses;
}

async function bringBackWord(
  app: App,
  worker: Worker,
  shown: DocumentSession,
  chosen: File,
  isAgain: boolean,
): Promise<void> {
  const { project, shell } = app;
  const [{ name }, began] = [chosen, Date.now()];
  const file = (await worker.open(chosen)) as unknown as Remote<ReturnedFile>;
  const sources = await findSources(app, shown, file, name);
  if (!sources) return;
  const holds = sources.map(
    ({ documentId }) =>
      <Result>(use: (session: DocumentSession) => Result) =>
        project.withDocument(documentId, use),
  );
  await holdingAll<DocumentSession, void>(holds, async (sessions) => {
    const { texts, leftOut } = await file.texts(await prepare(app, file, sessions, sources));
    const all: Landed[] = [];
    for (const [index, returned] of texts.entries()) {
      const plan = (...rest: [string, Parameters<Worker["landing"]>[2]]) => worker.landing(returned, ...rest);
      all.push(
        await landReturned(sessions[index] as DocumentSession, project, returned, name, plan, isAgain),
      );
    }
    const isUntouched = texts.every(({ base, text, missed }) => base === text && !missed.length);
    if (!all.some(hasNews) && all.some(({ isWithheld }) => isWithheld))
      shell.notify(
        `“${name}” was brought back before. Some of its edits are no longer in the text.`,
        "info",
        {
          label: "Bring them back again",
          run: () => project.withShown((session) => bringBack(app, session, chosen, true)),
        },
      );
    else
      report(
        shell,
        name,
        all,
        isUntouched
          ? `“${name}” has no edits, so nothing changed.`
          : `“${name}” has nothing new, so nothing changed.`,
      );
    if (leftOut.length) shell.notify(`Not brought back: ${leftOut.join("; ")}.`, "error");
    const changed = sessions.filter((_, index) => hasNews(all[index] as Landed));
    // The writer may have moved on, or be typing.
    if (
      changed[0] &&
      !changed.includes(shown) &&
      project.shown.peek() === shown &&
      !project.activity.hasTypedSince(began)
    )
      await project.open(changed[0].id);
  });
}

/** `session` is the document that was in view when the writer asked. */
export async function bringBack(
  app: App,
  session: DocumentSession,
  file: File,
  isAgain = false,
): Promise<void> {
  const { api, worker } = await startThread<ReturnWorker>(workerAddress);
  const stopSaying = sayIfSlow(app, `Comparing “${file.name}”…`);
  try {
    if (!/\.do[ct][xm]?$/i.test(file.name)) return await compareMarkdown(app, api, session, file);
    await bringBackWord(app, api, session, file, isAgain).catch((error: Error) => {
      throw new Error(`“${file.name}” could not be brought back. ${error.message}`);
    });
  } finally {
    stopSaying();
    worker.terminate();
  }
}
