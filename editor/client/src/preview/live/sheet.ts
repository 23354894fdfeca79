import { type ChangeDesc, ChangeSet, type Text } from "@codemirror/state";
import type { Edit, Rendered } from "../types";
import { echo } from "./echo";
import { estimate, Gap, isFair } from "./gap";
import { convert, type Landmark, lastUpTo, type Place, readingLine } from "./landmarks";

interface Shown {
  from: number;
  to: number;
  /** Equal for parts that look the same. Null for one that must be built again. */
  key: string | null;
  element: HTMLElement;
  /** Whether the element holds typing that has yet to be rendered. */
  isEchoing?: boolean;
}

/** The rendered part of the document, between two gaps that stand for the rest. */
export class Sheet {
  readonly content = Object.assign(document.createElement("div"), { className: "prose" });
  private readonly above = new Gap();
  private readonly below = new Gap();
  private shown: Shown[] = [];
  private knownLandmarks: Landmark[] | null = null;
  /** From the text that is shown to the text as it is now. */
  private since: ChangeDesc = ChangeSet.empty(0);
  private held: Place = { position: 0, y: 0 };
  private ownScrollTop = 0;

  constructor(private readonly pane: HTMLElement) {
    pane.replaceChildren(this.above.element, this.content, this.below.element);
  }

  clear(length: number): void {
    this.mount([]);
    this.since = ChangeSet.empty(length);
    this.held = { position: 0, y: 0 };
    for (const gap of [this.above, this.below]) gap.resize(0);
    this.ownScrollTop = 0;
  }

  follow(changes: ChangeDesc): void {
    this.since = this.since.composeDesc(changes);
    this.held.position = changes.mapPos(this.held.position, 1);
  }

  /** How many elements the largest part has that these changes will replace. Ask before `follow`. */
  elementsTouchedBy(changes: ChangeDesc): number {
    const touched = this.shown.filter(({ from, to }) =>
      changes.touchesRange(this.since.mapPos(from), this.since.mapPos(to, 1)),
    );
    return Math.max(0, ...touched.map(({ element }) => element.getElementsByTagName("*").length));
  }

  /** Shows a typed key ahead of its rendering, if it can. Ask before `follow`. */
  echo(edit: Edit, before: Text): boolean {
    const part = this.shown.findLast(({ from }) => this.since.mapPos(from) <= edit.from);
    if (!part) return false;
    const block = { from: this.since.mapPos(part.from), to: this.since.mapPos(part.to, 1) };
    if (edit.to > block.to || !echo(edit, before, block, part.element)) return false;
    Object.assign(part, { key: null, isEchoing: true });
    return true;
  }

  /** Where the first block in view starts. */
  get reading(): number {
    return this.held.position;
  }

  /** Makes the next `show` build every part again. */
  invalidate(): void {
    for (const part of this.shown) part.key = null;
  }

  /** Shows `parts` with `goal` in its place, or else without moving what is being read. False if nothing changed. */
  show(
    parts: Rendered[],
    since: ChangeDesc,
    build: (part: Rendered) => HTMLElement,
    goal: Place | null,
  ): boolean {
    const spare = Map.groupBy(this.shown, ({ key }) => key);
    const echoes = this.shown.filter(({ isEchoing }) => isEchoing).map(({ element }) => element);
    const isEchoing = echoes.length > 0;
    const buildOrConfirm = (part: Rendered) => {
      const built = build(part);
      const index = echoes.findIndex((element) => element.isEqualNode(built));
      return index < 0 ? built : (echoes.splice(index, 1)[0] as HTMLElement);
    };
    const next = parts.map((part) => {
      const key = [part.html, part.direction, ...part.embeds].join("\0");
      const element = spare.get(key)?.shift()?.element ?? buildOrConfirm(part);
      return { from: part.from, to: part.to, key, element };
    });
    const [before, after] = [next[0]?.from ?? 0, since.length - (next.at(-1)?.to ?? 0)];
    const same =
      next.length === this.shown.length && next.every((part, at) => part.element === this.shown[at]?.element);
    const untouched = same && !goal && isFair(this.above.height, before) && isFair(this.below.height, after);
    // Reading the page's geometry costs a layout, which an edit off screen should not.
    const place = untouched ? null : (goal ?? this.readingPlace());
    this.mount(next);
    this.since = since;
    if (!place) return isEchoing;
    this.below.resize(estimate(after));
    if (goal) this.above.resize(estimate(before));
    this.restore(place, !goal);
    return true;
  }

  /** After an image or a font has arrived, or the pane has changed size. */
  steady(): void {
    this.restore(this.held, true);
  }

  scrollTo({ position, y }: Place): void {
    this.scrollBy(position ? this.yOf(position) - y : -this.pane.scrollTop);
  }

  /** Whether a scroll event was the reader's doing, rather than ours. */
  noteScroll(): boolean {
    if (this.pane.scrollTop === this.ownScrollTop) return false;
    this.scrollBy(0);
    return true;
  }

