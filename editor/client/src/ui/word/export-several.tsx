// Chooses which of a folder's documents go into one file, and in what order.
import { ArrowDown, ArrowUp, GripVertical } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { folderOf, nameIn } from "../../storage/paths";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { singleClick } from "../common/single-click";
import { counted } from "../common/words";
import { exportAsWord } from "./export";
import "./export.css";

/** Of those that are not ticked. The filter finds the rest. */
const MOST_LISTED = 200;
/** All of them are open at once. */
const MOST_DOCUMENTS = 500;

export async function exportSeveral(app: App): Promise<void> {
  const folder = app.project.folders.current.peek();
  if (!folder) return;
  await folder.listing.ready;
  const all = folder.listing.documentPaths.toSorted(new Intl.Collator(undefined, { numeric: true }).compare);
  const remembered = app.preferences.shared<string[]>(`word-documents-${folder.id}`, []);
  const earlier = remembered.peek().filter((path) => folder.listing.files.has(path));
  const here = folderOf(folder.pathOf(app.project.shown.peek()) ?? "");
  const ticked = earlier.length
    ? earlier
    : all.filter((path) => folderOf(path) === here).slice(0, MOST_DOCUMENTS);
  const paths = await app.dialogs.show<string[]>({
    title: "Export several as one Word file",
    body: (answer) => <Chooser paths={[...new Set([...ticked, ...all])]} first={ticked} answer={answer} />,
  });
  if (!paths) return;
  remembered.value = paths;
  const [subfolder = "", ...others] = new Set(paths.map(folderOf));
  const title = (!others.length && nameIn(subfolder)) || folder.name;
  await folder.withDocuments(paths, (sessions) => exportAsWord(app, sessions, title));
}

interface Props {
  paths: string[];
  /** Ticked at first. */
  first: string[];
  answer(paths: string[]): void;
}

function Chooser({ paths, first, answer }: Props) {
  const [order, setOrder] = useState(paths);
  const [ticked, setTicked] = useState(new Set(first));
  const [filter, setFilter] = useState("");
  const [said, say] = useState("");
  const dragged = useRef<string | null>(null);
  // A row that is moved in the page loses the focus.
  const focused = useRef<Element | null>(null);
  useLayoutEffect(() => (focused.current as HTMLElement | null)?.focus(), [order]);

  const matching = order.filter((path) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  const listed = matching.filter((path, index) => index < MOST_LISTED || ticked.has(path));
  const chosen = order.filter((path) => ticked.has(path));
  const tick = (some: string[], isOn: boolean) =>
    setTicked(isOn ? ticked.union(new Set(some)) : ticked.difference(new Set(some)));
  const move = (path: string | null, onto?: string) => {
    if (!path || !onto || path === onto) return;
    focused.current = document.activeElement;
    setOrder(order.filter((each) => each !== path).toSpliced(order.indexOf(onto), 0, path));
    say(`${path} is now ${order.indexOf(onto) < order.indexOf(path) ? "before" : "after"} ${onto}`);
  };
  const row = (path: string, index: number) => (
    <li
      key={path}
      class="list-row"
      draggable
      onDragStart={({ dataTransfer }) => {
        dragged.current = path;
        dataTransfer?.setData("application/x-document-order", path);
      }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        move(dragged.current, path);
        dragged.current = null;
      }}
      onKeyDown={(event) => {
        const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        move(path, listed[index + step]);
      }}
    >
      <GripVertical size={14} class="muted" />
      <label>
        <input
          type="checkbox"
          checked={ticked.has(path)}
          onChange={({ currentTarget }) => tick([path], currentTarget.checked)}
        />
        <span class="list-title">{path}</span>
      </label>
      <IconButton
        Icon={ArrowUp}
        label={`Move ${path} up`}
        tabIndex={-1}
        onClick={() => move(path, listed[index - 1])}
      />
      <IconButton
        Icon={ArrowDown}
        label={`Move ${path} down`}
        tabIndex={-1}
        onClick={() => move(path, listed[index + 1])}
      />
    </li>
  );

  return (
    <>
      <div class="word-filter">
        <input
          class="field"
          type="search"
          aria-label="Filter by path"
          placeholder="Filter by path"
          autofocus
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <button
          type="button"
          class="button quiet"
          onClick={() => tick(matching.slice(0, MOST_DOCUMENTS + 1), true)}
        >
          All
        </button>
        <button type="button" class="button quiet" onClick={() => tick(matching, false)}>
          None
        </button>
      </div>
      <ul class="list word-documents" aria-label="Documents, in order">
        {listed.map(row)}
        {matching.length > listed.length && (
          <li class="muted">Filter to find {(matching.length - listed.length).toLocaleString("en")} more.</li>
        )}
      </ul>
      <p class="visually-hidden" role="status">
        {said}
      </p>
      {chosen.length > MOST_DOCUMENTS && (
        <p class="dialog-problem">One file holds at most {MOST_DOCUMENTS} documents.</p>
      )}
      <div class="actions">
        <span class="hint">Reorder by dragging, or with Alt+↑↓.</span>
        <button
          type="button"
          class="button primary"
          disabled={!chosen.length || chosen.length > MOST_DOCUMENTS}
          onClick={singleClick(() => answer(chosen))}
        >
          Export {counted(chosen.length, "document")}
        </button>
      </div>
    </>
  );
}
