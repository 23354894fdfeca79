import Slugger from "github-slugger";
import type { Embed } from "../types";
import { directionsAfter } from "./direction";
import type { Facts } from "./facts";

/** One piece's element IDs and first equation number, which depend on the pieces before it. */
export interface Anchors {
  headings: string[];
  /** IDs of the notes that it is the first to define, and of the citations that it is the first to make. */
  notes: string[];
  /** Absent if the piece numbers none. */
  equationsBefore?: number;
}

export const noteId = (key: string) => `fn:${key}`;
export const citationId = (key: string) => `fnref:${key}`;

/** What rendering one piece needs to know of all the others. */
export class FactIndex {
  readonly links: Facts["links"] = Object.create(null);
  /** In the order of first citation. A note that the text does not lead to, or that is never defined, has none. */
  readonly noteNumbers = new Map<string, number>();
  /** One for each entry of `sources`. */
  readonly anchors: Anchors[];
  /** The direction that is set after each entry of `sources`, or "". Empty if none ever is. */
  readonly directions: string[];
  /** Something for each heavy renderer that the document needs, and for each type of diagram. */
  readonly samples: Embed[];

  /** By source, so that the next index parses only those that are new. */
  private readonly facts = new Map<string, Facts>();

  constructor(
    readonly sources: string[],
    previous?: FactIndex,
  ) {
    const all = sources.map((source) => {
      const facts: Facts = previous?.facts.get(source) ?? JSON.parse(source);
      this.facts.set(source, facts);
      return facts;
    });
    for (const { links } of all.toReversed()) Object.assign(this.links, links);

    const cited = publishedCitations(all);
    const defined = new Set(all.flatMap((facts) => facts.notesDefined));
    for (const key of new Set(cited.flat())) {
      if (defined.has(key)) this.noteNumbers.set(key, this.noteNumbers.size + 1);
    }

    const slugger = new Slugger();
    const taken = new Set<string>();
    const take = (id: string) => !taken.has(id) && taken.add(id);
    let equationsSoFar = 0;
    this.anchors = all.map(({ slugs, notesDefined, equations }, at) => {
      equationsSoFar += equations;
      return {
        headings: slugs.map((slug) => slugger.slug(slug)),
        notes: [...notesDefined.map(noteId), ...(cited[at] ?? []).map(citationId)].filter(take),
        equationsBefore: equations ? equationsSoFar - equations : undefined,
      };
    });

    const directions = directionsAfter(all.map(({ divs }) => divs));
    this.directions = directions.some(Boolean) ? directions : [];

    const samples = all.flatMap((facts) => facts.samples);
    this.samples = [
      ...new Map(samples.map((embed) => [/^[A-Za-z][\w-]*(?!.*:)/m.exec(embed.source)?.[0], embed])).values(),
    ];
  }
}

/** For each piece, the notes that it cites from the text, or from a note that the text leads to. */
function publishedCitations(all: Facts[]): string[][] {
  const citedBy = new Map<string, string[]>();
  const reached = new Set<string>();
  const definers = new Map<string, number>();
  for (const [piece, { notesDefined, citations }] of all.entries()) {
    for (const key of notesDefined) if (!definers.has(key)) definers.set(key, piece);
    for (const { key, from } of citations) {
      if (from === null) reached.add(key);
      else if (definers.get(from) === piece) citedBy.set(from, [...(citedBy.get(from) ?? []), key]);
    }
  }
  // The loop also visits what it adds.
  for (const note of reached) for (const key of citedBy.get(note) ?? []) reached.add(key);
  return all.map(({ citations }, piece) =>
    citations
      .filter(({ from }) => from === null || (reached.has(from) && definers.get(from) === piece))
      .map(({ key }) => key),
  );
}
