import type { App } from "../app";

/** A document out of view has no banner to show its trouble in. Its notice goes once the file has caught up. */
export function tellOfTroubleElsewhere({ project, shell }: App): void {
  project.folders.preparations.push(async (session, folder) => {
    session.beforeClosing.push(async () => {
      const { path, isAheadOfFile } = session.record.peek();
      const trouble = folder.syncOf(session)?.trouble.peek();
      if (!trouble || !isAheadOfFile) return;
      const action = { label: "Open", run: () => folder.open(path) };
      shell.notify(`“${path}” is not saved to its file. ${trouble.message}`, "error", action);
      const { revision, records } = folder.listing;
      const stop = revision.subscribe(() =>
        queueMicrotask(() => {
          if (records.get(path)?.isAheadOfFile) return;
          stop();
          shell.dismiss((notice) => notice.action === action);
        }),
      );
    });
  });
}
