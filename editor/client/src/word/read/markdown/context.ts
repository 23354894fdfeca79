import type { Accepts, Link, Loss, Piece } from "../model";
import type { Numbering } from "../numbering";

/** What writing one version of a document needs to know about the whole. */
export interface Context {
  accepts: Accepts;
  numbering: Numbering;
  fontsMeanCode: boolean;
  /** Nothing is padded or counted up, so that an edit changes no line but its own. */
  forComparing: boolean;
  /** The paragraphs that an earlier version wrote. Most are the same in all. */
  written: WeakMap<Piece[], { setting: string; text: string }>;
  /** The mark for a place. */
  place(name: string): string;
  /** The label of a note that is cited, or undefined if the file lacks it. */
  cite(id: string): string | undefined;
  /** Undefined if the link leads nowhere here. */
  link(link: Link): Link | undefined;
  picture(source: string, isExternal: boolean): string | undefined;
  lose(loss: Loss): void;
}
