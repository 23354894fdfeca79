// Chooses the document to show when a folder opens, or when the one in view is deleted.
import type { DocumentStore } from "../../storage/documents";
import type { Home } from "../../storage/home";
import { isFrontPage, isHidden } from "../../storage/paths";
import type { Listing } from "./listing";

interface Folder {
  id: string;
  home: Home;
  listing: Listing;
  open(path: string): Promise<unknown>;
}

const TRIED_DOCUMENTS = 5;

/** Tries the document last in view, or else the front page. Listing a large folder can take seconds. */
export async function showWithoutListing(folder: Folder, documents: DocumentStore): Promise<boolean> {
  const [latest] = (await documents.list(folder.id))
    .filter(({ openedAt, path }) => openedAt && !isHidden(path))
    .sort((a, b) => b.openedAt - a.openedAt);
  const path = latest?.path ?? (await folder.home.namesAtTop?.())?.sort().find(isFrontPage);
  return Boolean(path && (await folder.home.read(path)) && (await folder.open(path)));
}

/** Tries the documents last in view, then the front page, then those nearest the top. False if none opens. */
export async function showAny(folder: Folder, isFit = (_path: string) => true): Promise<boolean> {
  const { listing } = folder;
  await listing.ready;
  // While the folder is out of reach, the writer can go on in a working copy.
  const visited = [...listing.records.values()].filter(
    ({ openedAt, path }) => openedAt && isFit(path) && (listing.files.has(path) || listing.failure.peek()),
  );
  const depthOf = (path: string) => (isFrontPage(path) ? 0 : path.split("/").length);
  const others = listing.documentPaths.filter((path) => isFit(path) && !listing.files.get(path)?.ignored);
  const paths = new Set(visited.sort((a, b) => b.openedAt - a.openedAt).map(({ path }) => path));
  for (const [, level] of [...Map.groupBy(others, depthOf)].sort(([a], [b]) => a - b))
    if (paths.size < TRIED_DOCUMENTS) for (const path of level.sort()) paths.add(path);
  // Any of them may be open in another tab, or not be text.
  for (const path of [...paths].slice(0, TRIED_DOCUMENTS))
    if (await folder.open(path).catch(() => null)) return true;
  return false;
}
