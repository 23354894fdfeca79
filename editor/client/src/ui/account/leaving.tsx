import { useState } from "preact/hooks";
import { unwrittenIn } from "../../project/folder/unwritten";
import type { App } from "../app";
import { namesOf } from "../folders/opening/names";
import { type Account, PANEL, post, Refused } from "./api";
import { Prompt } from "./controls";
import { DeletedAccounts } from "./deleted-accounts";
import { isDeleted } from "./sign-in";

/** Password, sign-out and deletion. Signing out needs no `account`, which may have failed to load. */
export function Leaving({ app, account }: { app: App; account?: Account }) {
  const [asking, setAsking] = useState<"sign-out" | "delete">();
  const [unwritten, setUnwritten] = useState<string[]>([]);
  const close = () => {
    setAsking(undefined);
    setUnwritten([]);
  };
  /** Nothing is erased until the writer has seen, and given up, each document that its file lacks. */
  async function checkLoss({ discard }: Record<string, string>): Promise<void> {
    // Storage that can't be read must not keep its own erasure from happening.
    const found = await unwrittenDocuments(app).catch(() => []);
    setUnwritten(found);
    if (found.some((path) => !discard || !unwritten.includes(path)))
      throw new Error(
        `The latest changes to ${namesOf(found, "document")} could not be saved to your disk, and are only in this browser. Nothing was erased.`,
      );
  }
  async function leave(fields: Record<string, string>): Promise<void> {
    if (fields.erase) await checkLoss(fields);
    await signOut(app, Boolean(fields.erase));
  }
  const discard = unwritten.length > 0 && (
    <label key={unwritten.join()} class="check">
      <input type="checkbox" name="discard" /> Erase the unsaved changes too
    </label>
  );
  return (
    <footer>
      <div class="row">
        <button type="button" class="button small" onClick={() => setAsking("sign-out")}>
          Sign out
        </button>
        {account && (
          <>
            <a class="button small quiet" href="/accounts/password/change/">
              {account.has_password ? "Change password" : "Set a password"}
            </a>
            <button type="button" class="button small quiet danger" onClick={() => setAsking("delete")}>
              Delete account
            </button>
          </>
        )}
      </div>
      {asking === "sign-out" && (
        <Prompt verb="Sign out now" act={leave} close={close}>
          <p>Your documents stay in this browser until you sign in again. The server has no copy.</p>
          <label class="check">
            <input type="checkbox" name="erase" /> Erase them, with their history. This cannot be undone.
            Files on your disk stay.
          </label>
          {discard}
        </Prompt>
      )}
      {asking === "delete" && account && (
        <Prompt
          verb="Delete my account"
          danger
          act={(fields) => checkLoss(fields).then(() => deleteAccount(app, fields))}
          close={close}
        >
          <p>
            This ends any subscription at once, revokes every key and app, and{" "}
            <strong>erases your documents</strong> from this browser. Save those you want to keep first.
          </p>
          {account.has_password ? (
            <label>
              Your password
              <input
                class="field"
                name="confirmation"
                type="password"
                autocomplete="current-password"
                required
              />
            </label>
          ) : (
            <label>
              Your email address
              <input class="field" name="confirmation" type="email" autocomplete="off" required />
            </label>
          )}
          {discard}
        </Prompt>
      )}
      <DeletedAccounts except={app.config.accountId} />
    </footer>
  );
}

/** In every folder on a disk that this browser knows, once the open one has been saved. */
async function unwrittenDocuments({ project }: App): Promise<string[]> {
  await project.folders.current.peek()?.saveNow();
  const onDisk = (await project.folders.list()).filter(({ kind }) => kind !== "browser");
  const lists = onDisk.map(async ({ id, name }) =>
    (await unwrittenIn(project, id)).map((path) => `${name}/${path}`),
  );
  return (await Promise.all(lists)).flat().sort();
}

async function signOut({ exit, project }: App, erase: boolean): Promise<void> {
  await project.stored().catch(() => {
    if (!erase && project.shown.peek().unsaved.peek())
      throw new Error("The open document is not stored. Save it first.");
  });
  await exit.after(() => post("/accounts/logout/"), erase);
}

function deleteAccount({ exit, config }: App, fields: Record<string, string>): Promise<void> {
  const request = () =>
    post(`${PANEL}delete/`, fields).catch(async (error) => {
      // Perhaps only the reply was lost.
      if (error instanceof Refused || !(await isDeleted(config.accountId))) throw error;
    });
  return exit.after(request, true);
}
