// What to offer while a link's address is being typed.

import { percentDecoded } from "../base/percent-decoded";
import { folderOf, isDocumentPath, nameIn } from "../storage/paths";
import { pictureType } from "./address";
import { headingAnchors } from "./anchors";
import { type FileIndex, folded } from "./file-index";
import type { Syntax } from "./find";
import type { LinkScope } from "./scope";
import { escapePath, pathTo } from "./write";

/** A link whose address is typed as far as the cursor. */
export interface OpenLink {
  syntax: Exclude<Syntax, "html">;
  isPicture: boolean;
  path: string;
  /** What follows its "#", once there is one. */
  fragment?: string;
}

export interface Choice {
  label: string;
  detail?: string;
  /** Takes the place of the fragment or, without one, of the path. */
  insert: string;
}

const MOST_CHOICES = 30;
const OPEN_WIKI_LINK = /(!?)\[\[(?!\s)([^[\]|#]*)(?:#([^[\]|]*))?$/;
const OPEN_LINK = /(!?)\[(?:[^[\]]|\[[^[\]]*\])*\]\((?:<([^<>#:]*)|([^\s()<#:]*))(?:#([^\s()<>]*))?$/;

/** `before` is the line up to the cursor. */
export function openLinkIn(before: string): OpenLink | null {
  const wiki = OPEN_WIKI_LINK.exec(before);
  if (wiki) return { syntax: "wiki", isPicture: false, path: wiki[2] as string, fragment: wiki[3] };
  const [link, mark, angled, plain = "", fragment] = OPEN_LINK.exec(before) ?? [];
  const syntax = angled === undefined ? "plain" : "angled";
  return link ? { syntax, isPicture: Boolean(mark), path: angled ?? plain, fragment } : null;
}

export async function choicesFor(link: OpenLink, scope: LinkScope): Promise<Choice[]> {
  await scope.ready;
  if (link.fragment !== undefined) return headingChoices(link, link.fragment, scope);
  return scope.files ? fileChoices(link, scope.path, scope.files) : [];
}

const typedPath = ({ path, syntax }: OpenLink) => (syntax === "wiki" ? path.trim() : percentDecoded(path));

async function headingChoices(link: OpenLink, typed: string, scope: LinkScope): Promise<Choice[]> {
  const isWiki = link.syntax === "wiki";
  const path = scope.targetOf({ path: typedPath(link), fragment: "", isWiki })?.path;
  const text = path && isDocumentPath(path) ? await scope.folder?.textAt(path) : null;
  return headingAnchors(text ?? "")
    .filter(({ words, id }) => words && folded(`${words} ${id}`).includes(folded(typed)))
    .slice(0, MOST_CHOICES)
    .map(({ words, id }) => ({
      label: words,
      insert: isWiki ? words.replace(/\s*[#|[\]]+\s*/g, " ").trim() : id,
    }));
}

function fileChoices(link: OpenLink, document: string, files: FileIndex): Choice[] {
  const [typed, isWiki] = [typedPath(link), link.syntax === "wiki"];
  const start = /^(?:\.{0,2}\/)*/.exec(typed)?.[0] ?? "";
  const words = folded(typed.slice(start.length)).split(/\s+/);
  const name = nameIn(words.at(-1) as string);
  const here = `${folderOf(document)}/`;
  const top = here.slice(0, here.indexOf("/") + 1);
  // Sorting every match would take too long in a large project, so each rank keeps only its first few.
  const ranks: string[][] = [];
  for (const [path, key] of files.foldedPaths) {
    if (path === document || !words.every((word) => key.includes(word))) continue;
    if (link.isPicture && !pictureType(path)) continue;
    const at = key.indexOf(name, key.lastIndexOf("/") + 1);
    const nameMatch = at < 0 ? 2 : at === key.lastIndexOf("/") + 1 ? 0 : 1;
    const distance =
      path.lastIndexOf("/") < here.length && path.startsWith(here) ? 0 : path.startsWith(top) ? 1 : 2;
    // Names that start with what was typed come first, then documents before other files, then those nearby.
    const rank = nameMatch * 6 + (isDocumentPath(path) ? 0 : 3) + distance;
    ranks[rank] ??= [];
    if (ranks[rank].length < MOST_CHOICES || key.length - at <= name.length + ".md".length)
      ranks[rank].push(path);
  }
  const best = ranks.flatMap((paths) =>
    paths.sort((a, b) => nameIn(a).length - nameIn(b).length || (a < b ? -1 : 1)),
  );
  return best.slice(0, MOST_CHOICES).flatMap((target) => {
    const omitted = isWiki && target.endsWith(".md") ? ".md" : "";
    const base = isWiki && !start ? "anywhere" : "document";
    const path = pathTo(target, document, { path: start + nameIn(target), isWiki, base, omitted }, files);
    const label = nameIn(target).slice(0, -omitted.length || undefined);
    return path ? { label, detail: folderOf(target), insert: escapePath(path, link.syntax) } : [];
  });
}
