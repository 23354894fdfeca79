// Puts blocks one below another, each within the items and quotes that hold it.
import { withoutPlaces } from "./places";

/** In twentieths of a point. Less than this is no step to the eye. */
const SMALL_STEP = 100;
/** Word's Increase Indent button goes in by 720. */
const QUOTE_STEP = 560;
const DEEPEST_LIST = 20;
const DEEPEST_QUOTE = 5;
/** Only such a list can begin right below a line of text. */
const INTERRUPTS = /^(?:-|1\D)/;

export interface Position {
  indent: number;
  /** The indent that its style alone would give it. */
  styleIndent?: number;
  /** How far its first line stands out. */
  hanging?: number;
  /** Its style is a quote's. */
  isQuote?: boolean;
  /** Code and tables have no such style, so their indent keeps them in the quote above. */
  staysInQuote?: boolean;
  isCalloutTitle?: boolean;
  /** Its style is a callout's, which is a kind of quote's. */
  isInCallout?: boolean;
  /** Set if the block starts an item. A bullet has no number. */
  item?: { id: string; level: number; number?: number };
  /** The item has space below it. */
  isSpaced?: boolean;
  /** The level of the item that it says it belongs to. */
  continues?: number;
}

interface Item extends NonNullable<Position["item"]> {
  indent: number;
  /** As written. */
  marker: string;
  isSpaced?: boolean;
}

const spacesOf = (items: Item[]) => items.map(({ marker }) => " ".repeat(marker.length)).join("");
const bars = (count: number) => "> ".repeat(Math.max(0, count));

export class Outline {
  private readonly parts: string[] = [];
  private items: Item[] = [];
  /** The quotes around the open items, and those within the last of them. */
  private quotes = { outer: 0, inner: 0 };
  private last: Position = { indent: 0 };
  private waitingPlaces = "";
  /** What the lines of the open callout start with. */
  private calloutPrefix?: string;

  /** `keepsFirstNumber` gives all of a list's items its first number. */
  constructor(private readonly keepsFirstNumber: boolean) {}

  text(): string {
    return this.parts.join("") + this.waitingPlaces;
  }

  /** An empty block leaves only its places. */
  add(block: string, position: Position): void {
    if (!withoutPlaces(block)) {
      this.waitingPlaces += block;
      return;
    }
    const before = { item: this.items.at(-1), ...this.quotes };
    const { item, isQuote, isCalloutTitle } = position;
    const isTight = item ? this.startItem(item, position) : this.continueIn(position);
    const { items, quotes } = this;
    const prefix = bars(quotes.outer) + spacesOf(items) + bars(quotes.inner);
    const first = item ? bars(quotes.outer) + spacesOf(items.slice(0, -1)) + items.at(-1)?.marker : prefix;
    const isSameItem = before.item === items.at(-1) && before.outer === quotes.outer;
    const shared =
      bars(Math.min(before.outer, quotes.outer)) +
      (isSameItem ? spacesOf(items) + bars(Math.min(before.inner, quotes.inner)) : "");
    // A title starts a quote of its own, and so does a plain quote below a callout.
    const startsQuote = isCalloutTitle || (isQuote && !position.isInCallout && this.calloutPrefix === prefix);
    const gap = startsQuote && shared === prefix ? shared.slice(0, -2) : shared;
    if (startsQuote || !prefix.startsWith(this.calloutPrefix ?? ""))
      this.calloutPrefix = isCalloutTitle ? prefix : undefined;
    const isUnderTitle =
      this.last.isCalloutTitle &&
      isQuote &&
      gap === prefix &&
      !item &&
      /^[\p{L}\p{N}]/u.test(withoutPlaces(block));
    if (this.parts.length) this.parts.push(isTight || isUnderTitle ? "\n" : `\n${gap.trimEnd()}\n`);
    const lines = prefix
      ? block.replace(/\n(?=(.?))/g, (_, next) => `\n${next ? prefix : prefix.trimEnd()}`)
      : block;
    this.parts.push(first, this.waitingPlaces, lines);
    this.waitingPlaces = "";
    this.last = position;
  }

  /** Gives whether the item follows on the next line. */
  private startItem(given: NonNullable<Position["item"]>, { indent, isQuote, isSpaced }: Position): boolean {
    const outer = Number(!!isQuote);
    const open = outer === this.quotes.outer ? this.items : [];
    // Levels tell only within one numbering, and people nest one list in another by its indent.
    const holds = (above: Item) =>
      above.id === given.id && above.level !== given.level
        ? above.level < given.level
        : indent > above.indent + SMALL_STEP || (above.level < given.level && indent >= above.indent);
    const depth = Math.min(open.findLastIndex(holds) + 1, DEEPEST_LIST);
    const previous = open[depth];
    const marker = this.markerFor(given.number, previous);
    const isSameList = previous?.marker.at(-2) === marker.at(-2);
    const canFollow = isSameList || (depth > 0 && INTERRUPTS.test(marker));
    const isTight = canFollow && !!this.last.item && !(previous ?? open.at(-1))?.isSpaced;
    this.items = [...open.slice(0, depth), { ...given, indent, marker, isSpaced }];
    this.quotes = { outer, inner: 0 };
    return isTight;
  }

  private markerFor(number: number | undefined, previous?: Item): string {
    if (number === undefined) return "- ";
    if (previous?.number === undefined) return `${number}. `;
    // Markdown counts on whatever the numbers say, unless the sign after them changes.
    const sign = previous.marker.at(-2);
    if (number !== previous.number + 1) return `${number}${sign === "." ? ")" : "."} `;
    return this.keepsFirstNumber ? previous.marker : `${number}${sign} `;
  }

  private continueIn({
    indent,
    styleIndent = 0,
    hanging = 0,
    isQuote,
    staysInQuote,
    continues,
  }: Position): false {
    const { outer } = this.quotes;
    // A quote's style has an indent of its own, which says nothing about lists.
    const reach = isQuote && !outer ? indent - styleIndent : indent;
    const holds = (item: Item) =>
      continues === undefined ? reach > 0 && reach >= item.indent - SMALL_STEP : item.level <= continues;
    this.items = this.items.slice(0, this.items.findLastIndex(holds) + 1);
    const steps = indent / styleIndent;
    if (this.items.length) this.quotes = { outer, inner: Number(!!isQuote && !outer) };
    else if (isQuote)
      this.quotes = {
        outer: Number.isInteger(steps) && steps > 1 ? Math.min(steps, DEEPEST_QUOTE) : 1,
        inner: 0,
      };
    else if (staysInQuote)
      this.quotes = {
        outer: indent - styleIndent > SMALL_STEP ? outer : 0,
        inner: 0,
      };
    else this.quotes = { outer: Number(indent - styleIndent - hanging >= QUOTE_STEP), inner: 0 };
    return false;
  }
}
