import Slugger from "github-slugger";
import type { Embed } from "../types";
import type { Facts } from "./facts";

/** The element IDs that the rest of the document leaves to one piece. */
export interface Anchors {
  headings: string[];
  /** IDs of the notes that it is the first to define, and of the citations that it is the first to make. */
  notes: string[];
}

export const noteId = (key: string) => `fn:${key}`;
export const citationId = (key: string) => `fnref:${key}`;

/** What rendering one piece needs to know of all the others. */
export class FactIndex {
  readonly links: Facts["links"] = Object.create(null);
  /** In the order of first citation. A note that is never cited, or never defined, has none. */
  readonly noteNumbers = new Map<string, number>();
  /** One for each entry of `sources`. */
  readonly anchors: Anchors[];
  /** Something for each heavy renderer that the document needs, and for each type of diagram. */
  readonly samples: Embed[];

  constructor(readonly sources: string[]) {
    const all = sources.map((source): Facts => JSON.parse(source));
    for (const { links } of all.toReversed()) Object.assign(this.links, links);

    const defined = new Set(all.flatMap((facts) => facts.notesDefined));
    for (const key of new Set(all.flatMap((facts) => facts.notesCited))) {
      if (defined.has(key)) this.noteNumbers.set(key, this.noteNumbers.size + 1);
    }

    const slugger = new Slugger();
    const taken = new Set<string>();
    const take = (id: string) => !taken.has(id) && taken.add(id);
    this.anchors = all.map(({ slugs, notesDefined, notesCited }) => ({
      headings: slugs.map((slug) => slugger.slug(slug)),
      notes: [...notesDefined.map(noteId), ...notesCited.map(citationId)].filter(take),
    }));

    const samples = all.flatMap((facts) => facts.samples);
    this.samples = [
      ...new Map(samples.map((embed) => [/^[A-Za-z][\w-]*(?!.*:)/m.exec(embed.source)?.[0], embed])).values(),
    ];
  }
}
