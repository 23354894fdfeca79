import "./folders.css";
import type { Folder } from "../../project/folder/folder";
import type { DeletedRecord } from "../../storage/database";
import type { App } from "../app";
import { singleClick } from "../common/single-click";
import { Time } from "../common/time";
import { counted } from "../common/words";
import { explorerOf } from "./explorer";
import { attemptAll } from "./file-actions";

/** One file, or those of a subfolder. */
type Deletion = [DeletedRecord, ...DeletedRecord[]];

const nameOf = ([{ subfolder, path }]: Deletion) => subfolder ?? path;

async function restore({ shell }: App, folder: Folder, deletion: Deletion): Promise<void> {
  await attemptAll(deletion, (each) => folder.restore(each), "restored");
  explorerOf(folder).reveal(nameOf(deletion));
  shell.notify(`Restored “${nameOf(deletion)}”.`, "info");
}

async function eraseAll({ dialogs, project }: App, folder: Folder, count: number, listedAt: number) {
  const text = `This erases ${counted(count, "deleted file")} from this browser, with any comments and history. It can't be undone.`;
  if (await dialogs.confirm({ title: "Erase all?", text, action: "Erase", danger: true }))
    await project.folders.eraseDeleted(folder.id, listedAt);
}

export async function showDeleted(app: App, folder: Folder): Promise<void> {
  const [listedAt, records] = [Date.now(), await folder.deleted.list()];
  const groups = Map.groupBy(
    records,
    ({ deletedAt, subfolder, path }) => `${deletedAt} ${subfolder ?? path}`,
  );
  const body = (answer: (action: () => Promise<void>) => void) => (
    <>
      <p>
        This browser keeps what you or an agent delete from <bdi>{folder.name}</bdi> for 30 days.
        {folder.record.kind === "served" && " The files also go to your system's bin."}
      </p>
      {!records.length && <p class="muted">There is nothing to restore.</p>}
      {records.length > 0 && (
        <>
          <ul class="list recently-deleted">
            {([...groups] as Array<[string, Deletion]>).map(([key, deletion]) => (
              <li key={key} class="list-row">
                <div class="list-main">
                  <bdi class="list-title">{nameOf(deletion)}</bdi>
                  <span class="list-detail">
                    {deletion[0].subfolder && `${counted(deletion.length, "file")} · `}
                    <Time at={deletion[0].deletedAt} />
                  </span>
                </div>
                <button
                  type="button"
                  class="button small"
                  aria-label={`Restore ${nameOf(deletion)}`}
                  onClick={singleClick(() => answer(() => restore(app, folder, deletion)))}
                >
                  Restore
                </button>
              </li>
            ))}
          </ul>
          <div class="actions">
            <button
              type="button"
              class="button quiet"
              onClick={() => answer(() => eraseAll(app, folder, records.length, listedAt))}
            >
              Erase all…
            </button>
          </div>
        </>
      )}
    </>
  );
  await (await app.dialogs.show({ title: "Recently deleted", body }))?.();
}
