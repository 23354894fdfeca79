import { headingsOf } from "../../text/blocks";
import { grouped } from "../../text/grouped";
import type { Readings } from "../editing/readings";
import type { Piece } from "./pieces";
import { parentsOf } from "./resolve";

const nameOf = ({ level, heading }: Pick<Piece, "level" | "heading">) => `${level} ${heading}`;

/** The name under which the agent read a subsection, which the writer may have changed since. */
function nameAsRead(piece: Piece, readings: Readings): string {
  const read = piece.was && readings.text(piece.was.id);
  const same = !read || read.startsWith(`${piece.text.slice(0, piece.headLength)}\n`);
  return nameOf((same ? null : headingsOf(read)[0]) ?? piece);
}

/** Says for each of the `sent` pieces which of the `present` subsections it sends again, if any. */
export function resent(
  sent: Piece[],
  present: Piece[],
  level: number,
  readings: Readings,
): Map<Piece, Piece> {
  const matches = new Map<Piece, Piece>();
  if (!sent.length) return matches;
  const [sentParents, presentParents] = [parentsOf(sent), parentsOf(present)];
  const taken = new Set<Piece>();
  /** Gives each piece once, the first of its key first. */
  const stock = (key: (piece: Piece) => string) => {
    const groups = grouped(present.toReversed(), key);
    return (wanted: string) => {
      const group = groups.get(wanted) ?? [];
      while (taken.has(group.at(-1) as Piece)) group.pop();
      return group.pop();
    };
  };
  const under = (parent: Piece | undefined, name: string) => `${parent?.was?.id} ${name}`;
  const amongSiblings = stock((each) => under(presentParents.get(each), nameOf(each)));
  const asRead = stock((each) => under(presentParents.get(each), nameAsRead(each, readings)));
  const atAnyDepth = stock(nameOf);
  for (const piece of sent) {
    if (piece.level <= level) break;
    const sentParent = sentParents.get(piece);
    const parent = sentParent && matches.get(sentParent);
    // Twins are told apart by their parents, so whatever is below a new section is new too.
    if (sentParent && !parent) continue;
    const key = under(parent, nameOf(piece));
    const match = amongSiblings(key) ?? asRead(key) ?? (parent ? undefined : atAnyDepth(nameOf(piece)));
    if (!match) continue;
    matches.set(piece, match);
    taken.add(match);
  }
  return matches;
}

interface Node {
  piece: Piece;
  children: Node[];
}

function treeOf(pieces: Piece[]): { roots: Node[]; nodes: Map<Piece, Node> } {
  const nodes = new Map(pieces.map((piece) => [piece, { piece, children: [] as Node[] }]));
  const roots: Node[] = [];
  for (const [piece, parent] of parentsOf(pieces)) {
    ((parent && nodes.get(parent)?.children) ?? roots).push(nodes.get(piece) as Node);
  }
  return { roots, nodes };
}

const flattened = (nodes: Node[]): Piece[] =>
  nodes.flatMap(({ piece, children }) => [piece, ...flattened(children)]);

/**
 * The subsections after a rewrite. Those that were not sent keep their places, the resent ones take the
 * order in which they were sent, and a new one follows what it was sent after, without adopting any.
 */
export function interleaved(sent: Piece[], present: Piece[], matches: Map<Piece, Piece>): Piece[] {
  const old = treeOf(present);

  function combine(wanted: Node[], siblings: Node[]): Node[] {
    const isHere = new Set(siblings);
    const runs: Node[][] = [[]];
    const slots = new Set<Node>();
    for (const { piece, children } of wanted) {
      const node = old.nodes.get(matches.get(piece) as Piece);
      if (!node) {
        runs.at(-1)?.push({ piece, children });
        continue;
      }
      Object.assign(node, { piece, children: combine(children, node.children) });
      if (!isHere.has(node)) continue;
      slots.add(node);
      runs.push([node]);
    }
    const result: Node[] = [];
    let waiting = runs.shift() ?? [];
    const placeBefore = (level: number) => {
      while (waiting[0] && waiting[0].piece.level >= level) result.push(waiting.shift() as Node);
    };
    for (const sibling of siblings) {
      const [next = sibling, ...added] = (slots.has(sibling) && runs.shift()) || [];
      placeBefore(next.piece.level);
      result.push(next);
      if (added.length) waiting = waiting.concat(added);
    }
    return result.concat(waiting);
  }

  return flattened(combine(treeOf(sent).roots, old.roots));
}
