// How to write a link that leads to a given file.

import { percentDecoded } from "../base/percent-decoded";
import { folderOf, nameIn } from "../storage/paths";
import { withoutEnding } from "../text/file-names";
import type { FileIndex } from "./file-index";
import type { Link, Syntax } from "./find";
import { type Base, relativePath, resolve, type Target } from "./resolve";

const UNFIT: Record<Exclude<Syntax, "wiki">, RegExp> = {
  plain: /[\s%#?&<>()\\|"]/gu,
  angled: /[%#?&<>\\|]/gu,
  html: /[\s%#?&<>"',]/gu,
};
const UNFIT_IN_WIKI_LINK = /[#|[\]]/;
const ENCODED_LETTER = /%[c-f][\da-f]%/i;

function percentEncoded(character: string): string {
  const encoded = encodeURIComponent(character);
  return encoded === character ? `%${character.charCodeAt(0).toString(16).toUpperCase()}` : encoded;
}

/**
 * Escapes a path for a link. `model` is the old address: parts that it shares keep their spelling, and new ones
 * follow its style.
 */
export function escapePath(path: string, syntax: Syntax, model = ""): string {
  if (syntax === "wiki") return path;
  const spelled = new Map(model.split("/").map((name) => [percentDecoded(name), name]));
  const escapeName = (name: string) => {
    const safe = name.replace(UNFIT[syntax], percentEncoded);
    const spaced = model.includes("%20") ? safe.replaceAll(" ", "%20") : safe;
    return ENCODED_LETTER.test(model) ? spaced.replace(/\P{ASCII}/gu, percentEncoded) : spaced;
  };
  return path
    .split("/")
    .map((name) => spelled.get(name) ?? escapeName(name))
    .join("/");
}

type Style = Pick<Link, "path" | "isWiki"> & Pick<Target, "base" | "omitted">;

/** The paths by which a link could name the file, starting with the one most like `style`. */
function* pathsTo(target: string, document: string, style: Style): Iterable<string> {
  const isFrontPage = style.omitted.startsWith("/") && /^(_?index|readme)\.md$/i.test(nameIn(target));
  const short = isFrontPage ? folderOf(target) : style.omitted ? withoutEnding(target) : target;
  const slash = style.path.endsWith("/") && (isFrontPage || !style.omitted) ? "/" : "";
  const depth = style.path.split("/").length;
  for (const path of [short, target]) {
    const end = path === short ? slash : "";
    const relative = relativePath(folderOf(document), path);
    const needsDot = (style.isWiki || style.path.startsWith("./")) && !/^\.\.?(\/|$)/.test(relative);
    const names = path.split("/");
    // A wiki link that is only a name stays one, though its file was at the top.
    const base: Base = style.base === "top" && depth === 1 ? "anywhere" : style.base;
    if (style.path.startsWith("/")) yield `/${path}${path && end}`;
    else if (base === "anywhere")
      for (let count = Math.min(depth, names.length); count <= names.length; count++)
        yield names.slice(-count).join("/");
    else if (base === "top") yield path + end;
    yield `${needsDot ? "./" : ""}${relative}${end}`;
  }
}

/** The path, not yet escaped, by which a link of this style leads from the document to the file. Null if none can. */
export function pathTo(target: string, document: string, style: Style, files: FileIndex): string | null {
  for (const path of pathsTo(target, document, style)) {
    if (style.isWiki && UNFIT_IN_WIKI_LINK.test(path)) continue;
    const found = resolve({ path, fragment: "", isWiki: style.isWiki }, document, files);
    // A link to a folder leads to its front page once it has one.
    if (found && (found.path === target || found.path === target + found.omitted)) return path;
  }
  return null;
}
