import { textEnd } from "../../text/blank-lines";
import { hashText } from "../../text/hash";
import type { ChangedRange, PositionMap } from "../../text/position-map";
import type { Outline, Section } from "./outline";

export interface OutlineChange {
  /** The sections whose text changed, new ones included. */
  affected: string[];
  created: string[];
  deleted: Array<Pick<Section, "id" | "heading">>;
  renamed: Array<{ id: string; from: string | null; to: string | null }>;
  /** Whether any heading came, went, moved or changed. */
  reshaped: boolean;
  /** The sections around the change, as they were and as they are. */
  before: Section[];
  after: Section[];
}

export const NO_CHANGE: OutlineChange = {
  affected: [],
  created: [],
  deleted: [],
  renamed: [],
  reshaped: false,
  before: [],
  after: [],
};

function around(outline: Outline, ranges: Array<[from: number, to: number]>): Map<string, Section> {
  const sections = ranges.flatMap(([from, to]) => outline.between(from - 1, to));
  return new Map(sections.map((section) => [section.id, section]));
}

/** Compares two outlines, which differ only inside `stretches`. */
export function compare(
  old: Outline,
  now: Outline,
  stretches: ChangedRange[],
  positions: PositionMap,
): OutlineChange {
  const was = around(
    old,
    stretches.map(({ fromA, toA }) => [fromA, toA]),
  );
  const is = around(
    now,
    stretches.map(({ fromB, toB }) => [fromB, toB]),
  );
  const [before, after] = [[...was.values()], [...is.values()]];

  const standsAsBefore = ({ id, heading, level }: Section, index: number) =>
    before[index]?.id === id && before[index].heading === heading && before[index].level === level;
  const reshaped = before.length !== after.length || !after.every(standsAsBefore);
  // Adding or removing the next section may change this one's last blank lines, which doesn't count as an edit.
  const endOf = ({ doc }: Outline, { from, to }: Section) => (reshaped ? textEnd(doc, from, to) : to);

  function hasChanged(section: Section): boolean {
    const earlier = was.get(section.id);
    if (!earlier) return true;
    const [from, to, earlierTo] = [section.from, endOf(now, section), endOf(old, earlier)];
    if (earlierTo - earlier.from !== to - from) return true;
    if (!positions.touches(earlier.from, earlierTo) && positions.map(earlier.from, 1) === from) return false;
    return hashText(old.doc, earlier.from, earlierTo) !== hashText(now.doc, from, to);
  }

  return {
    affected: after.filter(hasChanged).map(({ id }) => id),
    created: after.filter(({ id }) => !was.has(id)).map(({ id }) => id),
    deleted: before
      .filter(({ id, from, to }) => !is.has(id) && textEnd(old.doc, from, to) > from)
      .map(({ id, heading }) => ({ id, heading })),
    renamed: after.flatMap(({ id, heading }) => {
      const earlier = was.get(id);
      return earlier && earlier.heading !== heading ? [{ id, from: earlier.heading, to: heading }] : [];
    }),
    reshaped,
    before,
    after,
  };
}
