/** What a page can learn about an account's standing in this browser. The server's side is accounts/browser.py. */

import type { PageConfig } from "../page-config";
import { post } from "./api";

export const SIGN_IN = "/accounts/login/";
const SWITCHED = "/accounts/switched/";
const NOBODY = "nobody";

/** The account that last signed in, or `NOBODY` after a sign-out. Unknown once cookies are cleared. */
function lastSignedIn(): string | undefined {
  return /(?:^|; )tablacognita_account=([\w-]+)/.exec(document.cookie)?.[1];
}

/** Whether the account has signed out of this browser, or another has signed in. Needs no network. */
export function hasLeft({ accountId, standalone }: PageConfig): boolean {
  return !standalone && (lastSignedIn() ?? accountId) !== accountId;
}

/** Where a tab goes when its editor has closed. */
export function exitAddress({ accountId }: PageConfig): string {
  return [undefined, NOBODY, accountId].includes(lastSignedIn()) ? SIGN_IN : SWITCHED;
}

/** False if the server can't be reached. */
export function isDeleted(accountId: string): Promise<boolean> {
  return post<{ deleted: boolean }>("/accounts/is-deleted/", { id: accountId }).then(
    ({ deleted }) => deleted,
    () => false,
  );
}
