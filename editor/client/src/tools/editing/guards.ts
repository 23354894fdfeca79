import type { EditorState, Text, Transaction } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { type Lock, locks, sectionById } from "../../state/sections";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";
import type { CallerRef } from "../windows";
import { sectionHash } from "./hashes";

export function lockedError({ sectionId, caller, expiresAt }: Lock): ToolError {
  const seconds = Math.ceil((expiresAt - Date.now()) / 1000);
  return new ToolError(
    "SECTION_LOCKED",
    `${caller.name} holds section ${sectionId} for up to ${seconds} s more. Work on another, or retry then.`,
    { section_id: sectionId, locked_by: caller.name, expires_in_seconds: seconds },
  );
}

function lockedText(state: EditorState, id: string): string | undefined {
  const section = sectionById(state, id);
  return section && sectionHash(state, section);
}

export function checkLocks(
  { startState, state }: Transaction,
  isSelf: (holder: CallerRef) => boolean,
  targets: string[] = [],
): void {
  for (const lock of locks(startState)) {
    const id = lock.sectionId;
    if (isSelf(lock.caller)) continue;
    if (targets.includes(id) || lockedText(startState, id) !== lockedText(state, id)) throw lockedError(lock);
  }
}

export function checkSize(doc: Text): void {
  if (!isTooLarge(doc)) return;
  throw new ToolError("PAYLOAD_TOO_LARGE", `This would take the document past ${DOCUMENT_LIMIT}.`);
}
