import { useSignal } from "@preact/signals";
import { File, FileText, Folder } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Entry } from "../../cloud/adapter";
import { PICKER_PARAMETERS } from "../../cloud/adapters/google-drive";
import type { Drive } from "../../cloud/drive";
import { withExtension } from "../../text/file-names";
import { compareNames } from "../folders/tree";
import { waitingFor } from "./connect";
import { Progress, useTask } from "./task";

export interface FileActions {
  /** What the document to save is called. */
  name: string;
  onOpen(drive: Drive, fileId: string, signal: AbortSignal): Promise<void>;
  onSave(drive: Drive, folder: string, name: string, signal: AbortSignal): Promise<void>;
}

const SHOWN = 200;
const TEXT_FILE = /\.(md|markdown|mdown|mkd|mdx|txt|text)$|^[^.]+$/i;

const folded = (name: string) => name.normalize().toLowerCase();

/** Folders, then what is named as text. The rest is listed too, since text can have any name. */
const kindOf = ({ isFolder, name }: Entry) => (isFolder ? 0 : TEXT_FILE.test(name) ? 1 : 2);

function EntryIcon({ entry }: { entry: Entry }): VNode {
  const Icon = ([Folder, FileText, File] as const)[kindOf(entry)];
  return <Icon size={16} />;
}

function Entries({ entries, onChoose }: { entries: Entry[]; onChoose(entry: Entry): void }): VNode {
  const sorted = entries.toSorted((a, b) => kindOf(a) - kindOf(b) || compareNames(a.name, b.name));
  return (
    <ul class="list cloud-list" aria-label="Files">
      {sorted.slice(0, SHOWN).map((entry) => (
        <li key={entry.id} class="list-row">
          <button type="button" class="list-main" onClick={() => onChoose(entry)}>
            <EntryIcon entry={entry} />
            <bdi class="list-title">{entry.name}</bdi>
          </button>
        </li>
      ))}
      {sorted.length > SHOWN && (
        <li class="empty">{sorted.length - SHOWN} more. Filter by name to find one.</li>
      )}
    </ul>
  );
}

export function Folders({ drive, name, onOpen, onSave }: FileActions & { drive: Drive }): VNode {
  const trail = useSignal([{ id: drive.adapter.root, name: drive.label }]);
  const entries = useSignal<Entry[]>([]);
  const filter = useSignal("");
  const [listing, task] = [useTask(), useTask()];
  const folder = trail.value.at(-1)?.id ?? "";

  useLayoutEffect(() => {
    entries.value = [];
    filter.value = "";
    void listing.run("Loading…", async (signal) => {
      for await (const page of drive.pages(folder)) {
        signal.throwIfAborted();
        entries.value = [...entries.peek(), ...page];
      }
    });
  }, [trail.value]);

  function choose(entry: Entry): void {
    if (entry.isFolder) trail.value = [...trail.value, entry];
    else if (!task.doing.value)
      void task.run(`Opening “${entry.name}”…`, (signal) => onOpen(drive, entry.id, signal));
  }

  const pick = () =>
    task.run(waitingFor(drive), async (signal) => {
      const [id] =
        (await drive.oauth.connect(signal, PICKER_PARAMETERS)).get("picked_file_ids")?.split(",") ?? [];
      if (id) await onOpen(drive, id, signal);
    });

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const chosen = String(new FormData(event.currentTarget as HTMLFormElement).get("name")).trim();
    void task.run("Saving…", (signal) => onSave(drive, folder, withExtension(chosen), signal));
  }

  const shown = entries.value.filter((entry) => folded(entry.name).includes(folded(filter.value)));
  const isPicking = task.doing.value === waitingFor(drive);
  return (
    <>
      <div class="cloud-row">
        <nav aria-label="Folders" class="cloud-trail">
          {trail.value.map((step, depth) => (
            <button
              key={step.id}
              type="button"
              class="button small quiet"
              onClick={() => {
                trail.value = trail.value.slice(0, depth + 1);
              }}
            >
              <bdi>{step.name}</bdi>
            </button>
          ))}
        </nav>
        <input
          class="field"
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          value={filter.value}
          onInput={(event) => {
            filter.value = event.currentTarget.value;
          }}
        />
      </div>
      <Entries entries={shown} onChoose={choose} />
      {drive.id === "google_drive" && (
        <p class="cloud-row muted">
          <span>Drive shows only the files that you have saved or chosen here.</span>
          <button type="button" class="button small" onClick={isPicking ? () => task.cancel() : pick}>
            {isPicking ? "Cancel" : "Choose another file…"}
          </button>
        </p>
      )}
      <form class="cloud-row" onSubmit={save}>
        <input
          class="field"
          name="name"
          aria-label="File name"
          defaultValue={name}
          required
          pattern=".*\S.*"
          maxLength={200}
        />
        <button type="submit" class="button primary" disabled={task.doing.value !== null}>
          Save as
        </button>
      </form>
      <Progress task={task.doing.value || task.problem.value ? task : listing} />
    </>
  );
}
