import { FileDown, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { DocumentRecord } from "../../storage/database";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { Time } from "../common/time";
import { newDocument } from "../files";
import { rename } from "../files/whereabouts";
import { documentParts, shownDocuments } from "./document-parts";
import { useStored } from "./use-stored";

const PAGE = 100;

async function remove({ dialogs, workspace }: App, { id, name, home }: DocumentRecord): Promise<void> {
  const elsewhere = home ? `What was saved to ${home.label} stays there.` : "There is no other copy.";
  const text = `Its text, history and comments will be erased from this browser. ${elsewhere}`;
  if (await dialogs.confirm({ title: `Delete “${name}”?`, text, action: "Delete", danger: true })) {
    await workspace.remove(id);
  }
}

function Row({ app, record }: { app: App; record: DocumentRecord }) {
  const { shell, workspace } = app;
  const { id, name, home, updatedAt } = record;
  async function open() {
    await workspace.open(id);
    shell.leavePanelIfNarrow();
    app.view.focus();
  }
  return (
    <li class="list-row document-row">
      <button
        type="button"
        class="list-main"
        aria-current={id === workspace.document.value.id}
        onClick={() => shell.attempt(open)}
      >
        <bdi class="list-title">{name}</bdi>
        <span class="list-detail">
          <Time at={updatedAt} />
          {!home && " · only here"}
        </span>
      </button>
      <IconButton
        Icon={Pencil}
        size={14}
        label={`Rename ${name}`}
        onClick={() => shell.attempt(() => rename(app, record))}
      />
      <IconButton
        Icon={Trash2}
        size={14}
        label={`Delete ${name}`}
        onClick={() => shell.attempt(() => remove(app, record))}
      />
      <div class="document-parts">
        {documentParts.row.map((Part, index) => (
          <Part key={index} record={record} />
        ))}
      </div>
    </li>
  );
}

export function Documents({ app }: { app: App }) {
  const { shell, workspace } = app;
  const [limit, setLimit] = useState(PAGE);
  const all = useStored(() => workspace.documents.list(), workspace.documents.changed) ?? [];
  const byId = new Map(all.map((record) => [record.id, record]));
  // By last edit, so that opening a document does not move it from under the pointer.
  const records =
    shownDocuments.value?.flatMap((id) => byId.get(id) ?? []) ??
    all.toSorted((a, b) => b.updatedAt - a.updatedAt);
  const exportAll = async () => (await import("./export-all")).exportAll(workspace);
  return (
    <>
      <div class="panel-tools">
        <button type="button" class="button small" onClick={() => shell.attempt(() => newDocument(app))}>
          <Plus size={14} /> New
        </button>
        <button type="button" class="button small quiet" onClick={() => shell.attempt(exportAll)}>
          <FileDown size={14} /> Export all
        </button>
      </div>
      {documentParts.header.map((Part, index) => (
        <Part key={index} />
      ))}
      <ul class="list">
        {records.slice(0, limit).map((record) => (
          <Row key={record.id} app={app} record={record} />
        ))}
      </ul>
      {records.length > limit && (
        <div class="panel-tools">
          <button type="button" class="button small quiet" onClick={() => setLimit(limit + PAGE)}>
            Show more
          </button>
        </div>
      )}
      {documentParts.footer.map((Part, index) => (
        <Part key={index} />
      ))}
    </>
  );
}
