import { Bot, Camera, Clock, Trash2 } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DocumentSession } from "../../project/session";
import type { SnapshotRecord } from "../../storage/database";
import { toText } from "../../text/lines";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { singleClick } from "../common/single-click";
import { Time } from "../common/time";
import { counted } from "../common/words";
import { Diff } from "../diff";
import { replaceWholeText } from "./restore";

const ICONS = { writer: Camera, agent: Bot, automatic: Clock };

function Origin({ snapshot: { source, author, timestamp, lines } }: { snapshot: SnapshotRecord }) {
  const by = { writer: "you", agent: author ?? "an agent", automatic: "automatic" }[source];
  return (
    <>
      <Time at={timestamp} /> · <bdi>{by}</bdi> · {counted(lines, "line")}
    </>
  );
}

async function inspect(
  { project, dialogs, shell }: App,
  session: DocumentSession,
  snapshot: SnapshotRecord,
): Promise<void> {
  const { documentId, id, label } = snapshot;
  const text = await project.snapshots.text(documentId, id);
  if (text === undefined) throw new Error("That snapshot is no longer stored.");
  const [now, then] = [session.state.doc, toText(text)];
  const restore = await dialogs.show<true>({
    title: label,
    wide: true,
    body: (answer) => (
      <>
        <p class="muted">
          <Origin snapshot={snapshot} />
        </p>
        {!now.eq(then) && (
          <p>Restoring would change the text as below. The present text is kept as a snapshot first.</p>
        )}
        <Diff before={now} after={then} />
        <div class="actions">
          <button
            type="button"
            class="button primary"
            disabled={now.eq(then)}
            onClick={singleClick(() => answer(true))}
          >
            Restore
          </button>
        </div>
      </>
    ),
  });
  if (!restore) return;
  await replaceWholeText(session, then, `Before restoring “${label}”`);
  shell.notify(`Restored “${label}”.`);
}

async function remove({ project, dialogs }: App, snapshot: SnapshotRecord): Promise<void> {
  const text = "The document stays as it is. This earlier version of it cannot be brought back.";
  if (await dialogs.confirm({ title: `Delete “${snapshot.label}”?`, text, action: "Delete", danger: true }))
    await project.snapshots.remove([snapshot]);
}

export function History({ app }: { app: App }) {
  const { project, shell } = app;
  const session = project.shown.value;
  const [snapshots, setSnapshots] = useState<SnapshotRecord[]>();
  useLayoutEffect(() => {
    let isCurrent = true;
    const show = (records: SnapshotRecord[]) => isCurrent && setSnapshots(records);
    setSnapshots(undefined);
    // A failure of storage has a banner of its own.
    session.history().then(show, () => {});
    const stop = project.snapshots.changed.add(() => project.snapshots.list(session.id).then(show, () => {}));
    return () => {
      isCurrent = false;
      stop();
    };
  }, [session]);

  async function take(form: HTMLFormElement) {
    const label = String(new FormData(form).get("label")).trim() || "Snapshot";
    form.reset();
    await session.snapshot({ label, source: "writer" });
  }

  return (
    <>
      <form
        class="panel-tools"
        onSubmit={(event) => {
          event.preventDefault();
          void shell.attempt(() => take(event.currentTarget));
        }}
      >
        <input
          class="field"
          name="label"
          aria-label="Snapshot name"
          placeholder="Name a snapshot"
          maxLength={200}
          autocomplete="off"
        />
        <button type="submit" class="button" aria-label="Take snapshot">
          Take
        </button>
      </form>
      {snapshots?.length === 0 && (
        <p class="empty">
          No snapshots yet. They are also taken as you write, before a large deletion, and before an agent
          replaces the whole text.
        </p>
      )}
      <ul class="list">
        {snapshots?.map((snapshot) => {
          const Icon = ICONS[snapshot.source];
          return (
            <li key={snapshot.id} class="list-row">
              <button
                type="button"
                class="list-main snapshot"
                onClick={() => shell.attempt(() => project.withShown((held) => inspect(app, held, snapshot)))}
              >
                <Icon size={15} />
                <bdi class="list-title">{snapshot.label}</bdi>
                <span class="list-detail">
                  <Origin snapshot={snapshot} />
                </span>
              </button>
              <IconButton
                Icon={Trash2}
                size={14}
                label={`Delete ${snapshot.label}`}
                onClick={singleClick(() => shell.attempt(() => remove(app, snapshot)))}
              />
            </li>
          );
        })}
      </ul>
    </>
  );
}
