import { ChangeSet, type EditorState, type Transaction } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { outlineChange, type Section, sectionAt } from "../../state/sections";
import { difference, patience, type Replacement } from "../../text/difference";
import { countBelow, longestRising } from "../../text/sorted";
import type { Plan } from "../editing/plan";
import type { Piece } from "./pieces";

type Rearrangement = Required<Pick<Plan, "changes" | "pins" | "moves">>;

/** A piece that continues a section, with its place in the new text of the region. */
interface Placed {
  was: Section;
  start: number;
  end: number;
  moves?: boolean;
}

/**
 * The smallest changes that put `pieces`, followed by `end`, in a region. Sections that keep their order are
 * edited in place. The others are deleted and inserted whole, which is how a move is recognised.
 */
export function rearrange(
  { doc }: EditorState,
  region: { from: number; to: number },
  { pieces, end }: { pieces: Piece[]; end: string },
): Rearrangement {
  const pins: Rearrangement["pins"] = [];
  const placed: Placed[] = [];
  let text = "";
  pieces.forEach(({ gap = "", text: own, level, was, moves }, index) => {
    const start = text.length + gap.length;
    text += gap + own;
    if (level) pins.push([region.from + start, was?.level ? was.id : null]);
    if (was) placed.push({ was, moves, start, end: text.length + (pieces[index + 1]?.gap ?? end).length });
  });
  text += end;

  const staying = new Set(
    longestRising(
      placed.filter(({ moves }) => !moves),
      ({ was }) => was.from,
    ),
  );
  const moving = placed.filter((each) => !staying.has(each));
  const [leaving, arriving] = [
    moving.map(({ was }) => was.from).sort((a, b) => a - b),
    moving.map(({ start }) => start),
  ];
  const holds = (positions: number[], from: number, to: number) =>
    countBelow(positions, from) < countBelow(positions, to);
  const deadline = patience();
  const changes: Replacement[][] = [];
  let last = { was: { from: region.from, to: region.from }, start: 0, end: 0 };
  for (const next of [...staying, { was: { from: region.to, to: region.to }, start: text.length, end: 0 }]) {
    // Unless something moves here, new and deleted sections are compared too: a heading may just split a section.
    const hasMove = holds(leaving, last.was.to, next.was.from) || holds(arriving, last.end, next.start);
    const [to, upTo] = hasMove ? [last.was.to, last.end] : [next.was.from, next.start];
    changes.push(
      difference(doc.sliceString(last.was.from, to), text.slice(last.start, upTo), last.was.from, deadline),
    );
    if (hasMove) changes.push([{ from: to, to: next.was.from, insert: text.slice(upTo, next.start) }]);
    last = next;
  }

  const moves = moving.map(({ was: { from, to }, start, end }) => ({
    from,
    to,
    place(offset: number) {
      const within = ChangeSet.of(difference(doc.sliceString(from, to), text.slice(start, end)), to - from);
      return region.from + start + within.mapPos(offset);
    },
  }));
  return { changes: changes.flat(), pins, moves };
}

/** Refuses an edit after which a heading is none: one that it placed, or one that it was not to delete. */
export function checkStructure(
  transaction: Transaction,
  pins: Rearrangement["pins"],
  deletable: string[] = [],
): void {
  const mayGo = new Set(deletable);
  const swallowed = outlineChange(transaction).deleted.find(
    ({ id, heading }) => heading !== null && !mayGo.has(id),
  );
  const isHeading = (at: number) => {
    const { from, level } = sectionAt(transaction.state, at);
    return level > 0 && from === at;
  };
  if (!swallowed && pins.every(([at]) => isHeading(at))) return;
  const which = swallowed ? `the heading "${swallowed.heading?.slice(0, 100)}"` : "a new heading";
  throw new ToolError(
    "INVALID_REQUEST",
    `After this edit ${which} would be inside a code fence, comment or other block that is left open, so ` +
      "nothing was edited. Close that block, then retry.",
  );
}