  has(position: number): boolean {
    const [first, last] = [this.shown[0], this.shown.at(-1)];
    return (
      !!first &&
      !!last &&
      this.since.mapPos(first.from) <= position &&
      position <= this.since.mapPos(last.to, 1)
    );
  }

  /** Whether the rendered part reaches `margin` pixels beyond the viewport, or to the document's ends. */
  covers(margin: number): boolean {
    const top = this.measure(this.above.element, "bottom") <= -margin || !this.above.height;
    return (
      top &&
      (this.measure(this.below.element, "top") >= this.pane.clientHeight + margin || !this.below.height)
    );
  }

  positionAt(y: number): number {
    return Math.round(convert(this.landmarks(), "y", y));
  }

  yOf(position: number): number {
    return convert(this.landmarks(), "position", position);
  }

  /** The smallest block that holds `node`, and its source. */
  blockOf(node: Element): { element: Element; from: number; to: number } | null {
    const part = this.shown.find(({ element }) => element.contains(node));
    if (!part) return null;
    const element = node.closest<HTMLElement>("[data-at]") ?? part.element;
    const from = startOf(part, element);
    const others = [...part.element.querySelectorAll<HTMLElement>("[data-at]")].filter(
      (other) => !element.contains(other),
    );
    const to = others.map((other) => startOf(part, other)).find((start) => start > from) ?? part.to;
    return { element, from: this.since.mapPos(from, 1), to: this.since.mapPos(to, 1) };
  }

  measure(element: Element, edge: "top" | "bottom" = "top"): number {
    return element.getBoundingClientRect()[edge] - this.pane.getBoundingClientRect().top;
  }

  /** Leaves the elements that stay where they are, with their selection, scroll and open details. */
  private mount(next: Shown[]): void {
    const staying = new Set(next.map(({ element }) => element));
    for (const { element } of this.shown) {
      if (staying.has(element)) continue;
      // Otherwise the keys would stop reaching the pane.
      if (element.contains(document.activeElement)) this.pane.focus({ preventScroll: true });
      element.remove();
    }
    let following = this.content.firstChild;
    for (const element of staying) {
      if (element === following) following = element.nextSibling;
      else this.content.insertBefore(element, following);
    }
    this.shown = next;
    this.knownLandmarks = null;
  }

  /** The start of the first block in view, or of the one that fills the view. */
  private readingPlace(): Place {
    const { scrollTop, clientHeight } = this.pane;
    if (!scrollTop) return { position: 0, y: 0 };
    const landmarks = this.landmarks();
    const index = lastUpTo(landmarks, "y", -1);
    const isBlock = (at: number) =>
      at > 0 && at < landmarks.length - 2 && (landmarks[at] as Landmark).y() < clientHeight;
    const landmark = landmarks[[index + 1, index].find(isBlock) ?? -1];
    if (landmark) return { position: landmark.position(), y: landmark.y() };
    const y = readingLine(this.pane) * clientHeight;
    return { position: this.positionAt(y), y };
  }

  /** Resizes the upper gap if it can, because setting `scrollTop` would stop a scroll that is under way. */
  private restore({ position, y }: Place, toBlockStart: boolean): void {
    const now = toBlockStart && this.has(position) ? this.blockAt(position).y() : this.yOf(position);
    const before = this.shown[0]?.from ?? 0;
    const absorbing = this.above.height - (now - y);
    const height = toBlockStart && isFair(absorbing, before) ? absorbing : estimate(before);
    const { scrollTop } = this.pane;
    this.above.resize(height);
    this.scrollBy((position ? scrollTop + height - absorbing : 0) - this.pane.scrollTop);
  }

  private blockAt(position: number): Landmark {
    return this.landmarks()[lastUpTo(this.landmarks(), "position", position)] as Landmark;
  }

  private scrollBy(pixels: number): void {
    if (Math.abs(pixels) >= 0.5) this.pane.scrollTop += pixels;
    this.ownScrollTop = this.pane.scrollTop;
    this.held = this.readingPlace();
  }

  private landmarks(): Landmark[] {
    const landmark = (position: number, element: Element, edge?: "bottom"): Landmark => ({
      position: () => this.since.mapPos(position, 1),
      y: () => this.measure(element, edge),
    });
    const landmarksOf = (part: Shown) => {
      const inner = part.element.querySelectorAll<HTMLElement>("[data-at]:not(details *)");
      return [
        landmark(part.from, part.element),
        ...[...inner].map((each) => landmark(startOf(part, each), each)),
      ];
    };
    const last = this.shown.at(-1);
    this.knownLandmarks ??= [
      { ...landmark(0, this.above.element), position: () => 0 },
      ...this.shown.flatMap(landmarksOf),
      landmark(last?.to ?? 0, last?.element ?? this.content, "bottom"),
      landmark(this.since.length, this.below.element, "bottom"),
    ];
    return this.knownLandmarks;
  }
}

/** A document can write `data-at` itself, so it is kept within its part. */
function startOf({ from, to }: Shown, element: HTMLElement): number {
  return Math.min(from + Math.max(0, Math.trunc(Number(element.dataset.at)) || 0), to);
}
