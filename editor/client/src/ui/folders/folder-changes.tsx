// The Changes panel's list of the whole folder, around that of the document in view.
import { useSteadyList } from "../review/steady-list";
import "./folders.css";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { aFewAtOnce } from "../../base/turns";
import type { Folder } from "../../project/folder/folder";
import { type Change, latestEdit, pendingChanges } from "../../state/review";
import type { App } from "../app";
import { counted } from "../common/words";
import { type ExcerptText, ExcerptView, excerptOf } from "../review/excerpt";
import type { Reviewer, Verdict } from "../review/reviewer";
import { Byline, Verdicts } from "../review/verdicts";
import { callsAcross, countOf, decideAcross, type Listed, stateAt } from "./folder-review";
import { othersToReview } from "./to-review";
import { compareNames } from "./tree";

const DOCUMENTS_PAGE = 20;
/** The rest of a document's changes are read in the document. */
const CARDS = 10;

interface Props {
  app: App;
  folder: Folder;
  reviewer: Reviewer;
}

/** All that is kept of a closed document. */
interface Summary extends Listed {
  /** Of the first changes. */
  excerpts: ExcerptText[];
  problem?: string;
}

async function summaryOf({ app, folder }: Props, path: string): Promise<Summary> {
  try {
    const state = await stateAt(app.project, folder, path);
    const changes = pendingChanges(state);
    // A slice would keep the whole text in memory.
    const excerpts = structuredClone(changes.slice(0, CARDS).map((change) => excerptOf(state, change)));
    return { path, changes, excerpts };
  } catch (error) {
    return { path, changes: [], excerpts: [], problem: (error as Error).message };
  }
}

/** Of the other documents with changes, sorted. Each is read again only when its record says that it changed. */
function useSummaries(props: Props): Summary[] {
  const documents = othersToReview(props.app.project).map(({ path, changes }) => ({
    path,
    version: [path, changes, props.folder.listing.records.get(path)?.updatedAt].join(),
  }));
  const versions = documents.map(({ version }) => version);
  const known = useSignal(new Map<string, Summary>());
  const byVersion = useRef(new Map<string, Promise<Summary>>()).current;
  useLayoutEffect(() => {
    let isWanted = true;
    const [present, read] = [new Set(versions), new Map<string, Summary>()];
    for (const version of byVersion.keys()) if (!present.has(version)) byVersion.delete(version);
    void aFewAtOnce(documents, async ({ path, version }) => {
      if (!isWanted) return;
      const summary = byVersion.get(version) ?? summaryOf(props, path);
      byVersion.set(version, summary);
      read.set(path, await summary);
    }).then(() => {
      if (isWanted) known.value = read;
    });
    return () => {
      isWanted = false;
    };
  }, [versions.join()]);
  return documents
    .flatMap(({ path }) => known.value.get(path) ?? [])
    .sort((a, b) => compareNames(a.path, b.path));
}

function decider({ app: { shell }, folder }: Props, listed: Listed[], options = { wholly: false }) {
  return (verdict: Verdict) =>
    void shell.attempt(async () => {
      const { edit, outcome, count } = await decideAcross(folder, verdict, listed, options);
      edit.report(shell, outcome, `${verdict === "keep" ? "Kept" : "Reverted"} ${counted(count, "change")}`);
    });
}

const extentOf = (listed: Listed[]) =>
  `${counted(countOf(listed), "change")} in ${counted(listed.length, "document")}`;

function OtherDocument({ summary, ...props }: Props & { summary: Summary }) {
  const { app, folder, reviewer } = props;
  const { path, changes, excerpts, problem } = summary;
  const show = (change?: Change) => () =>
    app.shell.attempt(async () => {
      await folder.open(path);
      reviewer.show(change);
    });
  return (
    <section class="cards other-document" aria-label={path}>
      <h3>
        <button type="button" class="card-link" onClick={show(changes[0])}>
          <bdi>{path}</bdi>
        </button>
      </h3>
      {problem && <p class="empty">Its changes could not be read. {problem}</p>}
      {changes.length > 1 && (
        <div class="card-actions">
          <span />
          <Verdicts scope={`these ${changes.length}`} decide={decider(props, [summary], { wholly: true })} />
        </div>
      )}
      {excerpts.map((excerpt, index) => {
        const change = changes[index] as Change;
        return (
          <article key={change.id} class="card">
            <Byline change={change} />
            <button type="button" class="card-link" onClick={show(change)}>
              <ExcerptView {...excerpt} />
            </button>
            <div class="card-actions">
              <span />
              <Verdicts decide={decider(props, [{ path, changes: [change] }])} />
            </div>
          </article>
        );
      })}
      {changes.length > CARDS && (
        <button type="button" class="button small quiet" onClick={show(changes[CARDS])}>
          Open it for {counted(changes.length - CARDS, "more change")}
        </button>
      )}
    </section>
  );
}

/** `children` lists the changes of the document in view. */
export function FolderChanges({ children, ...props }: Props & { children: ComponentChildren }) {
  const { app, folder, reviewer } = props;
  const listedDocuments = useSignal(DOCUMENTS_PAGE);
  const {
    items: others,
    waiting,
    release,
    handlers,
  } = useSteadyList(useSummaries(props), ({ path }) => path);
  const [session, own] = [app.project.shown.value, reviewer.changes.value];
  const path = folder.pathOf(session);
  const listed = path && own.length ? [{ path, changes: own }, ...others] : others;
  return (
    <div class="folder-changes" {...handlers}>
      {listed.length > 1 && (
        <section class="cards" aria-label={`All of ${folder.name}`}>
          <h3>{extentOf(listed)}</h3>
          <div class="card-actions">
            <span />
            <Verdicts scope={`all ${countOf(listed)}`} decide={decider(props, listed, { wholly: true })} />
          </div>
          {callsAcross(listed).map((call) => {
            const first = call[0]?.changes[0] as Change;
            const edit = latestEdit(first);
            return (
              <article key={edit.id} class="card">
                <Byline change={{ ...first, edits: [edit] }} note={edit.batchNote ?? edit.note} />
                <small class="muted">One edit: {extentOf(call)}</small>
                <div class="card-actions">
                  <span />
                  <Verdicts scope="this edit" decide={decider(props, call)} />
                </div>
              </article>
            );
          })}
        </section>
      )}
      {own.length > 0 && others.length > 0 && (
        <h3>
          <bdi>{path ?? session.record.value.name}</bdi> <span class="muted">in view</span>
        </h3>
      )}
      {(own.length > 0 || !othersToReview(app.project).length) && children}
      {others.slice(0, listedDocuments.value).map((summary) => (
        <OtherDocument key={summary.path} {...props} summary={summary} />
      ))}
      {(others.length > listedDocuments.value || waiting > 0) && (
        <button
          type="button"
          class="button quiet"
          onClick={() => {
            release();
            listedDocuments.value += DOCUMENTS_PAGE;
          }}
        >
          Show more documents
        </button>
      )}
    </div>
  );
}
