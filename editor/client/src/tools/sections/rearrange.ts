import { ChangeSet, type EditorState, type Transaction } from "@codemirror/state";
import { countBelow, longestRising } from "../../base/sorted";
import { ToolError } from "../../protocol/errors";
import { outlineChange, type Section, sectionAt, sectionsBetween } from "../../state/sections";
import { difference, differenceDeadline, differences, type Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";
import { prefixOf } from "../../text/shorten";
import type { Plan } from "../editing/plan";
import type { Layout } from "./planned";
import { endOf } from "./ranges";

/** `changes` is computed lazily, and can be iterated only once. */
type Rearrangement = Required<Pick<Plan, "pins" | "moves">> & { changes: Iterable<Replacement> };

/** A section with a heading, and its place in the region's new text. */
interface Placed extends Span {
  was?: Section;
  moves?: boolean;
}

type Continued = Placed & { was: Section };

export function layoutText({ sections, end }: Layout): { text: string; placed: Placed[] } {
  let text = "";
  const placed = sections.flatMap(({ gap = "", text: own, level, was, moves }, index) => {
    const from = text.length + gap.length;
    text += gap + own;
    const to = text.length + (sections[index + 1]?.gap ?? end).length;
    return level ? [{ from, to, was, moves }] : [];
  });
  return { text: text + end, placed };
}

/** Finds, among ascending positions, the first in a range. */
function firstIn(positions: number[]) {
  return (from: number, to: number) => {
    const found = positions[countBelow(positions, from)];
    return found !== undefined && found < to ? found : null;
  };
}

/**
 * The smallest changes that put a layout in a region. Sections that keep their order are edited in place. The
 * others are deleted and inserted whole, which is how a move is recognised.
 */
export function rearrange(state: EditorState, region: Span, layout: Layout): Rearrangement {
  const { text, placed } = layoutText(layout);
  const continued = placed.filter((each): each is Continued => each.was !== undefined);
  const staying = longestRising(
    continued.filter(({ moves }) => !moves),
    ({ was }) => was.from,
  );
  const stays = new Set(staying);
  const moving = continued.filter((each) => !stays.has(each));
  const oldHeading = firstIn(
    sectionsBetween(state, region.from, region.to).flatMap(({ level, from }) => (level ? from : [])),
  );
  const newHeading = firstIn(placed.map(({ from }) => from));
  const departure = firstIn(moving.map(({ was }) => was.from).sort((a, b) => a - b));
  const arrival = firstIn(moving.map(({ from }) => from));
  const deadline = differenceDeadline();

  /** The changes from the start of one section that keeps its place to the start of the next such section. */
  function* changesBetween(last: Span & { was: Span }, end: number, newEnd: number) {
    const [gone, added] = [oldHeading(last.was.to, end), newHeading(last.to, newEnd)];
    const hasMove = (departure(last.was.to, end) ?? arrival(last.to, newEnd)) !== null;
    // If a heading is only added or only removed, the text is diffed across it, so that splitting or joining sections
    // moves nothing.
    const isApart = hasMove || (gone !== null && added !== null);
    const [to, newTo] = isApart ? [gone ?? end, added ?? newEnd] : [end, newEnd];
    yield* differences(
      state.sliceDoc(last.was.from, to),
      text.slice(last.from, newTo),
      last.was.from,
      deadline,
    );
    if (isApart) yield { from: to, to: end, insert: text.slice(newTo, newEnd) };
  }

  function* changes() {
    const top = { from: 0, to: 0, was: { from: region.from, to: region.from } };
    for (const [index, last] of [top, ...staying].entries())
      yield* changesBetween(last, staying[index]?.was.from ?? region.to, staying[index]?.from ?? text.length);
  }

  return {
    changes: changes(),
    pins: placed.map(({ from, was }) => [region.from + from, was?.id ?? null]),
    moves: moving.map(({ was: { from, to }, ...now }) => {
      let edits: ChangeSet | undefined;
      const place = (offset: number) => {
        edits ??= ChangeSet.of(difference(state.sliceDoc(from, to), text.slice(now.from, now.to)), to - from);
        return region.from + now.from + edits.mapPos(offset);
      };
      return { from, to, place };
    }),
  };
}

export function withChangesComputed(plan: Rearrangement) {
  return { ...plan, changes: [...plan.changes] };
}

/** Puts the layout in place of the consecutive sections `old`. */
export function inPlaceOf(state: EditorState, old: Section[], layout: Layout) {
  return withChangesComputed(rearrange(state, { from: (old[0] as Section).from, to: endOf(old) }, layout));
}

/**
 * Refuses an edit that leaves a heading inside an unclosed block: either one that it adds, or one that it wasn't
 * meant to delete.
 */
export function checkStructure(
  transaction: Transaction,
  pins: Rearrangement["pins"],
  deletable: string[] = [],
): void {
  const mayGo = new Set(deletable);
  const placed = new Set(pins.map(([, id]) => id));
  const { deleted, renamed } = outlineChange(transaction);
  // An underlined heading can lose its first line to another block, and go on under the name that is left.
  const cutShort = renamed.flatMap(({ id, from }) => (placed.has(id) ? [] : { id, heading: from }));
  const swallowed = [...deleted, ...cutShort].find(({ id, heading }) => heading !== null && !mayGo.has(id));
  const isHeading = (at: number) => {
    const { from, level } = sectionAt(transaction.state, at);
    return level > 0 && from === at;
  };
  if (!swallowed && pins.every(([at]) => isHeading(at))) return;
  const which = swallowed ? `the heading "${prefixOf(swallowed.heading ?? "", 100)}"` : "a new heading";
  throw new ToolError(
    "INVALID_REQUEST",
    `After this edit ${which} would be inside a code fence, comment, ::: or other block that is left open, so ` +
      "nothing was edited. Close that block, then retry.",
  );
}
