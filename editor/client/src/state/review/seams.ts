// The writer's words stay when a change that they have typed in is reverted. This keeps them whole and apart.

import type { Text } from "@codemirror/state";
import { headingsOf } from "../../text/blocks";
import type { Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";
import { lettersAtEnd, lettersAtStart, levelOf } from "./differences";
import { type Mark, PARAGRAPH } from "./marks";
import type { Run } from "./runs";

const REACH = 100;

/** A place in the reverted text, and the line breaks that must part what stands on its two sides. */
export interface Seam {
  at: number;
  breaks: number;
}

/** How many line breaks parted a mark's text from its neighbours. */
export function breaksOf({ kind, whole }: Mark, text: string): number {
  if (!whole) return 0;
  if (/\n[ \t]*\n/.test(text)) return 2;
  return Number(kind !== "inserted" || text.includes("\n"));
}

/** A word in which the writer has changed a letter is theirs, so all of it stays. */
function withoutSharedWords(run: Run, [previous, next]: Array<Run | undefined>, doc: Text): Run[] {
  const from = run.from as number;
  const to = from + run.length;
  const text = doc.sliceString(from, to);
  const isLetterBefore =
    !previous?.mark?.length && lettersAtEnd(doc.sliceString(Math.max(from - 2, 0), from));
  const start = isLetterBefore ? lettersAtStart(text) : 0;
  const isLetterAfter = !next?.mark?.length && lettersAtStart(doc.sliceString(to, to + 2));
  const end = isLetterAfter ? lettersAtEnd(text.slice(start)) : 0;
  return [
    { mark: null, from, length: start },
    { mark: run.mark, from: from + start, length: run.length - start - end },
    { mark: null, from: to - end, length: end },
  ].filter(({ length }) => length);
}

/** A section that the writer has begun at the end of a moved one is no part of it. */
function closedBeforeNewSection(closes: Run, last: Run, doc: Text): Run[] {
  const from = last.from as number;
  const text = doc.sliceString(from, from + last.length);
  const level = closes.mark?.whole?.level ?? PARAGRAPH;
  const heading = headingsOf(text).find((each) => each.from > 0 && each.level <= level);
  if (!heading || levelOf(text.slice(heading.from)) > level) return [last, closes];
  const length = text.slice(0, heading.from).trimEnd().length;
  return [{ ...last, length }, closes, { mark: null, from: from + length, length: last.length - length }];
}

/** The runs, with what is the writer's own taken out of the marks that `isTouched`. */
export function sparingTheWriter(runs: Run[], isTouched: (mark: Mark) => boolean, doc: Text): Run[] {
  const result: Run[] = [];
  runs.forEach((run, index) => {
    const { mark } = run;
    const last = result.at(-1);
    if (!mark || !isTouched(mark)) result.push(run);
    else if (mark.kind === "inserted")
      result.push(...withoutSharedWords(run, [runs[index - 1], runs[index + 1]], doc));
    else if (mark.kind === "closes" && last && !last.mark)
      result.splice(-1, 1, ...closedBeforeNewSection(run, last, doc));
    else result.push(run);
  });
  return result;
}

/** The span together with the spaces and line breaks on both sides of it. */
export function withSpaceAround(doc: Text, { from, to }: Span): Span {
  const [before, after] = [doc.sliceString(Math.max(0, from - REACH), from), doc.sliceString(to, to + REACH)];
  return {
    from: from - (before.length - before.trimEnd().length),
    to: to + (after.length - after.trimStart().length),
  };
}

/** Corrects the spaces and line breaks between texts that a revert has made neighbours. */
export function mended(seams: Seam[], doc: Text): Replacement[] {
  const needs = new Map<number, { to: number; breaks: number }>();
  for (const { at, breaks } of seams) {
    const { from, to } = withSpaceAround(doc, { from: at, to: at });
    if (from > 0 && to < doc.length)
      needs.set(from, { to, breaks: Math.max(breaks, needs.get(from)?.breaks ?? 0) });
  }
  return [...needs].flatMap(([from, { to, breaks }]) => {
    const space = doc.sliceString(from, to);
    const present = space.split("\n").length - 1;
    // Spaces that are left before the writer's words would be an indent.
    if (breaks > present) return { from, to: present ? from : to, insert: "\n".repeat(breaks - present) };
    if (present) return [];
    const [last, next] = [doc.sliceString(Math.max(0, from - 2), from), doc.sliceString(to, to + 2)];
    const isBetweenWords = space || (lettersAtEnd(last) && lettersAtStart(next));
    const insert = isBetweenWords && !/^[.,)\]]/.test(next) ? " " : "";
    return space === insert ? [] : { from, to, insert };
  });
}
