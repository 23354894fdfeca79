import type { EditorState, Text, Transaction } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import type { Caller } from "../../protocol/generated";
import { type Lock, locks, type Section, sectionById } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { hashText } from "../../text/hash";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";

/** It names its section, so that it can guard an edit of any kind. */
export function sectionHash({ doc }: EditorState, { id, from, to }: Section): string {
  return `${id}:${hashText(doc, from, to)}`;
}

/** Throws if what `expected` covers has changed. Gives the test of whether it covers a section. */
export function checkHash(state: EditorState, expected: string | null): (section: Section) => boolean {
  if (!expected) return () => false;
  const content_hash = hashText(state.doc);
  if (expected === content_hash) return () => true;
  const id = /^(sec_\d+):/.exec(expected)?.[1];
  const section = id && sectionById(state, id);
  if (section && sectionHash(state, section) === expected) return (each) => each.id === id;
  const [what, how] = id ? [`Section ${id}`, "get_section"] : ["The document", "get_dirty_regions"];
  throw new ToolError(
    "CONTENT_CHANGED",
    `${what} no longer has that expected_hash, and nothing was edited. See what changed with ${how}, then retry.`,
    id ? { section_id: id } : {},
  );
}

export function lockedError({ sectionId, caller, expiresAt }: Lock): ToolError {
  const seconds = Math.ceil((expiresAt - Date.now()) / 1000);
  return new ToolError(
    "SECTION_LOCKED",
    `${caller.name} holds section ${sectionId} for up to ${seconds} s more. Work on another, or retry then.`,
    { section_id: sectionId, locked_by: caller.name, expires_in_seconds: seconds },
  );
}

/** The blank lines at a section's end are shared with the next one, so a lock does not hold them. */
function lockedText(state: EditorState, id: string): string | undefined {
  const section = sectionById(state, id);
  return section && hashText(state.doc, section.from, textEnd(state.doc, section.from, section.to));
}

export function checkLocks({ startState, state }: Transaction, caller: Caller, targets: string[] = []): void {
  for (const lock of locks(startState)) {
    const id = lock.sectionId;
    if (lock.caller.session === caller.session) continue;
    if (targets.includes(id) || lockedText(startState, id) !== lockedText(state, id)) throw lockedError(lock);
  }
}

export function checkSize(doc: Text): void {
  if (!isTooLarge(doc)) return;
  throw new ToolError("PAYLOAD_TOO_LARGE", `This would take the document past ${DOCUMENT_LIMIT}.`);
}

/** A refusal to which the runner adds the sections' present text. That then counts as read. */
export class UnreadChanges extends ToolError {
  constructor(
    reason: string,
    readonly sectionIds: string[],
  ) {
    super("CONTENT_CHANGED", `${reason} Nothing was edited.`, { section_id: sectionIds[0] });
  }
}
