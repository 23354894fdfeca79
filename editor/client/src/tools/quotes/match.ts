import type { Passage } from "./passage";
import type { PlacedChange } from "./quote";

export interface Match extends PlacedChange {
  /** How loose the match is: 1 is literal, and 4 forgives a typo. docs/matching.md lists the levels. */
  level: number;
  markupSkipped?: boolean;
  /** Only a loose match has one. */
  passage?: Passage;
}
