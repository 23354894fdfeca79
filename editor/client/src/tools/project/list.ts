import { countsOf } from "../../project/folder/counts";
import type { Project } from "../../project/project";
import type { ListedDocument } from "../../protocol/generated";
import { restoreState } from "../../state/document";
import type { Counts } from "../../storage/database";
import { latestCheckpoint } from "../../storage/documents";
import { nameIn } from "../../storage/paths";
import { headingsOf, plainHeading } from "../../text/blocks";
import { splitFrontMatter } from "../../text/front-matter";
import { prefixOf } from "../../text/shorten";
import { wordCountOf } from "../../text/word-count";
import type { Args, Result } from "../context";
import { addressOf } from "../naming";
import { listPage } from "../size/fitting";
import type { ProjectContext } from "./context";
import { type DocumentHandle, withTexts } from "./handle";

/** A title is near the top, or there is none. */
const TITLE_REACH = 3000;
const LONGEST_TITLE = 200;

/** A heading that opens the text, or else the file's name. */
function titleOf({ document, record }: DocumentHandle, text: string): string {
  const [first] = headingsOf(splitFrontMatter(text).body.slice(0, TITLE_REACH));
  const heading = first?.level === 1 ? plainHeading(first.heading) : "";
  return prefixOf(heading, LONGEST_TITLE) || (record?.name ?? nameIn(document));
}

/**
 * The numbers of pending changes and open comments. A folder's records store them, and a loose document must be
 * loaded.
 */
async function countsAt({ record, folder }: DocumentHandle, project: Project): Promise<Counts | undefined> {
  const session = project.sessions.find(({ id }) => id === record?.id);
  if (session) return countsOf(session.state);
  const stored = record && !folder && !record.unreadable && (await project.documents.load(record.id));
  return stored ? countsOf(restoreState(latestCheckpoint(stored), record.number)) : record?.counts;
}

export async function listDocuments(
  { document, limit, offset }: Args<"list_documents">,
  { finder, services: { project } }: ProjectContext,
): Promise<Result<"list_documents">> {
  let all = await finder.matching(document ?? "**");
  // A subfolder's name means what is in it.
  if (document && !all.length) all = await finder.matching(`${document}/`);
  const described: ListedDocument[] = [];
  for await (const [handle, text] of withTexts(all.slice(offset, offset + limit))) {
    const counts = await countsAt(handle, project);
    described.push({
      path: handle.document,
      title: titleOf(handle, text ?? ""),
      words: text === null ? null : wordCountOf(text),
      pending_changes: counts?.changes ?? 0,
      open_comments: counts?.comments ?? 0,
    });
  }
  const [documents] = listPage(described, 0);
  const next_offset = offset + documents.length;
  return {
    documents,
    total: all.length,
    folder: finder.folder?.name ?? null,
    in_view: addressOf(project, project.shown.peek().record.peek()),
    ...(next_offset < all.length && { next_offset }),
    ...(finder.limitation && { hint: finder.limitation }),
  };
}
