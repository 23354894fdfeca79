// How the writer spells things, for what the colleague adds.
import { countBelow } from "../../base/sorted";
import { type QuoteStyle, quoteStyle } from "../../text/house-style/quote-marks";
import { prevailingWidth, widthOf } from "../../text/house-style/wrapping";
import { ParsedMarkdown } from "../../text/parsed-markdown";
import type { Format } from "./atoms";
import { type Leaf, marginOf } from "./leaves";
import type { Version } from "./version";

/** So many paragraphs on either side show a habit. */
const REACH = 8;
const UNDERSCORED = {
  emphasis: /(?<![\w\\])_[^\s_][^_]*_(?!\w)/g,
  strong: /(?<![\w\\])__[^\s_][^_]*__(?!\w)/g,
};
const STARRED = { emphasis: /(?<![*\\])\*[^\s*][^*\n]*\*(?!\*)/g, strong: /\*\*[^\s*][^*]*\*\*/g };

export class Habits {
  private readonly paragraphs: Leaf[];
  private readonly marks = new Map<string, string>();
  private readonly samples = new Map<number, ParsedMarkdown>();

  constructor(private readonly version: Version) {
    this.paragraphs = version.leaves.filter(({ kind }) => kind === "paragraph");
  }

  private sampleAt(position: number): ParsedMarkdown {
    const start =
      Math.max(0, Math.floor(countBelow(this.paragraphs, position, ({ from }) => from) / REACH) - 1) * REACH;
    const near = this.paragraphs.slice(start, start + 3 * REACH);
    if (!this.samples.has(start))
      this.samples.set(start, new ParsedMarkdown(near.map(({ body }) => body).join("\n\n")));
    return this.samples.get(start) as ParsedMarkdown;
  }

  /** Where lines are broken in one of the writer's leaves or, without one, near a position. */
  width(position: number, own?: Leaf): number | null {
    const usual = prevailingWidth(this.sampleAt(position));
    if (own?.body.includes("\n")) {
      const margin = " ".repeat(marginOf(own.path).length ? 2 : 0);
      const parsed = new ParsedMarkdown(`${margin}${own.body}`);
      const width = widthOf(parsed, { from: margin.length, to: parsed.text.length });
      if (width) return Math.max(width, usual ?? 0);
    }
    return usual && (own?.body ?? "").split("\n").every(({ length }) => length <= usual) ? usual : null;
  }

  quotes(position: number): QuoteStyle {
    return quoteStyle(this.sampleAt(position).prose());
  }

  /** One of the colleague's formats, with the marks that the writer prefers. */
  spelled(format: Format): Format {
    const { kind, open } = format;
    if ((kind !== "emphasis" && kind !== "strong") || !open.startsWith("*")) return format;
    if (!this.marks.has(kind)) {
      const prose = this.paragraphs.map(({ body }) => body).join("\n\n");
      const count = (patterns: typeof STARRED) => prose.match(patterns[kind])?.length ?? 0;
      this.marks.set(kind, count(UNDERSCORED) > count(STARRED) ? open.replaceAll("*", "_") : open);
    }
    const mark = this.marks.get(kind) as string;
    return { kind, open: mark, close: mark };
  }

  /** The bullet of the nearest list above, or else of the first. */
  bullet(position: number): string {
    const items = this.version.leaves.filter(({ path }) => path.at(-1)?.kind === "bullet");
    const near = items.findLast(({ from }) => from <= position) ?? items[0];
    return near?.path.at(-1)?.marker.trimStart().replace(/^.$/, "$& ") ?? "- ";
  }
}
