import type { Text } from "@codemirror/state";
import type { Workspace } from "./workspace";

const INTERVAL_MS = 10 * 60_000;
/** Copying the document can wait until the edit that prompted it is answered and drawn. */
const DELAY_MS = 3000;

/** Keeps the text as it was before the first edit of each ten minutes. */
export function takeAutomaticSnapshots(workspace: Workspace): void {
  let lastTaken = 0;
  workspace.opened.add(() => {
    lastTaken = 0;
  });

  async function take(documentId: string, doc: Text, time: number): Promise<void> {
    if (!(await workspace.documents.get(documentId))) return;
    await workspace.snapshots.take(documentId, doc, { label: "Before editing", source: "automatic", time });
  }

  workspace.applied.add(({ docChanged, startState: { doc } }) => {
    const time = Date.now();
    if (!docChanged || time - lastTaken < INTERVAL_MS) return;
    lastTaken = time;
    const { id } = workspace.document.peek();
    // A failure to store shows through the journal, which matters more.
    if (doc.length) setTimeout(() => take(id, doc, time).catch(() => {}), DELAY_MS);
  });
}
