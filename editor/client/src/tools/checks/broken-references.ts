import type { EditorState } from "@codemirror/state";
import Slugger from "github-slugger";
import { percentDecoded } from "../../base/percent-decoded";
import {
  blockStartBefore,
  plainHeading,
  type Section,
  sections,
  sectionsBetween,
} from "../../state/sections";
import { blocksOf } from "../../text/blocks";
import { changedRanges } from "../../text/position-map";
import type { Draft } from "../editing/draft";

const MAX_WARNINGS = 10;
/** Far enough to take in the rest of a link that an edit has changed a part of. */
const REACH = 200;
const TARGET = /(?:\{#|\b(?:id|name)=["']?)([^\s"'>}]+)|\[(\^[^\s\]]+)\]:/g;
const REFERENCE = /\[\^(?<note>[^\s\]]+)\](?!:)|\](?:\(|: *)#(?<anchor>[^\s)]+)|\[\[#(?<heading>[^\]|^]+)/g;

function isCode(state: EditorState, position: number): boolean {
  const line = state.doc.lineAt(position);
  if (line.text.slice(0, position - line.from).split("`").length % 2 === 0) return true;
  const block = blocksOf(state.sliceDoc(blockStartBefore(state, line.from), line.to)).at(-1);
  return block?.type === "fence" || block?.type === "code";
}

/** The links to headings and the footnotes in a text. A footnote's name starts with a caret. */
function referencesIn(text: string): Array<{ name: string; at: number }> {
  return Array.from(text.matchAll(REFERENCE), ({ groups: { note, anchor, heading = "" } = {}, index }) => ({
    name: note ? `^${note}` : anchor ? percentDecoded(anchor) : heading.trim(),
    at: index,
  }));
}

/** The names that references can have, in lower case. */
function targetsIn(text: string, headed: readonly Section[]): string[] {
  const names = headed.flatMap(({ heading }) =>
    heading === null ? [] : plainHeading(heading).toLowerCase(),
  );
  const slugger = new Slugger();
  const given = Array.from(text.matchAll(TARGET), ([, id, note = ""]) => (id ?? note).toLowerCase());
  return [...names, ...names.map((name) => slugger.slug(name)), ...given];
}

/** The names to which the edit added a reference, or whose target it removed. Only these can have become broken. */
function namesAtRisk({ start, state, changes }: Draft): Set<string> {
  const around = (each: EditorState, from: number, to: number) => {
    const text = each.sliceDoc(Math.max(from - REACH, 0), to + REACH);
    const references = referencesIn(text).map(({ name }) => name.toLowerCase());
    return { references, targets: targetsIn(text, sectionsBetween(each, from, to)) };
  };
  const without = (names: string[], others: Set<string>) => names.filter((name) => !others.has(name));
  return new Set(
    changedRanges(changes).flatMap(({ fromA, toA, fromB, toB }) => {
      const [before, after] = [around(start, fromA, toA), around(state, fromB, toB)];
      return [
        ...without(after.references, new Set(before.references)),
        ...without(before.targets, new Set(after.targets)),
      ];
    }),
  );
}

/**
 * The references to any of `suspects` that have no target. Headings with the same text get anchors ending in -1, -2
 * and so on.
 */
function brokenIn(state: EditorState, suspects: Set<string>): Set<string> {
  const text = state.doc.toString();
  const isSuspect = (name: string) => suspects.has(name) || suspects.has(name.replace(/-\d+$/, ""));
  const references = referencesIn(text).filter(({ name }) => isSuspect(name.toLowerCase()));
  const known = new Set(references.length ? ["top", ...targetsIn(text, sections(state))] : []);
  const broken = references.filter(({ name, at }) => !known.has(name.toLowerCase()) && !isCode(state, at));
  return new Set(broken.map(({ name }) => name));
}

/** A warning for each link to a heading, and each footnote, that the edit has broken. */
export function brokenReferences(draft: Draft): string[] {
  const suspects = namesAtRisk(draft);
  const broken = suspects.size ? brokenIn(draft.state, suspects) : suspects;
  const earlier = broken.size ? brokenIn(draft.start, suspects) : broken;
  return [...broken]
    .filter((name) => !earlier.has(name))
    .slice(0, MAX_WARNINGS)
    .map((name) =>
      name.startsWith("^")
        ? `The footnote [${name}] has no definition.`
        : `A link leads to #${name}, and no heading has that name.`,
    );
}
