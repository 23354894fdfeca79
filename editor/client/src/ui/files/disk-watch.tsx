import { signal } from "@preact/signals";
import type { App } from "../app";
import { changeOnDisk } from "./disk";
import { fileHomeOf } from "./homes";
import { save, saveAs } from "./save";

/** Looks at the open document's file whenever the writer comes back to the page, and says if it changed. */
export function watchDisk(app: App): void {
  const { workspace, shell } = app;
  const trouble = signal<"changed" | "gone" | null>(null);

  async function look(): Promise<void> {
    const record = workspace.document.peek();
    const readable = record && (await fileHomeOf(record)?.handle.queryPermission()) === "granted";
    const change = readable ? await changeOnDisk(workspace, record).catch(() => null) : null;
    if (record === workspace.document.peek())
      trouble.value = change === "gone" ? change : change && "changed";
  }

  addEventListener("focus", look);
  workspace.document.subscribe(() => void look());

  shell.slots.banner.push(() => {
    if (!trouble.value) return null;
    const gone = trouble.value === "gone";
    return (
      <div class="banner warning" role="status">
        <p>
          {gone
            ? "This document's file was moved or deleted."
            : "Another program has changed this document's file."}
        </p>
        <button
          type="button"
          class="button small"
          onClick={() => shell.attempt(() => (gone ? saveAs : save)(app))}
        >
          {gone ? "Save as…" : "Compare…"}
        </button>
      </div>
    );
  });
}
