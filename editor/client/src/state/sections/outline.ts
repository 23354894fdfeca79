import type { Text } from "@codemirror/state";
import { memoized } from "../../base/memoized";
import { countBelow } from "../../base/sorted";
import { textEnd } from "../../text/blank-lines";
import type { PositionedList } from "./positioned";

export interface Section {
  id: string;
  /** Source text without hash marks. Null for the text before the first heading. */
  heading: string | null;
  /** 0 without a heading. */
  level: number;
  from: number;
  /** The start of the line after the heading. */
  bodyFrom: number;
  /** Where the next section starts. */
  to: number;
}

/** The fields of a section that an edit elsewhere leaves alone. */
export interface Head extends Pick<Section, "id" | "heading" | "level"> {
  /** Of the heading's source, without its line break. */
  length: number;
}

const indexesOf = memoized((heads: readonly Head[]) => new Map(heads.map(({ id }, index) => [id, index])));
const parentsOfHeads = memoized(parentsOf<Head>);

/** Each section's parent, by the levels of the headings. */
export function parentsOf<Each extends { level: number }>(all: readonly Each[]): Map<Each, Each | undefined> {
  const parents = new Map<Each, Each | undefined>();
  let last: Each | undefined;
  for (const section of all) {
    while (last && (last.level >= section.level || !last.level)) last = parents.get(last);
    parents.set(section, last);
    last = section;
  }
  return parents;
}

/** A document's sections. The first head is that of the text before any heading, even while there is none. */
export class Outline {
  /** 1 while only blank lines precede the first heading, since they are no section. */
  private readonly first: number;
  private listed?: readonly Section[];

  constructor(
    readonly doc: Text,
    readonly heads: PositionedList<Head>,
  ) {
    const firstHeading = heads.at[1];
    this.first = firstHeading === undefined || textEnd(doc, 0, firstHeading) ? 0 : 1;
  }

  get count(): number {
    return this.heads.at.length - this.first;
  }

  get all(): readonly Section[] {
    this.listed ??= this.between(0, this.doc.length);
    return this.listed;
  }

  at(position: number): Section {
    return this.section(Math.max(this.indexAt(position), this.first));
  }

  byId(id: string): Section | undefined {
    const index = this.indexOf(id);
    return index >= this.first ? this.section(index) : undefined;
  }

  /** The sections that hold a position from `from` to `to`, both included. */
  between(from: number, to: number): Section[] {
    return this.slice(Math.max(this.indexAt(from), this.first), this.indexAt(to) + 1);
  }

  /** Children, their children and so on. Text without a heading has none. */
  below({ id, level }: Section): Section[] {
    const start = this.indexOf(id) + 1;
    let end = start;
    while (level && (this.heads.values[end]?.level ?? 0) > level) end++;
    return this.slice(start, end);
  }

  parentId(id: string): string | undefined {
    const { values } = this.heads;
    return parentsOfHeads(values).get(values[this.indexOf(id)] as Head)?.id;
  }

  /** By the indexes of their heads. */
  slice(start: number, end: number): Section[] {
    const found: Section[] = [];
    for (let index = start; index < end; index++) found.push(this.section(index));
    return found;
  }

  private section(index: number): Section {
    const { id, heading, level, length } = this.heads.values[index] as Head;
    const from = this.heads.at[index] as number;
    const to = this.heads.at[index + 1] ?? this.doc.length;
    return { id, heading, level, from, bodyFrom: level ? Math.min(from + length + 1, to) : from, to };
  }

  private indexAt(position: number): number {
    return countBelow(this.heads.at, position + 1) - 1;
  }

  private indexOf(id: string): number {
    return indexesOf(this.heads.values).get(id) ?? -1;
  }
}
