import { takingTurns } from "../../base/turns";
import type { Connection } from "../../connection/connection";
import { forgetPage, keptAccount } from "../../offline/kept-page";
import type { Project } from "../../project/project";
import type { DocumentSession } from "../../project/session";
import { ERASING_LOCK, eraseAccount } from "../../storage/database";
import { download } from "../common/download";
import { isAnyTabWriting } from "../files/writing-lock";
import type { PageConfig } from "../page-config";
import { Cover } from "./cover";
import { exitAddress, hasLeft, isDeleted, SIGN_IN } from "./sign-in";

interface Editor {
  project: Project;
  connection: Connection;
  beforeSignOut: Array<() => unknown>;
}

/** Not every browser tells a page that a cookie has changed. */
const CHECK_MS = 1000;
const TITLE = <h1>The editor is closed</h1>;

/** Leaves the page, which takes all that it held in memory with it, and its place in the history. */
export async function leavePage(config: PageConfig): Promise<void> {
  const forgetOwnPage = async () => (await keptAccount()) === config.accountId && forgetPage();
  await forgetOwnPage().catch(reportError);
  location.replace(exitAddress(config));
}

/**
 * Closes this tab's editor when its account signs out, is erased or deleted, or gives way to another. The page is
 * covered at once, and left when all that was typed is stored.
 */
export class Exit {
  readonly cover = new Cover();
  /** A reason to close that no later sign-in takes back. */
  private ended?: "erased" | "deleted";
  private editor?: Editor;
  private isGone = false;
  private readonly inTurn = takingTurns();

  constructor(private readonly config: PageConfig) {
    // Erasing looks like a failure of the storage, about which the browser would warn.
    addEventListener("beforeunload", (event) => this.isGone && event.stopImmediatePropagation(), true);
  }

  watch(editor: Editor): void {
    if (this.config.standalone) return;
    this.editor = editor;
    const check = () => this.check();
    setInterval(check, CHECK_MS);
    window.cookieStore?.addEventListener("change", check);
    // A tab that was frozen must not be seen before its timer runs.
    for (const type of ["visibilitychange", "resume", "pageshow"]) addEventListener(type, check, true);
    editor.connection.status.subscribe(async (status) => {
      check();
      if (status === "signed-out" && (await isDeleted(this.config.accountId))) this.end("deleted");
    });
  }

  end(reason: "erased" | "deleted"): void {
    if (this.ended !== "erased") this.ended = reason;
    this.check();
    if (this.cover.isOn.peek()) this.close();
  }

  /** Ends the sign-in with `request`, and erases only if that succeeds. The tab stays until it is done. */
  async after(request: () => Promise<unknown>, erase: boolean): Promise<void> {
    const { accountId } = this.config;
    const leave = async () => {
      // Leaving would cut the save off, and erasing would then take the only copy.
      if (await isAnyTabWriting())
        throw new Error("A save is under way in this or another tab. Try again when it has ended.");
      await this.saveFolder();
      await request();
      if (erase) await eraseAccount(accountId).catch((error) => this.reportNotErased(error));
    };
    await this.inTurn(() => navigator.locks.request(ERASING_LOCK, { mode: "shared" }, leave));
    if (erase) this.end("erased");
    else this.check();
  }

  private check(): void {
    const { editor, cover } = this;
    const mustClose = Boolean(this.ended) || hasLeft(this.config);
    if (!editor || this.isGone || mustClose === cover.isOn.peek()) return;
    if (mustClose) {
      cover.show(TITLE);
      editor.connection.close();
      this.close();
    } else {
      cover.remove();
      editor.connection.connect();
    }
  }

  private close(): void {
    void this.inTurn(async () => {
      const unstored = this.ended === "erased" ? [] : await this.unstored();
      if (!this.cover.isOn.peek()) return;
      await (unstored.length ? this.offerRescue(unstored) : this.leave());
    });
  }

  private async saveFolder(): Promise<void> {
    await this.editor?.project.folders.current.peek()?.saveNow().catch(reportError);
  }

  /** The documents whose text is neither in the browser's storage nor in a file. */
  private async unstored(): Promise<DocumentSession[]> {
    await this.saveFolder();
    const { sessions } = (this.editor as Editor).project;
    const writes = await Promise.allSettled(sessions.map((session) => session.stored()));
    return sessions.filter(
      (session, index) => writes[index]?.status === "rejected" && session.unsaved.peek(),
    );
  }

  private offerRescue(sessions: DocumentSession[]): void {
    const downloadAll = async () => {
      for (const { name, bytes } of await Promise.all(sessions.map((session) => session.file())))
        download(name, bytes);
    };
    const deleted = this.ended === "deleted";
    this.cover.show(
      <>
        {TITLE}
        <p>
          The browser could not store the latest changes, so only this tab has them.{" "}
          {deleted
            ? "Their account was deleted."
            : "Keep it open, and sign in to the same account to get them back."}
        </p>
        <div class="choices">
          {deleted ? (
            <button type="button" class="button primary" onClick={downloadAll}>
              Download the text
            </button>
          ) : (
            <a class="button primary" href={SIGN_IN} target="_blank" rel="noopener">
              Sign in, in a new tab
            </a>
          )}
          <button type="button" class="button danger" onClick={() => this.leave()}>
            Discard the changes
          </button>
        </div>
      </>,
    );
  }

  /** Resolves once it has been read. The panel that asked is no longer on the page. */
  private reportNotErased(error: Error): Promise<void> {
    this.check();
    return new Promise((read) =>
      this.cover.show(
        <>
          {TITLE}
          <p>
            The documents could not be erased: {error.message} Clear this site's data in the browser's
            settings.
          </p>
          <button type="button" class="button primary" onClick={() => read()}>
            Continue
          </button>
        </>,
      ),
    );
  }

  private async leave(): Promise<void> {
    if (this.isGone) return;
    this.isGone = true;
    // One hook that fails must neither stop the others nor keep the page.
    const hooks = (this.editor as Editor).beforeSignOut;
    await Promise.all(hooks.map((hook) => Promise.resolve().then(hook).catch(reportError)));
    await leavePage(this.config);
  }
}
