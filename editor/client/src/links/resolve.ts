// Where a link leads.
import { folderOf, isDocumentPath, isHidden, problemWithPath } from "../storage/paths";
import type { Address } from "./address";
import { type FileIndex, folded } from "./file-index";

/** Where a path is looked for: from the document's folder, from the project's top, or as the end of any path. */
export type Base = "document" | "top" | "anywhere";

export interface Target {
  /** "unlisted" is hidden or outside the project, where nothing is looked for. */
  kind: "file" | "folder" | "unlisted";
  path: string;
  base: Base;
  /** What the link leaves off the path's end, such as ".md" or "/index.md". */
  omitted: string;
}

const ENDINGS = ["", ".md", ".markdown", ".mdx", ".qmd"];
export const FRONT_PAGES = ["/index.md", "/README.md", "/_index.md"];
const IS_RELATIVE = /^\.\.?(\/|$)/;

/** Starts with ".." if it leaves the project. */
export function joinPath(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split("/"))
    if (name === ".." && names.length && names.at(-1) !== "..") names.pop();
    else if (name && name !== ".") names.push(name);
  return names.join("/");
}

function sharedDepth(one: string[], other: string[]): number {
  const depth = one.findIndex((name, index) => name !== other[index]);
  return depth < 0 ? one.length : depth;
}

const namesOf = (path: string) => (path ? path.split("/") : []);

export function relativePath(folder: string, path: string): string {
  const [from, to] = [namesOf(folder), namesOf(path)];
  const depth = sharedDepth(from, to);
  return [...from.slice(depth).map(() => ".."), ...to.slice(depth)].join("/") || ".";
}

/** Obsidian tries a wiki link from the top first. It also writes Markdown links that give only a file's name. */
function basesOf({ path, isWiki }: Address): Base[] {
  if (path.startsWith("/")) return ["top"];
  if (IS_RELATIVE.test(path)) return ["document"];
  return isWiki ? ["top", "anywhere"] : ["document", "top", "anywhere"];
}

function fileAt(path: string, files: FileIndex): string | undefined {
  if (files.has(path)) return path;
  const wanted = folded(path);
  return [...files.withSameName(path)].find((each) => files.foldedPaths.get(each) === wanted);
}

/**
 * The file whose path ends in `path`. Of several, the one that shares most folders with the document, and then the
 * shortest.
 */
function fileEndingIn(path: string, folder: string, files: FileIndex): string | undefined {
  const wanted = folded(path);
  const [ending, withSameName] = [`/${wanted}`, [...files.withSameName(path)]];
  const fits = (key = "") => key === wanted || key.endsWith(ending);
  for (let around = folder; ; around = folderOf(around)) {
    const start = around && `${around}/`;
    const found = withSameName.filter((each) => each.startsWith(start) && fits(files.foldedPaths.get(each)));
    if (found.length) return found.reduce((a, b) => ((a.length - b.length || (a < b ? -1 : 1)) < 0 ? a : b));
    if (!around) return undefined;
  }
}

/** The target of a link in the document at the path `document`. Null if the link is broken. */
export function resolve(address: Address, document: string, files: FileIndex): Target | null {
  if (!address.path) return { kind: "file", path: document, base: "document", omitted: "" };
  const folder = folderOf(document);
  for (const base of basesOf(address)) {
    const path = joinPath(base === "document" ? folder : "", address.path);
    if (isHidden(path)) return { kind: "unlisted", path, base, omitted: "" };
    const isFolder = !address.isWiki && base !== "anywhere" && files.hasFolder(path);
    const endings = isFolder && address.path.endsWith("/") ? [] : ENDINGS;
    for (const omitted of isFolder ? [...endings, ...FRONT_PAGES] : endings) {
      const whole = joinPath("", path + omitted);
      const found = base === "anywhere" ? fileEndingIn(whole, folder, files) : fileAt(whole, files);
      if (found) return { kind: "file", path: found, base, omitted };
    }
    if (isFolder) return { kind: "folder", path, base, omitted: "" };
  }
  return null;
}

/** Where a new document would mend a broken link. Null if the link is to another kind of file. */
export function pathToCreate({ path, isWiki }: Address, document: string): string | null {
  const isFromTop = path.startsWith("/") || (isWiki && path.includes("/") && !IS_RELATIVE.test(path));
  const place = joinPath(isFromTop ? "" : folderOf(document), path);
  if (problemWithPath(place) || path.endsWith("/")) return null;
  return isDocumentPath(place) ? place : /\.[a-z][a-z\d]{1,4}$/i.test(place) ? null : `${place}.md`;
}
