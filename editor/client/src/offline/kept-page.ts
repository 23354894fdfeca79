// The cached copy of the editor's page. It names an account, and so decides whose documents open while offline.
export const PAGE_CACHE = "tablacognita-page";
export const ACCOUNT_HEADER = "TablaCognita-Account";
export const RELEASE_HEADER = "TablaCognita-Release";

/** Each open tab holds this lock, so that the files of its release are kept. */
export const RELEASE_LOCK = "tablacognita-release ";

export function keptPage(): Promise<Response | undefined> {
  return caches.match("/", { cacheName: PAGE_CACHE, ignoreVary: true });
}

export async function keptAccount(): Promise<string | null> {
  return (await keptPage())?.headers.get(ACCOUNT_HEADER) ?? null;
}

export async function forgetPage(): Promise<void> {
  await caches.delete(PAGE_CACHE);
}
