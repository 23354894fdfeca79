import { unwrittenIn } from "../../../project/folder/unwritten";
import type { FolderRecord } from "../../../storage/database";
import type { App } from "../../app";
import { singleClick } from "../../common/single-click";
import { Time } from "../../common/time";
import { namesOf } from "./names";
import { isPicked, openPicked } from "./picked";
import { showFolder } from "./show";
import "./opening.css";

function reopen(app: App, record: FolderRecord): Promise<void> {
  return isPicked(record) ? openPicked(app, record.handle) : showFolder(app, record);
}

/** What forgetting a folder would erase that is nowhere else. */
async function lossOf({ project }: App, { id, kind }: FolderRecord): Promise<string> {
  if (kind === "browser")
    return "It is only in this browser. All its files will be erased, with your edits, comments and history. Export it first to keep them.";
  const unsaved = await unwrittenIn(project, id);
  const warning = unsaved.length
    ? `The latest changes to ${namesOf(unsaved, "document")} may be only in this browser, and will be lost. `
    : "";
  return `${warning}The files on your disk stay. Their history, the marks of changes to review and the copies of deleted files will be erased from this browser.`;
}

async function forget(app: App, record: FolderRecord): Promise<void> {
  const { project, dialogs } = app;
  const question = { title: `Forget “${record.name}”?`, text: await lossOf(app, record) };
  if (await dialogs.confirm({ ...question, action: "Forget", danger: true }))
    await project.folders.forget(record.id);
}

export async function showRecent(app: App): Promise<void> {
  const { project, dialogs } = app;
  const { folders } = project;
  const records = await folders.list();
  const body = (answer: (action: () => Promise<void>) => void) =>
    records.length ? (
      <ul class="list recent-folders">
        {records.map((record) => (
          <li key={record.id} class="list-row">
            <button
              type="button"
              class="list-main"
              aria-current={record.id === folders.current.value?.id}
              onClick={() => answer(() => reopen(app, record))}
            >
              <bdi class="list-title">{record.name}</bdi>
              <span class="list-detail">
                {record.kind === "browser" ? "Only in this browser" : "On this computer"} ·{" "}
                <Time at={record.openedAt} />
              </span>
            </button>
            <button
              type="button"
              class="button small quiet"
              aria-label={`Forget ${record.name}`}
              onClick={singleClick(() => answer(() => forget(app, record).then(() => showRecent(app))))}
            >
              Forget…
            </button>
          </li>
        ))}
      </ul>
    ) : (
      <p>Folders that you open or import are listed here.</p>
    );
  await (await dialogs.show({ title: "Recent folders", body }))?.();
}
