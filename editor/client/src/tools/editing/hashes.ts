import type { EditorState } from "@codemirror/state";
import type { Readings } from "../../project/readings";
import { ToolError } from "../../protocol/errors";
import { type Section, sectionById } from "../../state/sections";
import { textEnd } from "../../text/blank-lines";
import { hashText } from "../../text/hash";
import { endOf, withSubsections } from "../sections/ranges";

/**
 * What a matching `expected_hash` proves about a section: that the agent received its text ("seen"), only that it was
 * told of changes there ("warned"), or nothing.
 */
export type Proof = "seen" | "warned" | null;

/**
 * Refuses an edit that would overwrite text the agent hasn't read. `withPresentText` then adds that text to the
 * error.
 */
export class UnreadChanges extends ToolError {
  constructor(
    reason: string,
    readonly sectionIds: string[],
    /** The section that the edit named. The others lie below it. */
    readonly targetId = sectionIds[0] as string,
  ) {
    super("CONTENT_CHANGED", `${reason} Nothing was edited.`, { section_id: sectionIds[0] });
  }
}

/**
 * A section's hash starts with its ID, so it can guard any kind of edit. Trailing blank lines are left out, since
 * they change with whatever follows the section.
 */
export function sectionHash({ doc }: EditorState, { id, from, to }: Section): string {
  return `${id}:${hashText(doc, from, textEnd(doc, from, to))}`;
}

/** The hash of a section together with its subsections. Agents get one only in a refusal. */
export function subtreeHash(state: EditorState, section: Section): string {
  const to = endOf(withSubsections(state, section));
  return sectionHash(state, { ...section, to }).replace(":", "+");
}

/** Throws if the text that `expected` covers has changed. Otherwise returns what it proves about each section. */
export function checkHash(
  state: EditorState,
  expected: string | null,
  readings: Readings,
): (section: Section) => Proof {
  if (!expected) return () => null;
  // Edits and outlines also return the document's hash, so it proves only the sections whose text came in the same
  // result.
  if (expected === hashText(state.doc)) return ({ id }) => (readings.cameWith(expected, id) ? "seen" : null);
  const id = /^(sec_\d+)[:+]/.exec(expected)?.[1];
  const section = id && sectionById(state, id);
  const stale = "no longer has that expected_hash";
  if (!section) {
    const [subject, advice] = id
      ? [`Section ${id} is gone, so it`, "Call get_structure"]
      : ["The document", "See what changed with get_dirty_regions"];
    throw new ToolError(
      "CONTENT_CHANGED",
      `${subject} ${stale}, and nothing was edited. ${advice}, then retry.`,
      id ? { section_id: id } : {},
    );
  }
  if (expected === sectionHash(state, section)) return (each) => (each.id === id ? "seen" : null);
  if (expected !== subtreeHash(state, section))
    throw new UnreadChanges(`Section ${id} ${stale}.`, [section.id]);
  const covered = new Set(withSubsections(state, section).map((each) => each.id));
  return (each) => (covered.has(each.id) ? "warned" : null);
}
