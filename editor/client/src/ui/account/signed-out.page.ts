/** For the sign-in page, which is shown only while no account is signed in. */

import { h, render } from "preact";
import { forgetKey } from "../../assistant/choice";
import { forgetGrants } from "../../cloud/grants";
import { storedAccounts } from "../../storage/database";
import { Preferences } from "../../storage/preferences";
import { DeletedAccounts } from "./deleted-accounts";

render(h(DeletedAccounts, { except: null }), document.getElementById("deleted-accounts") as HTMLElement);

// A sign-in can end with no editor open to forget these.
void storedAccounts().then((accounts) => {
  for (const id of accounts) for (const forget of [forgetGrants, forgetKey]) forget(new Preferences(id));
});
