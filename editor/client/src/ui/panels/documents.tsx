import { useComputed } from "@preact/signals";
import { FileDown, Pencil, Plus, Trash2 } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DocumentRecord } from "../../storage/database";
import type { DocumentStore } from "../../storage/documents";
import { LOOSE } from "../../storage/paths";
import type { App } from "../app";
import { IconButton } from "../common/icon-button";
import { singleClick } from "../common/single-click";
import { Time } from "../common/time";
import { newDocument } from "../files";
import { rename } from "../files/whereabouts";
import type { LibraryParts } from "../library/document-parts";

const PAGE = 100;

interface Props {
  app: App;
  library: LibraryParts;
}

/** Every record by its ID. A change reads one again, so the other rows are not redrawn. */
function useRecords(documents: DocumentStore): Map<string, DocumentRecord> {
  const [records, setRecords] = useState(new Map<string, DocumentRecord>());
  useLayoutEffect(() => {
    async function refresh(id?: string): Promise<void> {
      const read = id ? [await documents.get(id)] : await documents.list();
      setRecords((before) => {
        const now = new Map(before);
        if (id) now.delete(id);
        for (const record of read) if (record?.project === LOOSE) now.set(record.id, record);
        return now;
      });
    }
    // A failure of storage has a banner of its own.
    refresh().catch(() => {});
    return documents.changed.add((id) => refresh(id).catch(() => {}));
  }, []);
  return records;
}

async function remove(app: App, record: DocumentRecord): Promise<void> {
  await (await import("./delete-document")).deleteDocument(app, record);
}

function Row({ app, library, record }: Props & { record: DocumentRecord }) {
  const { shell, project } = app;
  const { id, name, savedTo, updatedAt, unreadable } = record;
  const isOpen = useComputed(() => id === project.shown.value.id);
  async function open() {
    await project.open(id);
    shell.leavePanelIfNarrow();
    app.view.focus();
  }
  return (
    <li class="list-row document-row">
      <button type="button" class="list-main" aria-current={isOpen.value} onClick={() => shell.attempt(open)}>
        <bdi class="list-title">{name}</bdi>
        <span class="list-detail">
          <Time at={updatedAt} />
          {unreadable ? " · could not be read" : (!savedTo || savedTo.trouble === "gone") && " · only here"}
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
        onClick={singleClick(() => shell.attempt(() => remove(app, record)))}
      />
      <div class="document-parts">
        <library.Row record={record} />
      </div>
    </li>
  );
}

export function Documents({ app, library }: Props) {
  const { shell, project } = app;
  const [limit, setLimit] = useState(PAGE);
  const byId = useRecords(project.documents);
  // By last edit, so that opening a document does not move it from under the pointer.
  const records =
    library.found.value?.flatMap((id) => byId.get(id) ?? []) ??
    [...byId.values()].sort((a, b) => b.updatedAt - a.updatedAt);
  const exportAll = async () => (await import("./export-all")).exportAll(project.documents, project.sessions);
  const folder = project.folders.current.value;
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
      {folder && (
        <p class="panel-tools muted">Documents here are kept in this browser, not in {folder.name}.</p>
      )}
      <library.Header />
      <ul class="list">
        {records.slice(0, limit).map((record) => (
          <Row key={record.id} app={app} library={library} record={record} />
        ))}
      </ul>
      {records.length > limit && (
        <div class="panel-tools">
          <button type="button" class="button small quiet" onClick={() => setLimit(limit + PAGE)}>
            Show more
          </button>
        </div>
      )}
      <library.Footer />
    </>
  );
}
