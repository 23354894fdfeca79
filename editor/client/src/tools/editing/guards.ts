import type { EditorState, Text, Transaction } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { type Caller, MAX_PAYLOAD_BYTES } from "../../protocol/generated";
import { type Lock, locks, type Section, sectionById } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { exceedsBytes } from "../../text/encoding";
import { hashText } from "../../text/hash";
import { DOCUMENT_LIMIT, isTooLarge } from "../../text/size";

/** The longest section whose text a refused hash hands over. */
const MAX_HANDED_OVER = 100_000;

/** It names its section, so that it can guard an edit of any kind. The blank lines at the end depend on what follows. */
export function sectionHash({ doc }: EditorState, { id, from, to }: Section): string {
  return `${id}:${hashText(doc, from, textEnd(doc, from, to))}`;
}

export function presentText(state: EditorState, section: Section) {
  return {
    section_id: section.id,
    current_content: state.sliceDoc(section.from, section.to),
    section_hash: sectionHash(state, section),
  };
}

/** Throws if what `expected` covers has changed. Gives the test of whether it covers a section. */
export function checkHash(state: EditorState, expected: string | null): (section: Section) => boolean {
  if (!expected) return () => false;
  const content_hash = hashText(state.doc);
  if (expected === content_hash) return () => true;
  const id = /^(sec_\d+):/.exec(expected)?.[1];
  const section = id && sectionById(state, id);
  if (section && sectionHash(state, section) === expected) return (each) => each.id === id;
  const refusal = (what: string, advice: string, details = {}) =>
    new ToolError(
      "CONTENT_CHANGED",
      `${what} no longer has that expected_hash, and nothing was edited. ${advice}, then retry.`,
      details,
    );
  if (!id) throw refusal("The document", "See what changed with get_dirty_regions");
  if (!section) throw refusal(`Section ${id} is gone, so it`, "Call get_structure", { section_id: id });
  if (section.to - section.from > MAX_HANDED_OVER)
    throw refusal(`Section ${id}`, "Read it again", { section_id: id });
  throw refusal(`Section ${id}`, "Look at the present text, given here", presentText(state, section));
}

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

export function checkLocks({ startState, state }: Transaction, caller: Caller, targets: string[] = []): void {
  for (const lock of locks(startState)) {
    const id = lock.sectionId;
    if (lock.caller.session === caller.session) continue;
    if (targets.includes(id) || lockedText(startState, id) !== lockedText(state, id)) throw lockedError(lock);
  }
}

/** Room for what is added to an answer on its way out. */
const ANSWER_MARGIN = 100;

/** Before the edit, since the relay's refusal of an answer would tell the agent that nothing changed. */
export function checkAnswerFits(answer: unknown): void {
  if (!exceedsBytes(JSON.stringify(answer), MAX_PAYLOAD_BYTES - ANSWER_MARGIN)) return;
  throw new ToolError("PAYLOAD_TOO_LARGE", "The result would be too large. Make the edit in smaller parts.");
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
