// A text as a flat list of the blocks that hold no others. With the gaps between them, they spell it exactly.
import { CALLOUT_LABEL } from "../../text/dialect/callouts";
import { withoutAttributes } from "../../text/dialect/heading-attributes";
import { type Place, placesOf } from "../../text/dialect/places";
import { INDENT } from "../../text/dialect/rules";
import { splitFrontMatter } from "../../text/front-matter";

export interface Container {
  kind: "quote" | "bullet" | "number" | "note" | "admonition";
  /** What it puts at the start of its first line. */
  marker: string;
  /** What it puts at the start of its other lines. */
  margin: string;
  /** Shared by the items of one list. */
  list?: { first: string; isTight: boolean; repeatsNumber: boolean };
}

export interface Leaf {
  /** `hidden` is what a reader never sees, and `dashes` the line under a table's header. */
  kind: "paragraph" | "heading" | "code" | "row" | "dashes" | "html" | "rule" | "hidden";
  /** Of a heading. A table's header has 1. */
  level: number;
  /** What it is in, outermost first. */
  path: Container[];
  /** How many of those the leaf before it is in too. It opens the others. */
  shared: number;
  /** The start of its first line. */
  from: number;
  to: number;
  /** The line breaks before it. */
  gap: string;
  /** The containers' part of its first line. */
  prefix: string;
  /** Its own marks, such as hashes or a fence, which `closing` ends. */
  opening: string;
  body: string;
  closing: string;
  /** What each line of code has after the margin. */
  indent: string;
}

