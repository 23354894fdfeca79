// Puts leaves together again. Between two that were neighbours, and keep their shape, every byte stays.
import type { Span } from "../../text/literal";
import type { Habits } from "./habits";
import { type Container, containerOf, isItem, type Leaf, marginOf, sourceOf, withMargin } from "./leaves";
import type { Version } from "./version";

export type Shape = Pick<Leaf, "path" | "shared">;

export interface Piece {
  /** Its `path` gives the margins that its source has now. */
  leaf: Leaf;
  /** The writer's leaf that it is. */
  own?: Leaf;
  /** Where the colleague has it, if that is new, and where they have the leaf before it. */
  wanted?: { shape: Shape; above?: Shape };
  /** What a footnote that it opens is called. */
  label?: string;
  /** It is the hidden rest of a removed leaf, which belongs in no container of its own. */
  isLeftOver?: boolean;
}

export interface Placed extends Span, Shape {}

const numberIn = (marker: string) => Number(/\d+/.exec(marker)?.[0]);
const renumbered = (model: Container, number: number): Container => ({
  ...containerOf("number", model.marker.replace(/\d+/, String(number))),
  list: model.list,
});

class Layout {
  text = "";
  readonly placed: Placed[] = [];
  private open: Container[] = [];
  private last?: Piece;
  /** How many containers the latest leaf that Word showed is in. */
  private shownDepth = 0;

  constructor(
    private readonly original: Version,
    private readonly habits: Habits,
  ) {}

  /** One of the colleague's containers, spelled like its neighbour in the same list or else like the writer's others. */
  private styled(theirs: Container, depth: number, piece: Piece, next?: Piece): Container {
    const { kind } = theirs;
    if (kind === "note") return containerOf(kind, `[^${piece.label}]: `);
    const [above, own, below] = [this.open[depth], piece.own?.path[depth], next?.own?.path[depth]];
    const model = [above, own, below].find((each) => each?.kind === kind);
    if (!model) return kind === "bullet" ? containerOf(kind, this.habits.bullet(this.text.length)) : theirs;
    if (kind !== "number") return model;
    if (model !== above) return renumbered(model, numberIn(theirs.marker));
    return renumbered(model, numberIn(model.marker) + Number(!model.list?.repeatsNumber));
  }

  private shapeOf(piece: Piece, next?: Piece): Shape {
    const { leaf, wanted, isLeftOver } = piece;
    if (isLeftOver) {
      // It must not close what the next leaf goes on with, such as a list.
      const { path, shared } = next?.wanted?.shape ?? next?.leaf ?? { path: [], shared: 0 };
      const around = this.open.slice(0, shared + Number(isItem(path[shared]) && isItem(this.open[shared])));
      return { path: around, shared: around.length };
    }
    if (!wanted) {
      // A list starts at the number of its first item, whichever that now is.
      const opened = leaf.path.slice(leaf.shared).map((each, index) => {
        const isFirst = index > 0 || this.open[leaf.shared]?.kind !== "number";
        const first = each.kind === "number" && isFirst && each.list?.first;
        return first && first !== each.marker ? renumbered(each, numberIn(first)) : each;
      });
      return { path: [...this.open.slice(0, leaf.shared), ...opened], shared: leaf.shared };
    }
    // Word may show fewer or more containers around a place than the writer has.
    const { shape, above } = wanted;
    const goesOn = shape.shared > 0 || (isItem(shape.path[0]) && isItem(above?.path[0]));
    const offset = goesOn && above ? this.shownDepth - above.path.length : 0;
    const shared = Math.max(0, shape.shared + offset);
    const opened = shape.path
      .slice(shape.shared)
      .map((each, index) => this.styled(each, shared + index, piece, next));
    return { path: [...this.open.slice(0, shared), ...opened], shared };
  }

  private gapBefore(piece: Piece, { path, shared }: Shape, wasNext: boolean): string {
    const { leaf, own, wanted } = piece;
    if (!this.last) return this.original.leaves[0]?.gap ?? "";
    const sharedMargin = marginOf(path.slice(0, shared));
    if (piece.isLeftOver && shared && leaf.body.startsWith("<!--")) return "\n";
    const isInPlace =
      own && !wanted && !piece.isLeftOver && sharedMargin === marginOf(own.path.slice(0, shared));
    const isSameKind = (each: Piece) => each.leaf.kind === each.own?.kind && !each.wanted && !each.isLeftOver;
    if (isInPlace && wasNext && isSameKind(piece) && isSameKind(this.last)) return own.gap;
    if (leaf.kind === "dashes" || (leaf.kind === "row" && !leaf.level)) return "\n";
    const [opened, above] = [path[shared], this.open[shared]];
    const isInList = isItem(opened) && (above ? above.kind === opened?.kind : isItem(path[shared - 1]));
    if (isInList && opened?.list?.isTight !== false) return "\n";
    if (isInPlace && own.gap.split("\n").length > 2) return own.gap;
    return `\n${sharedMargin.trimEnd()}\n`;
  }

  add(piece: Piece, wasNext: boolean, next?: Piece): void {
    const { leaf, own } = piece;
    const { path, shared } = this.shapeOf(piece, next);
    const prefixOf = (containers: Container[]) =>
      containers.map(({ marker, margin }, depth) => (depth < shared ? margin : marker)).join("");
    const isAsItWas = own?.shared === shared && prefixOf(path) === prefixOf(own.path);
    const margin = marginOf(path);
    const source =
      margin === marginOf(leaf.path) ? sourceOf(leaf) : withMargin(sourceOf(leaf), leaf.path, margin);
    this.text += this.gapBefore(piece, { path, shared }, wasNext);
    const from = this.text.length;
    this.text += (isAsItWas ? own.prefix : prefixOf(path)) + source;
    this.placed.push({ from, to: this.text.length, path, shared });
    [this.open, this.last] = [path, piece];
    if (leaf.kind !== "hidden" && !piece.isLeftOver) this.shownDepth = path.length;
  }
}

/** The text, and where each piece is in it. */
export function layOut(
  pieces: Piece[],
  original: Version,
  habits: Habits,
): { text: string; placed: Placed[] } {
  const layout = new Layout(original, habits);
  const { leaves, text } = original;
  const earlier = new Map(leaves.map((leaf, index) => [leaf, leaves[index - 1]]));
  for (const [index, piece] of pieces.entries()) {
    const before = pieces[index - 1]?.own;
    layout.add(piece, Boolean(piece.own && before && earlier.get(piece.own) === before), pieces[index + 1]);
  }
  const end = leaves.length ? text.slice(leaves.at(-1)?.to) : pieces.length ? "\n" : text;
  return { text: layout.text + end, placed: layout.placed };
}
