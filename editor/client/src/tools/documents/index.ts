import { percentDecoded } from "../../base/percent-decoded";
import { storedDocumentId } from "../../library";
import { FILE_URL_PREFIX } from "../../library/urls";
import { ProjectError } from "../../project/loading";
import type { DocumentSession } from "../../project/session";
import { ToolError } from "../../protocol/errors";
import { sectionCount } from "../../state/sections";
import { HomeError } from "../../storage/home";
import { storageFailed } from "../commit";
import type { Handlers, Result, ToolContext } from "../context";
import { addressOf } from "../naming";
import { listPage } from "../size/fitting";
import { fetchSource, sourceAddress } from "./fetch-source";

const TYPING_SECONDS = 10;

function nameOf(url: URL): string {
  return percentDecoded(url.pathname.split("/").findLast(Boolean) ?? url.host);
}

async function switchDocument(
  context: ToolContext,
  change: () => Promise<DocumentSession>,
): Promise<DocumentSession> {
  if (context.project.activity.secondsSinceTyping < TYPING_SECONDS) {
    await context.confirm({
      title: "Switch to another document?",
      detail: `${context.caller.name} wants to open another document in this tab. This one stays under Documents.`,
    });
  }
  return change().catch((error: unknown) => {
    if (error instanceof ToolError) throw error;
    throw error instanceof ProjectError || error instanceof HomeError
      ? new ToolError("SOURCE_READ_FAILED", error.message)
      : storageFailed();
  });
}

/** Whether `source` names a file of the project: it has no URL scheme, or it is the library's URL for such a file. */
const isPath = (source: string) =>
  !/^\s*[a-z][a-z\d+.-]*:/i.test(source) || source.startsWith(FILE_URL_PREFIX);

async function open(
  source: string | null,
  context: ToolContext,
): Promise<[DocumentSession, Result<"open_document">["source_type"]]> {
  const { project, checkAlive } = context;
  if (!source) return [await switchDocument(context, () => project.create({}, checkAlive)), "blank"];
  if (isPath(source)) {
    const handle = await new (await import("../project/finder")).DocumentFinder(
      context,
      context.lastRead,
    ).find(source);
    const shown = project.shown.peek();
    const isShown = handle.record?.id === shown.id;
    return [
      isShown ? shown : await switchDocument(context, () => handle.open({ allowed: checkAlive })),
      "project",
    ];
  }
  const id = await storedDocumentId(source, context);
  if (id === project.shown.peek().id) return [project.shown.peek(), "library"];
  if (id) return [await switchDocument(context, () => project.open(id, { allowed: checkAlive })), "library"];
  const url = sourceAddress(source);
  const file = { ...(await fetchSource(url, context)), name: nameOf(url), sourceUrl: source };
  return [await switchDocument(context, () => project.create(file, checkAlive)), "url"];
}

export const documentHandlers: Handlers<"open_document" | "snapshot" | "get_revision_history"> = {
  async open_document(args, context) {
    const source = args.source || args.document;
    const [{ id, state, record }, source_type] = await open(source, context);
    context.didRead(id);
    return {
      document: addressOf(context.project, record.peek()),
      total_lines: state.doc.lines,
      sections: sectionCount(state),
      source_type,
      source_ref: source || null,
      document_name: record.peek().name,
    };
  },

  async snapshot({ label }, { session, caller }) {
    const { id, timestamp, lines } = await session
      .snapshot({ label, source: "agent", author: caller.name })
      .catch(() => {
        throw storageFailed();
      });
    return { storage: "local", snapshot_id: id, timestamp, lines };
  },

  async get_revision_history({ offset }, { session }) {
    const records = await session.history();
    const revisions = records.map(({ id, label, source, timestamp, lines }) => ({
      id,
      label,
      source,
      timestamp,
      lines,
    }));
    const [page, rest] = listPage(revisions, offset);
    return { revisions: page, ...rest };
  },
};
