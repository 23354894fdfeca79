import type { Text } from "@codemirror/state";
import type { Replacement } from "../../../text/difference";

const REACH = 200;

/** Ranks how firmly a gap separates two blocks: by more line breaks, and then by fewer `>` marks. */
const strength = (gap: string) => gap.split("\n").length * REACH - gap.split(">").length;

const MARKER = /(?<=^[ \t>]*)(?:[-+*]|\d+[.)]) +$/;

/**
 * Widens a deletion to take in the marker of an item that it would leave empty, or a space that would be left over.
 */
function withLeftovers(doc: Text, deletion: Replacement): Replacement {
  const { from, to, insert } = deletion;
  if (insert || /^\s|\s$/.test(doc.sliceString(from, to))) return deletion;
  const before = doc.sliceString(Math.max(doc.lineAt(from).from, from - REACH), from);
  const after = doc.sliceString(to, to + REACH);
  const marker = MARKER.exec(before);
  if (/^ [^\s|]/.test(after) && /^>*$| $/.test(before)) return { from, to: to + 1, insert };
  if (!marker)
    return /[^\s|>#] $/.test(before) && /^(?:\n|$|[.,]\s)/.test(after)
      ? { from: from - 1, to, insert }
      : deletion;
  // What follows must be no part of the item: after a blank line or at another marker, and indented no further.
  const next =
    /^ *(?:\n[ \t>]*(?=\n))*\n([ \t>]*)(?=[-+*] |\d+[.)] |$)|^ *(?:\n[ \t>]*(?=\n))+\n([ \t>]*)|^$/.exec(
      after,
    );
  const isWhole = next && (next[1] ?? next[2] ?? "").length <= marker.index;
  return isWhole ? { from: from - marker[0].length, to, insert } : deletion;
}

/** Widens deletions so that they leave no double space, empty list item or extra blank line. */
export function widenDeletions(doc: Text, deletions: Replacement[]): Replacement[] {
  let end = 0;
  const grown = deletions.map((deletion) => {
    const { from, to, insert } = withLeftovers(doc, deletion);
    const span = { from: Math.max(from, end), to, insert };
    end = to;
    return span;
  });
  return withBlankLines(doc, grown);
}

/** Deletions of whole lines take one of the two gaps around them along. */
function withBlankLines(doc: Text, deletions: Replacement[]): Replacement[] {
  let end = 0;
  return deletions.map((deletion, index) => {
    const text = doc.sliceString(deletion.from, deletion.to);
    const start = deletion.from + (/^[\s>]*\n[ \t>]*|^\s*/.exec(text)?.[0].length ?? 0);
    const stop = deletion.from + text.trimEnd().length;
    const lead = doc.sliceString(Math.max(0, start - REACH), start);
    const before = (start <= REACH && /^[\s>]*$/.exec(lead)) || /\n[\s>]*$/.exec(lead);
    const after = /^[ \t]*(?:\n[\s>]*|$)/.exec(doc.sliceString(stop, stop + REACH));
    if (deletion.insert || start >= stop || !before || !after) return deletion;
    const [from, to] = [start - before[0].length, stop + after[0].length];
    const keepsAfter = from > 0 && (to === doc.length || strength(after[0]) > strength(before[0]));
    // The next line keeps its own indent and marks.
    const span = keepsAfter
      ? { from, to: stop }
      : { from: doc.lineAt(start).from, to: to === doc.length ? to : doc.lineAt(to).from };
    const grown = {
      from: Math.max(span.from, end),
      to: Math.min(span.to, deletions[index + 1]?.from ?? Infinity),
    };
    end = grown.to;
    return { ...grown, insert: "" };
  });
}
