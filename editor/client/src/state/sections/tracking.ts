import type { ChangeSet, Text } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import type { Heading } from "../../text/blocks";
import { frontMatterEnd } from "../../text/front-matter";
import { PositionMap } from "../../text/position-map";
import { compare, NO_CHANGE, type OutlineChange } from "./change";
import { type Found, IdAssigner } from "./identity";
import { type LostSection, lostSection, mapLost } from "./lost";
import { type Head, Outline, type Section } from "./outline";
import { type Positioned, type PositionedList, positionedList, type Splice, spliced } from "./positioned";
import { type Edit, type OldRange, reparse, type Stretch } from "./reparse";
import { scan } from "./scan";

/** The outline, and what it takes to carry it and its IDs through the next change. */
export interface Tracking {
  outline: Outline;
  restarts: PositionedList<string>;
  frontMatter: number;
  /** Latest first. */
  lost: LostSection[];
  /** The most sections that the document has had. One unclosed fence can hide them all. */
  peak: number;
  /** How many IDs were given out. */
  issued: number;
  change: OutlineChange;
}

export interface Pins {
  /** Which section starts at which position of the new text. Null for one that continues none. */
  ids: Positioned<string | null>[];
  /** How many IDs had been given out, if a trial run of the edit gave out some of those in `ids`. */
  issued?: number;
}

/** What is stored of the sections. The outline itself is read from the text. */
export interface Identities extends Pick<Tracking, "lost" | "peak" | "issued"> {
  sections: Array<[headingAt: number, id: string]>;
}

const NO_IDENTITIES: Identities = { sections: [], lost: [], peak: 0, issued: 0 };
const LOST_BEYOND_PEAK = 500;

/** The last digit is the serial's length, so no two documents' prefixes and serials spell the same ID. */
const sectionId = (prefix: string, serial: number) => `${prefix}${serial}${String(serial).length}`;

function headOf({ heading, level, from, to }: Heading, id: string): Head {
  return { id, heading, level, length: to - from };
}

function isSameHead(a: Head, b: Head): boolean {
  return a.id === b.id && a.heading === b.heading && a.level === b.level && a.length === b.length;
}

export function startTracking(doc: Text, prefix: string, stored = NO_IDENTITIES): Tracking {
  const ids = new Map(stored.sections);
  let { issued } = stored;
  const idAt = (position: number) => ids.get(position) ?? sectionId(prefix, ++issued);
  const frontMatter = frontMatterEnd(doc);
  const { headings, restarts } = scan(doc, [frontMatter, ""], doc.length);
  const heads = positionedList<Head>([
    [0, { id: sectionId(prefix, 0), heading: null, level: 0, length: 0 }],
    ...headings.map((each): Positioned<Head> => [each.from, headOf(each, idAt(each.from))]),
  ]);
  return {
    outline: new Outline(doc, heads),
    restarts: positionedList([[0, ""], ...restarts]),
    frontMatter,
    lost: stored.lost,
    peak: Math.max(stored.peak, headings.length),
    issued,
    change: NO_CHANGE,
  };
}

export function track(old: Tracking, changes: ChangeSet, doc: Text, pins: Pins, prefix: string): Tracking {
  const edit = {
    before: old.outline.doc,
    after: doc,
    changes,
    positions: new PositionMap(changes),
    frontMatter: frontMatterEnd(doc),
  };
  const stretches = reparse(old.restarts, rangesToParse(old, edit), edit);
  const places = locate(stretches, old.outline.heads, doc.length);
  const replaced = places.flatMap(({ start, end }) => old.outline.slice(start, end));
  const lost = identify(
    places.flatMap(({ found }) => found),
    replaced,
    old,
    edit,
    pins,
  );

  let issued = Math.max(old.issued, pins.issued ?? 0);
  const splices = places.map(({ found, ...place }): Splice<Head> => {
    const entries = found.map((heading, index): Positioned<Head> => {
      const head = headOf(heading, heading.id ?? sectionId(prefix, ++issued));
      const earlier = old.outline.heads.values[place.start + index];
      return [heading.from, earlier && isSameHead(earlier, head) ? earlier : head];
    });
    return { ...place, entries };
  });
  const outline = new Outline(doc, spliced(old.outline.heads, splices));
  const peak = Math.max(old.peak, outline.count);
  return {
    outline,
    restarts: spliced(old.restarts, stretches),
    frontMatter: edit.frontMatter,
    lost: lost.slice(0, peak + LOST_BEYOND_PEAK),
    peak,
    issued,
    change: compare(old.outline, outline, stretches, edit.positions),
  };
}

/** A change far down can make or unmake front matter, and so alter how all the lines above it are read. */
function rangesToParse(old: Tracking, { changes, positions, frontMatter }: Edit): OldRange[] {
  if (frontMatter === (old.frontMatter && positions.map(old.frontMatter, -1))) return positions.ranges;
  const toA = Math.max(old.frontMatter, changes.invertedDesc.mapPos(frontMatter, 1));
  return [{ fromA: 0, toA }, ...positions.ranges];
}

/** For each stretch, the indexes of the heads that it replaces, and its headings with their sections' ends. */
function locate(stretches: Stretch[], { at }: PositionedList<Head>, length: number) {
  let following = { from: length, index: at.length };
  const places = stretches.toReversed().map(({ fromA, toA, shift, headings }) => {
    const [start, end] = [Math.max(countBelow(at, fromA), 1), countBelow(at, toA)];
    const last = end < following.index ? (at[end] as number) + shift : following.from;
    const found = headings.map((each, index): Found => ({ ...each, end: headings[index + 1]?.from ?? last }));
    following = { from: headings[0]?.from ?? last, index: start };
    return { start, end, shift, found };
  });
  return places.reverse();
}

/** Sets the ID of each found heading that continues a section. Gives the sections that are lost after that. */
function identify(found: Found[], replaced: Section[], old: Tracking, edit: Edit, pins: Pins): LostSection[] {
  const { before, after, changes, positions } = edit;
  const assigner = new IdAssigner(found);
  if (pins.ids.length) {
    const inPlay = new Set(replaced.map(({ id }) => id));
    assigner.byPin(new Map(pins.ids), (id) => inPlay.has(id) || !old.outline.byId(id));
  }
  assigner.bySurvivingText(replaced, before, positions);
  const justLost = assigner.free(replaced).map((section) => lostSection(before, section, positions));
  const lost = justLost.concat(old.lost.map((each) => mapLost(each, positions)));
  if (lost.length && assigner.open().length) {
    assigner.byReturn(lost, after, changes);
    assigner.byPlace(lost);
    assigner.byName(replaced.filter(({ from }) => positions.changeOver(from)));
  }
  return assigner.free(lost);
}
