// A paragraph that was split, or joined to the next, differs by one paragraph mark, not by half of its words.
import { likeness, vocabulary } from "../../text/words";
import { shapeKey } from "./keys";
import { type Block, textOf } from "./model";
import type { Pair } from "./pairing";

/** Blocks that are compared as one. If a side has several, all are paragraphs of one shape. */
export interface Group {
  before: Block[];
  after: Block[];
}

const isEdit = ({ before, after }: Group) => before.length > 0 && after.length > 0;
const likenessOf = ({ before, after }: Group) =>
  likeness(vocabulary(textOf(before)), vocabulary(textOf(after)));

/** Null unless one is an edit whose lost or new words the other accounts for. */
function merged(first: Group, second: Group): Group | null {
  if (isEdit(first) === isEdit(second)) return null;
  const both = { before: [...first.before, ...second.before], after: [...first.after, ...second.after] };
  const all = [...both.before, ...both.after];
  if (all.some((block) => block.kind === "table" || block.list) || new Set(all.map(shapeKey)).size > 1)
    return null;
  return likenessOf(both) > likenessOf(isEdit(first) ? first : second) ? both : null;
}

export function grouped(pairs: Pair<Block>[]): Group[] {
  const groups: Group[] = [];
  for (const [old, now] of pairs) {
    let group: Group = { before: old ? [old] : [], after: now ? [now] : [] };
    for (let last = groups.at(-1); last; last = groups.at(-1)) {
      const both = merged(last, group);
      if (!both) break;
      group = both;
      groups.pop();
    }
    groups.push(group);
  }
  return groups;
}
