import { percentDecoded } from "../base/percent-decoded";

/** What a link says of its target, with all escapes undone. */
export interface Address {
  /** Empty for the document itself. */
  path: string;
  /** An anchor or, in a wiki link, a heading's words or a paragraph's `^name`. */
  fragment: string;
  isWiki: boolean;
}

const LEADS_ELSEWHERE = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;
const PICTURE_TYPES: Record<string, string> = {
  png: "image/png",
  apng: "image/apng",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  avif: "image/avif",
  bmp: "image/bmp",
  ico: "image/x-icon",
  svg: "image/svg+xml",
};

/** Parses a link's address. Null if it leads out of the project, to the web or another app. */
export function parseAddress(address: string): Address | null {
  if (LEADS_ELSEWHERE.test(address)) return null;
  const [, path = "", fragment = ""] = /^([^?#]*)[^#]*#?(.*)$/s.exec(address) ?? [];
  return { path: percentDecoded(path), fragment: percentDecoded(fragment), isWiki: false };
}

/** `Page#Part#Subpart` leads to the last of its headings. */
export function parseWikiTarget(target: string): Address {
  const [path = "", ...headings] = target.split("#").map((part) => part.trim());
  return { path, fragment: headings.at(-1) ?? "", isWiki: true };
}

/** The media type, if the path names a picture. */
export function pictureType(path: string): string | undefined {
  const ending = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  return Object.hasOwn(PICTURE_TYPES, ending) ? PICTURE_TYPES[ending] : undefined;
}

export function pictureEnding(type: string): string | undefined {
  return Object.keys(PICTURE_TYPES).find((ending) => PICTURE_TYPES[ending] === type);
}
