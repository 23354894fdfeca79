import { countBelow } from "../../base/sorted";
import type { TrackedChange } from "../types";
import type { Revision } from "./model";

interface Stretch {
  from: number;
  to: number;
  revision: Revision;
}

/** Says who made a difference: deleted text by its position before the changes, and inserted text by that after. */
export class Authors {
  private readonly stretches: Record<Revision["kind"], Stretch[]> = { ins: [], del: [] };

  constructor(changes: TrackedChange[]) {
    let shift = 0;
    for (const { from, to, insert, author } of changes) {
      this.stretches.del.push({ from, to, revision: { kind: "del", author } });
      const start = from + shift;
      this.stretches.ins.push({ from: start, to: start + insert.length, revision: { kind: "ins", author } });
      shift += insert.length - (to - from);
    }
  }

  /** A change of markup lies beside the words that it affects, so the nearest counts. */
  revisionAt(kind: Revision["kind"], position: number): Revision {
    const stretches = this.stretches[kind];
    const index = countBelow(stretches, position + 1, ({ to }) => to);
    const [last, next] = [stretches[index - 1], stretches[index]];
    const isNext = next && (!last || next.from - position <= position - last.to);
    return ((isNext ? next : last) as Stretch).revision;
  }
}
