import { memoized } from "../../base/memoized";
import "./folders.css";
import { useSignal } from "@preact/signals";
import { Replace, ReplaceAll } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Folder } from "../../project/folder/folder";
import { folderOf, nameIn } from "../../storage/paths";
import { Matches, type Query } from "../../view/matches";
import { setSearch } from "../../view/search";
import type { App } from "../app";
import { goTo } from "../common/go-to";
import { IconButton } from "../common/icon-button";
import { isComposing } from "../common/keys";
import { singleClick } from "../common/single-click";
import { counted } from "../common/words";
import { selectedSearch } from "../editing/find";
import { SearchOptions } from "../editing/find-bar";
import { type FileResult, FolderSearch, type Hit } from "./folder-search";
import { openDocument } from "./open-document";

const TYPING_PAUSE_MS = 200;
const [FILES_PAGE, FIRST_HITS, HITS_PAGE] = [30, 10, 100];

/** It outlasts the panel. */
const searchOf = memoized((folder: Folder) => new FolderSearch(folder));

function focusField(): void {
  const field = document.querySelector<HTMLInputElement>(".folder-search input");
  if (field === document.activeElement) return;
  field?.focus();
  field?.select();
}

/** Shows the panel with its field ready. A few selected words become the search. */
export function findInFolder({ shell, view }: App, folder: Folder): void {
  const search = searchOf(folder);
  const selected = selectedSearch(view.state, search.query.peek().regexp);
  if (selected) search.ask({ search: selected });
  if (selected && shell.openPanel.peek() === "search") void shell.attempt(() => search.run());
  shell.openPanel.value = "search";
  // If the panel is showing already, once the search is drawn in its field.
  requestAnimationFrame(focusField);
}

interface Props {
  app: App;
  search: FolderSearch;
}

const matchesCounted = (count: number) => counted(count, "match", "matches");

async function replaceIn({ app, search }: Props, paths: string[]): Promise<void> {
  const { edit, outcome, count } = await search.replaceIn(paths);
  edit.report(app.shell, outcome, `Replaced ${matchesCounted(count)}`);
}

/** The text may have moved since it was searched, so this goes to the nearest match. F3 goes on from there. */
async function goToHit({ app, search }: Props, path: string, hit: Hit): Promise<void> {
  const query = search.query.peek();
  const session = await openDocument(app, search.folder, path);
  if (session !== app.project.shown.peek()) return;
  const matches = new Matches(session.state.doc.toString(), query);
  if (!matches.count) return app.shell.notify("That match is no longer there.");
  const distances = matches.starts.map((start) => Math.abs(start - hit.from));
  const { from, to } = matches.at(distances.indexOf(distances.reduce((a, b) => Math.min(a, b))));
  session.dispatch({ effects: setSearch.of(query) });
  goTo(app, from, to);
}

function FileHits({ result, ...props }: Props & { result: FileResult }) {
  const { app, search } = props;
  const { path, count } = result;
  const hits = useSignal<Hit[]>([]);
  const most = useSignal(FIRST_HITS);
  const isReplacing = search.isReplacing.value;
  useLayoutEffect(() => {
    let isWanted = true;
    // The next search says that it could not be read.
    search.hitsIn(path, most.value).then(
      (read) => {
        if (isWanted) hits.value = read;
      },
      () => {},
    );
    return () => {
      isWanted = false;
    };
  }, [result, most.value, search.query.peek().regexp && search.replacement.value]);
  return (
    <section class="search-file" aria-label={path}>
      <div class="list-row">
        <h3 title={path}>
          <bdi>{nameIn(path)}</bdi> <bdi class="muted">{folderOf(path)}</bdi>
        </h3>
        <small class="muted">{count.toLocaleString("en")}</small>
        {isReplacing && (
          <IconButton
            Icon={ReplaceAll}
            size={14}
            label={`Replace in ${path}`}
            disabled={search.isSearching.value}
            onClick={singleClick(() => app.shell.attempt(() => replaceIn(props, [path])))}
          />
        )}
      </div>
      {hits.value.map((hit) => (
        <button
          key={hit.from}
          type="button"
          class="search-hit"
          dir="auto"
          title={`Line ${hit.line}`}
          onClick={() => app.shell.attempt(() => goToHit(props, path, hit))}
        >
          {hit.before}
          {isReplacing ? <del>{hit.text}</del> : <mark>{hit.text}</mark>}
          {isReplacing && <ins>{search.query.value.regexp ? hit.insert : search.replacement.value}</ins>}
          {hit.after}
        </button>
      ))}
      {count > most.value && (
        <button type="button" class="search-hit muted" onClick={() => (most.value += HITS_PAGE)}>
          Show more ({(count - most.value).toLocaleString("en")})
        </button>
      )}
    </section>
  );
}

