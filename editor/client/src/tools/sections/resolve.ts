import type { EditorState } from "@codemirror/state";
import { Recent } from "../../base/recent";
import type { AskRelay } from "../../protocol/calls";
import { ToolError } from "../../protocol/errors";
import { parentsOf, plainHeading, type Section, sectionById, sections } from "../../state/sections";
import { headingText } from "../../text/blocks";
import { EMOJI_CODE } from "../../text/dialect/spans";
import { prefixOf } from "../../text/shorten";

const MAX_LISTED = 50;
const MAX_SUGGESTIONS = 5;
/** Keeps the question to the relay within a call's size. */
const MAX_NAMES = 5000;
const MAX_NAME_LENGTH = 100;
const REMEMBERED_NAMES = 50_000;
const EMOJI = new RegExp(
  String.raw`[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]|\u200d|\ufe0f|\u20e3|${EMOJI_CODE.source}`,
  "gu",
);

const looseNames = new Recent<string, string>(REMEMBERED_NAMES);

/** A heading without case, quote style, hash marks, inline markup and emoji. One that is nothing but emoji keeps them. */
export function looseName(heading: string): string {
  let name = looseNames.get(heading);
  if (name === undefined) {
    const plain = plainHeading(heading)
      .normalize("NFKC")
      .replace(/^#+/, "")
      .replace(/[‘’]/g, "'")
      .replace(/«\s?|\s?»|[“”„]/g, '"');
    name = (plain.replace(EMOJI, " ").trim() || plain).replace(/\s+/g, " ").toLowerCase();
    looseNames.set(heading, name);
  }
  return name;
}

/**
 * The sections with this heading: exact matches if there are any, and otherwise loose ones. Leading hash marks pick a
 * level.
 */
function named(candidates: readonly Section[], name: string): Section[] {
  const asWritten = candidates.filter(({ heading }) => heading === name);
  if (asWritten.length) return asWritten;
  const marks = /^#+/.exec(name)?.[0].length ?? 0;
  const text = marks ? headingText(name) : name;
  const exact = candidates.filter(({ heading, level }) => heading === text && level === marks);
  if (exact.length) return exact;
  const wanted = looseName(text);
  const loose = candidates.filter(({ heading }) => heading !== null && looseName(heading) === wanted);
  const atLevel = loose.filter(({ level }) => level === marks);
  return atLevel.length ? atLevel : loose;
}

/** `Parent > Child`. A step may skip levels where no direct child fits, and a heading may hold a ">" itself. */
function atPath(all: readonly Section[], path: string): Section[] {
  const steps = path.split(">");
  if (steps.length < 2 || steps.length > MAX_LISTED) return [];
  const parents = parentsOf(all);
  // reached[n] are the sections that the first n steps name.
  const reached: Section[][] = [[]];
  for (let end = 1; end <= steps.length; end++) {
    let found = named(all, steps.slice(0, end).join(">").trim());
    for (let start = end - 1; start > 0 && !found.length; start--) {
      const above = new Set<Section | undefined>(reached[start]);
      if (!above.size) continue;
      const isBelow = (section?: Section): boolean =>
        !!section && (above.has(parents.get(section)) || isBelow(parents.get(section)));
      const below = named(all.filter(isBelow), steps.slice(start, end).join(">").trim());
      const children = below.filter((section) => above.has(parents.get(section)));
      found = children.length ? children : below;
    }
    reached.push(found);
  }
  return reached.at(-1) ?? [];
}

export function listSections(state: EditorState, found: readonly Section[]) {
  return found
    .slice(0, MAX_LISTED)
    .map(({ id, heading, from }) => ({ id, heading, line_start: state.doc.lineAt(from).number }));
}

async function nearest(all: readonly Section[], wanted: string, ask: AskRelay): Promise<Section[]> {
  const candidates = all.slice(0, MAX_NAMES);
  const names = candidates.map(({ heading }) => prefixOf(looseName(heading ?? ""), MAX_NAME_LENGTH));
  const name = looseName(headingText(prefixOf(wanted, 10 * MAX_NAME_LENGTH))).toWellFormed();
  const { indexes } = await ask("near_names", { wanted: name, names });
  return indexes.flatMap((index) => candidates[index] ?? []).slice(0, MAX_SUGGESTIONS);
}

/** The section of `state` that an ID, a heading or a path of headings names. */
export async function resolveSection(
  state: EditorState,
  reference: string,
  { ask }: { ask: AskRelay },
): Promise<Section> {
  const name = reference.trim();
  const byId = sectionById(state, name);
  if (byId) return byId;
  const all = sections(state);
  const whole = named(all, name);
  const found = whole.length ? whole : atPath(all, name);
  if (found.length === 1) return found[0] as Section;
  if (found.length) {
    throw new ToolError(
      "SECTION_AMBIGUOUS",
      `${found.length} sections have that heading. Give the ID of one, or "Parent > Child".`,
      { matches: listSections(state, found) },
    );
  }
  if (/^sec_\d+$/.test(name)) {
    throw new ToolError(
      "SECTION_NOT_FOUND",
      `No section has the ID ${name}: it was deleted, or is in another document. Call get_structure.`,
      { suggestions: [] },
    );
  }
  throw new ToolError(
    "SECTION_NOT_FOUND",
    "No section has that heading. Use a suggestion's ID, or call get_structure.",
    {
      suggestions: listSections(state, await nearest(all, name, ask)),
    },
  );
}
