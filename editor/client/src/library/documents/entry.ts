import { Text } from "@codemirror/state";
import type { DocumentRecord } from "../../storage/database";
import { headingsOf, plainHeading } from "../../text/blocks";
import { splitFrontMatter } from "../../text/front-matter";
import { settingIn } from "../../text/front-matter-settings";
import { hashString, hashText } from "../../text/hash";
import type { Entry } from "../entry";
import { hashtags } from "../hashtags";
import { publicAddress } from "../public-address";
import { cleanTags } from "../tags";
import { DOCUMENT_URL_PREFIX, FILE_URL_PREFIX, siteOf } from "../urls";

const MOST_HASHTAGS = 100;

/** A list, or one string whose tags are parted by commas or else by spaces. */
function frontMatterTags(text: string): string[] {
  const { frontMatter } = splitFrontMatter(text);
  if (!frontMatter.includes("tags")) return [];
  // Zola keeps them under `taxonomies`.
  const tags = settingIn(frontMatter, "tags") ?? settingIn(frontMatter, "taxonomies", "tags");
  if (typeof tags === "string") return tags.split(tags.includes(",") ? "," : " ");
  return Array.isArray(tags) ? tags.filter((tag) => typeof tag === "string") : [];
}

/** The document's name or, while it has none, its first heading. */
function titleOf(name: string, text: string): string {
  if (name !== "Untitled.md") return name;
  const headings = headingsOf(splitFrontMatter(text.slice(0, 30_000)).body);
  return plainHeading(headings.find(({ heading }) => heading)?.heading ?? "").slice(0, 200) || name;
}

export interface FolderFile {
  path: string;
  text: string;
  lastActiveAt: number;
  isOpen: boolean;
}

export function entryOfFile({ path, text, lastActiveAt, isOpen }: FolderFile): Entry {
  const url = FILE_URL_PREFIX + path;
  return {
    id: url,
    url,
    originalUrl: url,
    title: path,
    visible: isOpen ? "open" : "closed",
    humanTags: cleanTags(frontMatterTags(text)),
    autoTags: cleanTags(hashtags(text).slice(0, MOST_HASHTAGS)),
    lastActiveAt,
    text,
    version: hashString(text),
    isFile: true,
  };
}

/** A copy of a web page is given that page's `url` later, since only one of several copies can have it. */
export function entryOf(record: DocumentRecord, text: string): Entry {
  const source = publicAddress(record.sourceUrl ?? "");
  const ownUrl = DOCUMENT_URL_PREFIX + record.id;
  return {
    id: record.id,
    url: ownUrl,
    originalUrl: source ?? ownUrl,
    title: titleOf(record.name, text),
    visible: "closed",
    humanTags: cleanTags([...record.tags, ...frontMatterTags(text)]),
    autoTags: cleanTags([...hashtags(text).slice(0, MOST_HASHTAGS), siteOf(source ?? "") ?? ""]),
    lastActiveAt: Math.max(record.updatedAt, record.openedAt),
    text,
    version: hashText(Text.of([record.name, text])),
  };
}