/** Searches when the panel opens, and again in each document that changes while it is open. */
function useLiveResults({ app: { project, shell }, search }: Props): void {
  useLayoutEffect(() => {
    const { folder } = search;
    const due = new Set<string | undefined>();
    let timer: ReturnType<typeof setTimeout>;
    function refreshSoon(path?: string): void {
      due.add(path);
      clearTimeout(timer);
      timer = setTimeout(() => {
        void shell.attempt(() => (due.has(undefined) ? search.run() : search.refresh([...due] as string[])));
        due.clear();
      }, TYPING_PAUSE_MS);
    }
    void shell.attempt(() => search.run());
    const stops = [
      folder.listing.changed.add(refreshSoon),
      project.documents.changed.add((_id, place) => place.project === folder.id && refreshSoon(place.path)),
      project.changed.add(({ docChanged }) => {
        const path = docChanged && folder.pathOf(project.shown.peek());
        if (path) refreshSoon(path);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      clearTimeout(timer);
      search.ask({});
    };
  }, [search]);
}

function summaryOf({ results, query, problem, isSearching }: FolderSearch): string {
  if (!query.value.search) return "";
  if (isSearching.value) return "Searching…";
  if (problem.value) return problem.value;
  const total = results.value.reduce((sum, { count }) => sum + count, 0);
  return total ? `${matchesCounted(total)} in ${counted(results.value.length, "document")}` : "No matches";
}

/** The arrow keys go from the field down through the matches. */
function stepThroughHits(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || isComposing(event)) return;
  event.preventDefault();
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("input, .search-hit")];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

export function SearchPanel({ app, folder }: { app: App; folder: Folder }) {
  const search = searchOf(folder);
  const props = { app, search };
  const { query, replacement, isReplacing, results, unread, isSearching } = search;
  const lastEdit = search.lastEdit.value;
  const listed = useSignal(FILES_PAGE);
  const isBusy = useSignal(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useLiveResults(props);
  useLayoutEffect(focusField, []);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);

  function seek(fields: Partial<Query>): void {
    search.ask(fields);
    listed.value = FILES_PAGE;
    clearTimeout(timer.current);
    timer.current = setTimeout(() => app.shell.attempt(() => search.run()), TYPING_PAUSE_MS);
  }

  async function replaceAll(): Promise<void> {
    isBusy.value = true;
    await app.shell.attempt(() =>
      replaceIn(
        props,
        results.peek().map(({ path }) => path),
      ),
    );
    isBusy.value = false;
  }

  const field = { class: "field", autocomplete: "off", autocapitalize: "off" } as const;
  return (
    <search class="folder-search" aria-label={folder.name} onKeyDown={stepThroughHits}>
      <div class="search-controls">
        <input
          {...field}
          aria-label="Find in the folder"
          aria-invalid={Boolean(search.problem.value)}
          placeholder={`Find in ${folder.name}`}
          value={query.value.search}
          onInput={({ currentTarget }) => seek({ search: currentTarget.value })}
        />
        {isReplacing.value && (
          <input
            {...field}
            aria-label="Replace in the folder with"
            placeholder="Replace with"
            value={replacement.value}
            onInput={({ currentTarget }) => (replacement.value = currentTarget.value)}
          />
        )}
        <div class="find-options">
          <SearchOptions query={query.value} change={seek} />
          <IconButton
            Icon={Replace}
            label="Show replace"
            aria-expanded={isReplacing.value}
            onClick={() => (isReplacing.value = !isReplacing.value)}
          />
          {isReplacing.value && (
            <button
              type="button"
              class="button small"
              disabled={isSearching.value || isBusy.value || !results.value.length}
              onClick={singleClick(replaceAll)}
            >
              Replace all
            </button>
          )}
        </div>
        <output class="muted">{isBusy.value ? "Replacing…" : summaryOf(search)}</output>
        {lastEdit?.isUndone.value === false && (
          <button
            type="button"
            class="button small"
            onClick={singleClick(() => app.shell.attempt(() => lastEdit.undoAndReport(app.shell)))}
          >
            Undo the last replacement
          </button>
        )}
        {unread.value.length > 0 && (
          <p class="muted" title={unread.value.slice(0, FILES_PAGE).join("\n")}>
            Not searched, since{" "}
            {unread.value.length > 1 ? `${counted(unread.value.length, "document")} such as ` : ""}“
            {unread.value[0]}” could not be read as text.
          </p>
        )}
      </div>
      <div class="search-results">
        {results.value.slice(0, listed.value).map((result) => (
          <FileHits key={result.path} {...props} result={result} />
        ))}
        {results.value.length > listed.value && (
          <button type="button" class="button small quiet" onClick={() => (listed.value += FILES_PAGE)}>
            Show more documents
          </button>
        )}
      </div>
    </search>
  );
}
