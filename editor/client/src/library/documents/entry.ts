import { Text } from "@codemirror/state";
import { parseDocument } from "yaml";
import type { DocumentRecord } from "../../storage/database";
import { hashText } from "../../text/hash";
import type { Entry } from "../entry";
import { proseOf, splitFrontMatter } from "../markdown";
import { cleanTags } from "../tags";
import { DOCUMENT_URL_PREFIX, normalizeUrl, siteOf, withoutSecrets } from "../urls";

const HASHTAG = /(?<=^|[\s、。])#[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}_/-]{0,80}[\p{L}\p{N}\p{M}])?/gu;
/** Such as #12 and #a1b2c3. */
const NUMBER_OR_COLOUR = /^#(?=.*\d)[\da-f-]+$/i;
const MOST_HASHTAGS = 100;

/** A list, or one string whose tags are parted by commas or else by spaces. Broken YAML gives what it can. */
function frontMatterTags(text: string): string[] {
  const { frontMatter } = splitFrontMatter(text);
  if (!frontMatter.includes("tags")) return [];
  const node = parseDocument(frontMatter, { schema: "failsafe" }).get("tags", true) as {
    toJSON(): unknown;
  } | null;
  const tags = node?.toJSON();
  if (typeof tags === "string") return tags.split(tags.includes(",") ? "," : " ");
  return Array.isArray(tags) ? tags.filter((tag) => typeof tag === "string") : [];
}

function hashtags(text: string): string[] {
  if (text.search(HASHTAG) < 0) return [];
  const found =
    proseOf(text)
      .replace(/`[^`\n]+`/g, "`")
      .match(HASHTAG) ?? [];
  return cleanTags(found.filter((tag) => !NUMBER_OR_COLOUR.test(tag))).slice(0, MOST_HASHTAGS);
}

/** The document's name or, while it has none, its first heading. */
function titleOf(name: string, text: string): string {
  const heading = name === "Untitled.md" && /^#{1,6} +(\S.{0,200})/m.exec(proseOf(text.slice(0, 30_000)));
  return heading ? (heading[1] as string).trim() : name;
}

export function entryOf(record: DocumentRecord, text: string): Entry {
  const source = withoutSecrets(record.sourceUrl ?? "");
  const ownUrl = DOCUMENT_URL_PREFIX + record.id;
  return {
    id: record.id,
    url: source ? normalizeUrl(source) : ownUrl,
    originalUrl: source ?? ownUrl,
    title: titleOf(record.name, text),
    visible: "closed",
    humanTags: cleanTags([...record.tags, ...frontMatterTags(text)]),
    autoTags: cleanTags([...hashtags(text), siteOf(source ?? "") ?? ""]),
    lastActiveAt: Math.max(record.updatedAt, record.openedAt),
    text,
    version: hashText(Text.of([record.name, text])),
  };
}
