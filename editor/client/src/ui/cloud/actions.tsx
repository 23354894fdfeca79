import type { CloudConfig, ProviderId } from "../../cloud/adapter";
import { createGoogleDoc } from "../../cloud/adapters/google-drive";
import { Drive } from "../../cloud/drive";
import { CloudError, isCloudError } from "../../cloud/errors";
import { cloudTarget, cloudTargetOf, compare, contentOf, isClash, saveAsNew } from "../../cloud/saving";
import type { DocumentSession } from "../../project/session";
import { LOOSE } from "../../storage/paths";
import type { App } from "../app";
import { decodeFile, refuseIfTooLarge } from "../files/decode-file";
import { save } from "../files/save";
import { inTurn, outgoingOf, takeName, writing } from "../files/saving";
import { placeOf } from "../files/targets";
import { renderDocument, titleOf } from "../preview/export";
import { isWordPath, openWordFile } from "../word/open";
import { CloudBrowser } from "./browser";
import { ConnectPrompt } from "./connect";
import { catchUp, saveLinked } from "./linked-file";

/** By the time that a save fails, another document may be in view. */
const failureToSave = (name: string, error: unknown) =>
  `Saving “${name}” failed. ${(error as Error).message}`;

/** What the writer can do in the cloud, with the questions that each may raise. */
export class CloudActions {
  private readonly drives: Drive[];

  constructor(
    private readonly app: App,
    config: CloudConfig,
  ) {
    this.drives = Object.entries(config).map(
      ([id, each]) => new Drive(id as ProviderId, each, app.preferences),
    );
  }

  async browse(session: DocumentSession): Promise<void> {
    if (!this.drives.length)
      throw new Error("This server no longer offers cloud storage. Use File, Save as.");
    const record = session.record.peek();
    await this.app.dialogs.show<true>({
      title: "Cloud",
      wide: true,
      body: (answer) => (
        <CloudBrowser
          drives={this.drives}
          first={cloudTargetOf(record)?.provider}
          name={record.name}
          onOpen={async (drive, id, signal) => void ((await this.open(drive, id, signal)) && answer(true))}
          onSave={async (...where) => void ((await this.saveAs(session, ...where)) && answer(true))}
        />
      ),
    });
    // The document stays open for a save that outlasts the dialog.
    await inTurn(session, async () => {});
  }

  async save(session: DocumentSession): Promise<void> {
    const isLinked = await inTurn(session, async () => {
      const record = session.record.peek();
      const target = cloudTargetOf(record);
      if (!target) return false;
      const drive = this.driveOf(target.provider, target.label);
      await this.connected(drive, () => saveLinked(this.app, session, drive)).catch((error: unknown) => {
        throw error instanceof CloudError ? new Error(failureToSave(record.name, error)) : error;
      });
      return true;
    });
    // Save as gave the document another target while this waited for its turn.
    if (!isLinked) await save(this.app, session);
  }

  async exportGoogleDoc(session: DocumentSession): Promise<void> {
    const { shell } = this.app;
    const drive = this.driveOf("google_drive", "Google Drive");
    const title = titleOf(session);
    const html = await renderDocument(this.app, session, "portable");
    await this.connected(drive, async () => {
      const create = () => createGoogleDoc(drive.http, drive.config, title, html);
      const address = await writing(session, "a Google Doc", create);
      shell.notify(`“${title}” is now also a Google Doc.`, "info", {
        label: "Open",
        run: () => open(address, "_blank", "noopener"),
      });
    });
  }

  private driveOf(id: ProviderId, label: string): Drive {
    const drive = this.drives.find((each) => each.id === id);
    if (!drive) throw new Error(`This server no longer offers ${label}. Use Save as instead.`);
    return drive;
  }

  /** Runs `action`, and again after the writer has connected anew if the provider asks for that. */
  private async connected(drive: Drive, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!isCloudError(error, "not-connected")) throw error;
      const title = `Connect ${drive.label} again`;
      const body = (answer: (done: true) => void) => (
        <ConnectPrompt drive={drive} onConnected={() => answer(true)} />
      );
      if (await this.app.dialogs.show({ title, body })) await action();
    }
  }

  /** False if nothing was saved. `dialogGone` aborts when the dialog can no longer show a failure. */
  private saveAs(
    session: DocumentSession,
    drive: Drive,
    folder: string,
    name: string,
    dialogGone: AbortSignal,
  ): Promise<boolean> {
    const { app } = this;
    return inTurn(session, async () => {
      const { savedTo, project } = session.record.peek();
      const outgoing = await outgoingOf(app, session);
      if (!outgoing) return false;
      await writing(session, drive.label, () => saveAsNew(session, drive, folder, { ...outgoing, name }));
      if (project !== LOOSE) {
        app.shell.notify(`Saved a copy as “${name}” in ${drive.label}.`);
        return true;
      }
      await takeName(app, session, name);
      const wasLinked = savedTo && app.savers.has(savedTo.kind) && savedTo.trouble !== "gone";
      const left = wasLinked ? ` Save now writes there, and no longer to ${placeOf(savedTo)}.` : "";
      app.shell.notify(`Saved “${name}” in ${drive.label}.${left}`);
      return true;
    }).catch((error: unknown) => {
      if (dialogGone.aborted) app.shell.notify(failureToSave(name, error), "error");
      throw error;
    });
  }

  /** False if the writer gave up. `signal` aborts when they close the dialog, and go back to their text. */
  private async open(drive: Drive, id: string, signal: AbortSignal): Promise<boolean> {
    const allowed = () => signal.throwIfAborted();
    const { app } = this;
    const { project, dialogs, shell } = app;
    const file = await drive.adapter.stat(id);
    refuseIfTooLarge(file.name, file.size);
    if (isWordPath(file.name)) {
      await openWordFile(app, new File([await contentOf(drive, file)], file.name), { allowed });
      return true;
    }
    // A document that is linked to the file has the comments, history and unsaved text.
    for (const record of await project.documents.list()) {
      const known = cloudTargetOf(record);
      if (record.unreadable || known?.provider !== drive.id || known.fileId !== id) continue;
      const found = await compare(drive, file, known);
      const session = await project.open(record.id, { allowed });
      const update = async () => {
        // A save that ended meanwhile knows better.
        if (cloudTargetOf(session.record.peek())?.revision !== known.revision) return;
        await (isClash(found)
          ? catchUp(app, session, drive, found)
          : session.updateQuietly({ savedTo: found }));
      };
      void shell.attempt(() => project.holding(session, () => inTurn(session, update)));
      return true;
    }
    const bytes = await contentOf(drive, file);
    const decoded = await decodeFile(dialogs, file.name, new Blob([bytes]), { allowed });
    if (!decoded) return false;
    await project.create(
      { ...decoded, name: file.name, savedTo: await cloudTarget(drive, file, bytes) },
      allowed,
    );
    return true;
  }
}
