// What the writer can't work out from the texts alone.
import { type Address, parseAddress, parseWikiTarget } from "../../links/address";
import type { Origin } from "../origin";
import type { ReviewedText } from "../types";
import type { PictureSource, Target } from "./model";

export interface WordDocument extends ReviewedText {
  origin?: Origin;
}

/** In a format that every Word shows. Its size is in CSS pixels. */
export interface Picture {
  bytes: Uint8Array;
  format: "png" | "jpeg" | "gif";
  width: number;
  height: number;
}

/** `document` is the index of the one that asks. */
export type Need<Wanted> = Wanted & { key: string; document: number };

export interface Needs {
  pictures: Need<PictureSource & { alt: string }>[];
  /** Those that may lead to another document of the project. */
  links: Need<Target>[];
}

export interface Resources {
  /** By a need's key. One that is missing is named in the text. With no map at all, every picture is blank. */
  pictures?: Map<string, Picture>;
  /** By a need's key, the index of the document that a link leads to. */
  links?: Map<string, number>;
  /** The file's title, unless its front matter has one. */
  title?: string;
  /** The writer's, such as "en-GB". It decides the size of the paper. */
  locale?: string;
}

export function keyOf(document: number, wanted: PictureSource | Target): string {
  return "source" in wanted ? `diagram ${wanted.source}` : `${document} ${wanted.isWiki} ${wanted.address}`;
}

/** Null if it leads out of the project. */
export function addressOf({ address, isWiki }: Target): Address | null {
  return isWiki ? parseWikiTarget(address) : parseAddress(address);
}
