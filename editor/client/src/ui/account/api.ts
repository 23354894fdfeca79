/** The server's side of the panel: accounts/panel.py, accounts/clients.py and billing/views.py. */

import { ACCOUNT_HEADER } from "../../offline/kept-page";
import { csrfHeader } from "../../protocol/csrf";

export interface Credential {
  id: string;
  name: string;
  last_used_at: string | null;
}

export interface Key extends Credential {
  value: string;
}

export interface Account {
  id: string;
  email: string;
  has_password: boolean;
  /** Sent once. */
  notice: string | null;
  keys: Key[];
  grants: Credential[];
}

export interface Plan {
  tier: "free" | "pro";
  max_agents: number;
  summary: string;
  action: { label: string; url: string } | null;
}

export interface Setup {
  /** Stands for the key in each `code`. */
  placeholder: string;
  clients: Array<{ name: string; recipes: Array<{ steps: string; code: string; download: string | null }> }>;
}

export const PANEL = "/accounts/panel/";

const { accountId } = JSON.parse(document.getElementById("config")?.textContent ?? "{}");
/** With this the server refuses a page that was left open, where it would act on whoever is signed in now. */
const OWN_ACCOUNT: Record<string, string> = accountId ? { [ACCOUNT_HEADER]: accountId } : {};

/** The server itself said no, so nothing changed. */
export class Refused extends Error {}

/** The sign-in has ended, so nothing that it showed may stay. */
export class SignedOut extends Refused {}

/** Rejects with a message for the writer. */
export async function get<Reply>(url: string, init: RequestInit = {}): Promise<Reply> {
  const response = await fetch(url, {
    ...init,
    headers: { ...init.headers, ...OWN_ACCOUNT, Accept: "application/json" },
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  if (reply?.error) throw new (response.status === 401 ? SignedOut : Refused)(reply.error);
  throw new Error(`The server answered ${response.status}. Reload the page and try again.`);
}

export function post<Reply>(url: string, fields: Record<string, string> = {}): Promise<Reply> {
  return get(url, { method: "POST", headers: csrfHeader(), body: new URLSearchParams(fields) });
}