const MARKERS = {
  quote: /^[ \t]*> ?/,
  bullet: /^[ \t]*[-+*](?: {1,4}(?! )|[ \t]?)/,
  number: /^[ \t]*\d+[.)](?: {1,4}(?! )|[ \t]?)/,
  note: /^[ \t]*\[\^[^\]]*\]:[ \t]*/,
  admonition: /^/,
};
const UNSEEN_HTML = /^(?:\s|<!--(?:(?!-->).)*-->|<(?!img)(?:[^<>"]|"[^"]*")*>)*$/is;

const widthOf = (indent: string) => indent.replaceAll("\t", " ".repeat(INDENT)).length;
export const isItem = (container?: Container) => container?.kind === "bullet" || container?.kind === "number";
export const marginOf = (path: Container[]) => path.map(({ margin }) => margin).join("");
export const sourceOf = (leaf: Leaf) => leaf.opening + leaf.body + leaf.closing;

/** How much of a line the containers that it continues take up. */
export function marginLength(line: string, path: Container[]): number {
  let at = 0;
  for (const { kind, margin } of path) {
    if (kind === "quote") at += MARKERS.quote.exec(line.slice(at))?.[0].length ?? 0;
    else
      for (let left = widthOf(margin); left > 0 && /[ \t]/.test(line.charAt(at)); at++)
        left -= widthOf(line.charAt(at));
  }
  return at;
}

/** `source`, which was in `path`, with another margin on each line but the first. */
export function withMargin(source: string, path: Container[], margin: string): string {
  return source.replace(/\n(.*)/g, (_, line: string, at: number) => {
    const rest = line.slice(marginLength(line, path));
    return `\n${rest || at + line.length + 1 === source.length ? margin + rest : margin.trimEnd()}`;
  });
}

export function containerOf(kind: Container["kind"], marker: string): Container {
  if (kind === "note" || kind === "admonition") return { kind, marker, margin: " ".repeat(INDENT) };
  const spaced = marker.replace(/\S$/, "$& ");
  return {
    kind,
    marker,
    margin: kind === "quote" ? spaced : spaced.replace(/\S+\t$/, "\t").replace(/\S/g, " "),
  };
}

function containerKind({ type, marker }: Place): Container["kind"] | null {
  if (type === "item") return /[.)]/.test(marker) ? "number" : "bullet";
  return type === "quote" || type === "note" || type === "admonition" ? type : null;
}

type Parts = Pick<Leaf, "kind" | "body"> & Partial<Leaf>;

function around(kind: Leaf["kind"], source: string, pattern: RegExp): Parts {
  const opening = pattern.exec(source)?.[0] ?? "";
  const body = source.slice(opening.length).trimEnd();
  return { kind, opening, body, closing: source.slice(opening.length + body.length) };
}

function headingParts(source: string, level: number): Parts {
  const { opening = "", body: rest } = around(
    "heading",
    source,
    source.includes("\n") ? /^\s*/ : /^\s*#+\s*/,
  );
  const body = withoutAttributes(rest.replace(source.includes("\n") ? /\n.*$/ : /(^|\s)#+$/, "").trimEnd());
  return { kind: "heading", level, opening, body, closing: source.slice(opening.length + body.length) };
}

function fenceParts(source: string): Parts {
  const [, indent = "", fence = "```"] = /^([ \t]*)(`+|~+)/.exec(source) ?? [];
  const opening = /^.*\n?/.exec(source)?.[0] ?? "";
  const closing = new RegExp(String.raw`\n[ \t>]*${fence}+[ \t]*$`).exec(source)?.[0] ?? "";
  const end = Math.max(opening.length, source.length - closing.length);
  return {
    kind: "code",
    indent,
    opening,
    body: source.slice(opening.length, end),
    closing: source.slice(end),
  };
}

function partsOf({ type, level }: Place, source: string, prefix: string): Parts {
  if (type === "paragraph" || type === "formula") return around("paragraph", source, /^\s*/);
  if (type === "heading") return headingParts(source, level);
  if (type === "fence") return fenceParts(source);
  if (type === "code") return { kind: "code", indent: "    ", prefix: "", body: prefix + source };
  if (type === "rule") return { kind: "rule", opening: source, body: "" };
  return { kind: type === "html" && !UNSEEN_HTML.test(source) ? "html" : "hidden", body: source };
}

class LeafReader {
  readonly leaves: Leaf[] = [];
  private path: Container[] = [];
  /** The containers that no leaf is in yet. */
  private opened = 0;

  constructor(private readonly text: string) {}

  private lineEnd(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? this.text.length : end;
  }

  private prefixAt(from: number): string {
    const line = this.text.slice(from, this.lineEnd(from));
    const shared = this.path.length - this.opened;
    const markers = this.path.slice(shared).map(({ marker }) => marker);
    return line.slice(0, marginLength(line, this.path.slice(0, shared))) + markers.join("");
  }

  add(from: number, to: number, parts: (source: string, prefix: string) => Parts): void {
    const prefix = this.prefixAt(from);
    const gap = this.text.slice(this.leaves.at(-1)?.to ?? 0, from);
    const place = { path: this.path, shared: this.path.length - this.opened, from, to, gap, prefix };
    const own = parts(this.text.slice(from + prefix.length, to), prefix);
    this.leaves.push({ level: 0, opening: "", closing: "", indent: "", ...place, ...own });
    this.opened = 0;
  }

  read(place: Place, next?: Place): void {
    const { from, to, depth } = place;
    const sibling = this.path[depth];
    this.path = this.path.slice(0, depth);
    const [kind, firstEnd] = [containerKind(place), this.lineEnd(from)];
    if (kind) {
      this.open(kind, from, sibling);
      if (next?.from === from) return;
      this.add(from, firstEnd, (body) => ({ kind: kind === "admonition" ? "hidden" : "paragraph", body }));
    } else if (place.type === "table") this.addRows(from, to);
    else if (firstEnd < to && this.startsCallout(place)) {
      for (const [start, end] of [[from, firstEnd] as const, [firstEnd + 1, to] as const])
        this.add(start, end, (source, prefix) => partsOf(place, source, prefix));
    } else this.add(from, to, (source, prefix) => partsOf(place, source, prefix));
  }

  private startsCallout({ type, from, to }: Place): boolean {
    if (type !== "paragraph" || !this.opened || this.path.at(-1)?.kind !== "quote") return false;
    return CALLOUT_LABEL.test(this.text.slice(from + this.prefixAt(from).length, to).trimStart());
  }

  private addRows(from: number, to: number): void {
    for (let [start, row] = [from, 0]; start < to; start = this.lineEnd(start) + 1, row++) {
      const kind = row === 1 ? "dashes" : "row";
      this.add(start, this.lineEnd(start), (line) => ({
        ...around(kind, line, /^\s*/),
        level: Number(!row),
      }));
    }
  }

  private open(kind: Container["kind"], from: number, sibling?: Container): void {
    const rest = this.text.slice(from + this.prefixAt(from).length, this.lineEnd(from));
    const parent = this.path.at(-1);
    const indented =
      this.text[from + marginLength(this.text.slice(from, this.lineEnd(from)), this.path.slice(0, -1))];
    // What is added to a list that is indented with tabs is too.
    if (parent && isItem(parent) && !this.opened && indented === "\t") parent.margin = "\t";
    const container = containerOf(kind, MARKERS[kind].exec(rest)?.[0] ?? "");
    if (sibling?.list && sibling.kind === kind) {
      const isTight = from === (this.leaves.at(-1)?.to ?? 0) + 1;
      container.list = Object.assign(sibling.list, {
        isTight,
        repeatsNumber: sibling.marker === container.marker,
      });
    } else if (isItem(container))
      container.list = { first: container.marker, isTight: true, repeatsNumber: false };
    this.path = [...this.path, container];
    this.opened++;
  }
}

export function leavesOf(text: string): Leaf[] {
  const { frontMatter, body } = splitFrontMatter(text);
  const reader = new LeafReader(text);
  if (frontMatter) reader.add(0, frontMatter.trimEnd().length, (body) => ({ kind: "hidden", body }));
  const places = placesOf(body);
  for (const place of places) {
    place.from += frontMatter.length;
    place.to += frontMatter.length;
  }
  for (const [index, place] of places.entries()) reader.read(place, places[index + 1]);
  return reader.leaves;
}
