// Puts blocks one below another, each within the items and quotes that hold it.
import { withoutPlaces } from "./places";

/** In twentieths of a point. Less than this is no step to the eye. */
const SMALL_STEP = 100;
/** Word's Increase Indent button goes in by 720. */
const QUOTE_STEP = 560;
const DEEPEST_LIST = 20;

export interface Position {
  indent: number;
  /** How much of the indent is the paragraph's own. */
  extraIndent?: number;
  quotes?: number;
  /** Set if the block starts an item. A bullet has no number. */
  item?: { id: string; level: number; number?: number };
  /** The level of the item that it says it belongs to. */
  continues?: number;
}

interface Item extends NonNullable<Position["item"]> {
  indent: number;
  /** As written. */
  marker: string;
  hasParagraphs?: boolean;
}

export class Outline {
  private readonly parts: string[] = [];
  private items: Item[] = [];
  /** The quotes around the open items, and those within the last of them. */
  private quotes = { outer: 0, inner: 0 };
  private waitingPlaces = "";

  constructor(private readonly isSteady: boolean) {}

  text(): string {
    return this.parts.join("") + this.waitingPlaces;
  }

  /** An empty block leaves only its places. */
  add(block: string, position: Position): void {
    if (!withoutPlaces(block)) {
      this.waitingPlaces += block;
      return;
    }
    const before = { items: this.items, ...this.quotes };
    const { item } = position;
    const isTight = item ? this.startItem(item, position) : this.continueIn(position);
    const { items, quotes } = this;
    const held = item ? items.slice(0, -1) : items;
    const spaces = (list: Item[]) => list.map(({ marker }) => " ".repeat(marker.length)).join("");
    const outer = "> ".repeat(quotes.outer);
    const prefix = outer + spaces(items) + "> ".repeat(quotes.inner);
    const first = item ? outer + spaces(held) + items.at(-1)?.marker : prefix;
    const isSameItem = before.items.at(-1) === items.at(-1) && before.outer === quotes.outer;
    const gap =
      "> ".repeat(Math.min(before.outer, quotes.outer)) +
      (isSameItem ? spaces(items) + "> ".repeat(Math.min(before.inner, quotes.inner)) : "");
    if (this.parts.length) this.parts.push(isTight ? "\n" : `\n${gap.trimEnd()}\n`);
    const lines = prefix
      ? block.replace(/\n(?=(.?))/g, (_, next) => `\n${next ? prefix : prefix.trimEnd()}`)
      : block;
    this.parts.push(first, this.waitingPlaces, lines);
    this.waitingPlaces = "";
  }

  /** Gives whether the item follows on the next line. */
  private startItem(given: NonNullable<Position["item"]>, { indent, quotes = 0 }: Position): boolean {
    const open = quotes === this.quotes.outer ? this.items : [];
    // Levels tell only within one numbering, and people nest one list in another by its indent.
    const holds = (outer: Item) =>
      outer.id === given.id && outer.level !== given.level
        ? outer.level < given.level
        : indent > outer.indent + SMALL_STEP || (outer.level < given.level && indent >= outer.indent);
    const depth = Math.min(open.findLastIndex(holds) + 1, DEEPEST_LIST);
    const previous = open[depth];
    const marker = this.markerFor(given.number, previous);
    const isSameList = previous?.marker.at(-2) === marker.at(-2);
    const isTight = previous
      ? (isSameList || (depth > 0 && /^(?:-|1\D)/.test(marker))) &&
        !open.slice(depth).some(({ hasParagraphs }) => hasParagraphs)
      : // Only a list that starts at 1 can begin right below a paragraph.
        depth > 0 && /^(?:-|1\D)/.test(marker) && !open.at(-1)?.hasParagraphs;
    this.items = [...open.slice(0, depth), { ...given, indent, marker }];
    this.quotes = { outer: quotes, inner: 0 };
    return isTight;
  }

  private markerFor(number: number | undefined, previous?: Item): string {
    if (number === undefined) return "- ";
    if (previous?.number === undefined) return `${number}. `;
    // Markdown counts on whatever the numbers say, unless the sign after them changes.
    const sign = previous.marker.at(-2);
    if (number !== previous.number + 1) return `${number}${sign === "." ? ")" : "."} `;
    return this.isSteady ? previous.marker : `${number}${sign} `;
  }

  private continueIn({ indent, extraIndent = 0, quotes = 0, continues }: Position): false {
    const holds = (item: Item) =>
      continues === undefined ? indent > 0 && indent >= item.indent - SMALL_STEP : item.level <= continues;
    // A quote's style has an indent of its own, which says nothing about lists.
    const isApart = quotes > 0 && continues === undefined && extraIndent <= 0;
    this.items = isApart ? [] : this.items.slice(0, this.items.findLastIndex(holds) + 1);
    const item = this.items.at(-1);
    if (item) {
      item.hasParagraphs = true;
      this.quotes = { outer: this.quotes.outer, inner: Math.max(0, quotes - this.quotes.outer) };
    } else this.quotes = { outer: quotes || Number(extraIndent >= QUOTE_STEP), inner: 0 };
    return false;
  }
}
