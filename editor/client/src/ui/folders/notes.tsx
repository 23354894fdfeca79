// What the page says when comments and suggestions can't travel with their folder.
import type { VNode } from "preact";
import type { NotesSync } from "../../project/folder/notes/notes-sync";
import type { DocumentSession } from "../../project/session";
import type { App } from "../app";

const syncs = new WeakMap<DocumentSession, NotesSync>();

function NotesBanner({ app }: { app: App }): VNode | null {
  const sync = syncs.get(app.project.shown.value);
  const trouble = sync?.trouble.value;
  if (!sync || !trouble) return null;
  const [title, advice] =
    trouble.kind === "unreadable"
      ? ["A comment or suggestion can't be read.", "It is left as it is, for you to repair or delete."]
      : [
          "Comments and suggestions are not being kept in step with the folder.",
          "Yours are safe in this browser.",
        ];
  return (
    <div class="banner warning" role="status">
      <p>
        <strong>{title}</strong> {trouble.message} {advice}
      </p>
      {trouble.kind === "failed" && (
        <button type="button" class="button small" onClick={() => sync.catchUp()}>
          Try again
        </button>
      )}
    </div>
  );
}

export function install(app: App): void {
  const { project, shell } = app;
  shell.commands.push({
    menu: "file",
    group: "folder-extras",
    title: "Your name in comments…",
    enabled: () => project.folders.current.value !== null,
    run: async () => (await import("./signing-name")).askSigningName(app),
  });
  shell.slots.banner.push(() => <NotesBanner app={app} />);
  project.folders.preparations.push(async (session, folder) => {
    const sync = (await folder.notes).syncOf(session) as NotesSync;
    syncs.set(session, sync);
    // A document out of view has no banner.
    session.beforeClosing.push(async () => {
      const [{ path, isAheadOfNotes }, trouble] = [session.record.peek(), sync.trouble.peek()];
      if (trouble?.kind === "failed" && isAheadOfNotes)
        shell.notify(
          `The comments and suggestions of “${path}” are only in this browser. ${trouble.message}`,
          "error",
        );
    });
  });
}
