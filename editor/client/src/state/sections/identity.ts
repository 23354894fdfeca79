import type { ChangeDesc, Text } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import type { Heading } from "../../text/blocks";
import { PositionMap } from "../../text/position-map";
import { hashOfBody, type LostSection } from "./lost";
import type { Section } from "./outline";

/** A heading of the text that was parsed again. */
export interface Found extends Heading {
  /** Where its section ends. */
  end: number;
  id?: string;
  /** The edit says that it is none of the present sections. It may still be one that was deleted earlier. */
  isNew?: boolean;
}

/** Gives reparsed headings the IDs of the sections that they were. Call the `by…` rules from the surest to the least sure. */
export class IdAssigner {
  readonly taken = new Set<string>();
  private readonly starts: number[];
  private readonly ends: number[];

  constructor(private readonly found: Found[]) {
    this.starts = found.map(({ from }) => from);
    this.ends = found.map(({ to }) => to);
  }

  /** The edit itself says which section starts where. */
  byPin(pins: Map<number, string | null>, isFree: (id: string) => boolean): void {
    for (const heading of this.found) {
      const id = pins.get(heading.from);
      heading.isNew = id === null;
      if (id && isFree(id)) this.give(heading, id);
    }
  }

  /** Some of the old heading's characters are in the new one. Of two joined headings, the later has the body. */
  bySurvivingText(old: Section[], doc: Text, positions: PositionMap): void {
    for (const { id, from, bodyFrom } of old.toReversed()) {
      const end = doc.lineAt(bodyFrom).from === bodyFrom ? bodyFrom - 1 : bodyFrom;
      const survivor = positions.lastSurvivor(from, end);
      if (survivor !== null) this.continue(this.touching(survivor, survivor)[0], id);
    }
  }

  /** The same heading and body were put in again: a paste, a move, a change taken back. */
  byReturn(lost: LostSection[], doc: Text, changes: ChangeDesc): void {
    const backwards = new PositionMap(changes.invertedDesc);
    const key = (heading: string | null, bodyHash: string) => `${bodyHash} ${heading}`;
    const known = Map.groupBy(this.free(lost), ({ heading, bodyHash }) => key(heading, bodyHash));
    for (const found of this.open()) {
      const insertion = found.heading ? backwards.changeOver(found.to - 1) : undefined;
      if (!insertion && !found.isNew) continue;
      const bodyFrom = Math.min(found.to + 1, found.end);
      // Pasted into the middle of another section, it has gained the rest of that one.
      for (const end of [found.end, Math.max(bodyFrom, Math.min(found.end, insertion?.toA ?? found.end))]) {
        if (!found.id)
          this.give(found, known.get(key(found.heading, hashOfBody(doc, bodyFrom, end)))?.shift()?.id);
      }
    }
  }

  /** A heading was typed where a deleted one was, above the body that it left behind. */
  byPlace(lost: LostSection[]): void {
    for (const sameText of [true, false]) {
      for (const { id, heading, place } of this.free(lost)) {
        if (!place) continue;
        const near = this.touching(place.from, place.body?.[0] ?? place.from);
        this.continue(
          near.findLast((each) => !each.id && (!sameText || each.heading === heading)),
          id,
        );
      }
    }
  }

  /** One edit removed a heading and inserted the same one, and no other heading in that edit has its name. */
  byName(takenOut: Section[]): void {
    const name = ({ level, heading }: Pick<Section, "level" | "heading">) => `${level} ${heading}`;
    const before = Map.groupBy(this.free(takenOut), name);
    for (const [key, [heading, twin]] of Map.groupBy(this.open(), name)) {
      const candidates = before.get(key);
      if (!twin && candidates?.length === 1) this.continue(heading, candidates[0]?.id);
    }
  }

  open(): Found[] {
    return this.found.filter(({ id }) => !id);
  }

  free<Each extends { id: string }>(sections: Each[]): Each[] {
    return sections.filter(({ id }) => !this.taken.has(id));
  }

  private touching(from: number, to: number): Found[] {
    return this.found.slice(countBelow(this.ends, from), countBelow(this.starts, to + 1));
  }

  private continue(heading: Found | undefined, id: string | undefined): void {
    if (!heading?.isNew) this.give(heading, id);
  }

  private give(heading: Found | undefined, id: string | undefined): void {
    if (!heading || heading.id || !id || this.taken.has(id)) return;
    heading.id = id;
    this.taken.add(id);
  }
}
