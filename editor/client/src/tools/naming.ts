// Which document a call means, as far as its arguments tell, and what results call a document.
import type { EditorState } from "@codemirror/state";
import { DOCUMENT_URL_PREFIX } from "../library/urls";
import type { Project } from "../project/project";
import type { DocumentSession } from "../project/session";
import { findThread } from "../state/comments";
import type { DocumentRecord } from "../storage/database";
import { LOOSE } from "../storage/paths";

/** The arguments, of any tool, that can show which document a call is for. */
export interface DocumentHints {
  document?: string | null;
  section?: string | null;
  options?: DocumentHints;
  expected_hash?: string | null;
  reply_to?: string | null;
  edits?: DocumentHints[];
}

/**
 * What results call a document: its path, or its library URL if it is a loose one with the same path as a file in the
 * open folder.
 */
export function addressOf({ folders }: Project, { id, project, path }: DocumentRecord): string {
  return project === LOOSE && folders.current.peek()?.listing.files.has(path)
    ? DOCUMENT_URL_PREFIX + id
    : path;
}

/** The `document` field of an event. It is left out for the loose document in view. */
export function originOf(project: Project, { id, record }: DocumentSession): { document?: string } {
  const isPlain = record.peek().project === LOOSE && id === project.shown.peek()?.id;
  return isPlain ? {} : { document: addressOf(project, record.peek()) };
}

/** A section ID is `sec_`, the document's number, a serial number, and one digit for the serial number's length. */
function documentNumberOf(sectionId: string): number | null {
  const digits = /^sec_(\d+)(?:$|[:+])/.exec(sectionId.trim())?.[1];
  return Number(digits?.slice(0, -1 - Number(digits.at(-1)))) || null;
}

/** The number of the document whose section ID is among the arguments. */
export function documentNumberIn({ section, options, expected_hash }: DocumentHints): number | null {
  return (
    [section, options?.section, expected_hash].map((id) => documentNumberOf(id ?? "")).find(Boolean) ?? null
  );
}

/** Whether anything in the arguments may mean another document than this one. */
export function mayNameOtherDocument(args: DocumentHints, state: EditorState, number: number): boolean {
  return (
    Boolean(args.document) ||
    (documentNumberIn(args) ?? number) !== number ||
    Boolean(args.reply_to && !findThread(state, args.reply_to)) ||
    (args.edits ?? []).some((edit) => mayNameOtherDocument(edit, state, number))
  );
}
