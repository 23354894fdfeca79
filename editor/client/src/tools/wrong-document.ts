// Stops an edit that names no document from landing in one that the writer switched to after the agent last read.
import type { Project } from "../project/project";
import type { DocumentSession } from "../project/session";
import type { IncomingCall } from "../protocol/calls";
import { ToolError } from "../protocol/errors";
import { findThread } from "../state/comments";
import { sectionById } from "../state/sections";
import { hashText } from "../text/hash";
import { addressOf, type DocumentHints } from "./naming";

/** The tools besides the edits that change a document. */
const OTHER_WRITING_TOOLS = ["snapshot", "request_edit_lock", "add_comment"];

/** Whether the arguments hold an ID or a hash that only this document has. */
function identifiesDocument(session: DocumentSession, args: DocumentHints): boolean {
  const { state } = session;
  const { section, options, expected_hash, reply_to, edits = [] } = args;
  const ids = [section, options?.section, /^sec_\d+/.exec(expected_hash ?? "")?.[0]];
  return (
    ids.some((id) => id && sectionById(state, id.trim())) ||
    Boolean(reply_to && findThread(state, reply_to)) ||
    expected_hash === hashText(state.doc) ||
    edits.some((edit) => identifiesDocument(session, edit))
  );
}

/**
 * Whether a call would change this document, although the agent last read another and no argument points to this one.
 */
export function mayHitWrongDocument(
  { tool, args, lastRead }: IncomingCall,
  session: DocumentSession,
): boolean {
  const writes = "expected_hash" in args || OTHER_WRITING_TOOLS.includes(tool);
  return writes && lastRead !== null && lastRead !== session.id && !identifiesDocument(session, args);
}

/**
 * Refuses such a call, unless its `editor_session` is this document's name and the one last read has a different
 * name.
 */
export async function checkMeantDocument(
  call: IncomingCall,
  session: DocumentSession,
  project: Project,
): Promise<void> {
  const record = session.record.peek();
  const { name } = record;
  const isName = (other: unknown) => typeof other === "string" && other.toLowerCase() === name.toLowerCase();
  const lastRead = await project.documents.get(call.lastRead ?? "");
  if (isName(call.args.editor_session) && !isName(lastRead?.name)) return;
  const document = addressOf(project, record);
  const isInFolder =
    lastRead && project.folders.current.peek()?.listing.records.get(lastRead.path)?.id === lastRead.id;
  throw new ToolError(
    "DOCUMENT_SWITCHED",
    `The tab shows "${document}", which is not the document that you last read, and nothing changed. If this is ` +
      "the one to work on, read it first. Otherwise " +
      (isInFolder ? `pass document, such as "${lastRead.path}".` : "ask the writer to go back."),
    { document_name: name, document, ...(isInFolder && { last_read: lastRead.path }) },
  );
}
