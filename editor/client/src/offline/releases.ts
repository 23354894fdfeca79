// Caches the files of the current release, and of any earlier one that a tab is still running.
import { heldLocks } from "../base/held-locks";
import {
  ACCOUNT_HEADER,
  forgetPage,
  keptAccount,
  PAGE_CACHE,
  RELEASE_HEADER,
  RELEASE_LOCK,
} from "./kept-page";

interface Release {
  essential: string[];
  heavy: string[];
  onDemand: string[];
}

const FILE_CACHE = "tablacognita-files";

/** A file's name changes with its content, so a kept one is never out of date. */
export async function keptFile(address: string): Promise<Response> {
  const kept = await caches.match(address, { cacheName: FILE_CACHE, ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(address);
  const copy = response.clone();
  // A full disk must not keep a file from the page.
  if (response.ok)
    void caches
      .open(FILE_CACHE)
      .then((files) => files.put(address, copy))
      .catch(() => {});
  return response;
}

/**
 * Drops the cached page if the server now redirects to sign-in, or serves another account. An error status proves
 * neither, since a proxy may send any while the server is down.
 */
export async function checkIdentity(page: Response): Promise<void> {
  const account = page.headers.get(ACCOUNT_HEADER);
  if (page.type === "opaqueredirect" || (account && account !== (await keptAccount()))) await forgetPage();
}

/**
 * Caches the server's current page, after the files that it needs. Returns the address of its release's file list.
 */
export async function keepLatest(): Promise<string | null> {
  // Opened first: if the writer signs out meanwhile, the page goes into a cache that is already deleted.
  const pages = await caches.open(PAGE_CACHE);
  const page = await fetch("/", { redirect: "manual" });
  const release = page.headers.get(RELEASE_HEADER);
  if (!release) {
    await checkIdentity(page);
    return null;
  }
  const files = await caches.open(FILE_CACHE);
  const kept = new Set((await files.keys()).map(pathOf));
  const missing = (addresses: string[]) => addresses.filter((address) => !kept.has(address));
  const { essential, heavy } = await listOf(release);
  await files.addAll(missing(essential));
  await pages.put("/", page);
  for (const address of missing(heavy)) await files.add(address);
  await removeUnused(files, release);
  return release;
}

async function removeUnused(files: Cache, latest: string): Promise<void> {
  const releases = [...new Set([latest, ...(await heldLocks(RELEASE_LOCK))])];
  const lists = await Promise.all(releases.map(listOf));
  const used = new Set([...releases, ...lists.flatMap((list) => Object.values(list).flat())]);
  for (const request of await files.keys()) if (!used.has(pathOf(request))) await files.delete(request);
}

async function listOf(release: string): Promise<Release> {
  const response = await keptFile(release);
  return response.ok ? response.json() : { essential: [], heavy: [], onDemand: [] };
}

function pathOf({ url }: Request): string {
  return new URL(url).pathname;
}
