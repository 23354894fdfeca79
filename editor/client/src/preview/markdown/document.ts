import { countBelow } from "../../base/sorted";
import { isLongerThan } from "../../text/size";
import type { Edit, Embed, Reach, Rendered } from "../types";
import { withEquationNumbers } from "./equations";
import { type Anchors, FactIndex } from "./fact-index";
import { renderFrontMatter } from "./front-matter";
import { type Piece, updatePieces } from "./pieces";
import { renderPiece, renderPlain } from "./render";
import { columnWidths, continuesText } from "./slices";

/** A block that cannot be sliced is shown as plain text beyond this length, not counting embedded images. */
const LONGEST_BLOCK = 100_000;
const PLAIN_SLICE = 4000;
const NO_ANCHORS: Anchors = { headings: [], notes: [] };

/** A copy of the document, kept cut into pieces, any of which can be rendered by itself. */
export class MarkdownDocument {
  pieces: Piece[] = [];
  index = new FactIndex([]);
  private starts = [0];
  private withFacts: Piece[] = [];

  update(edits: Edit[], frontMatterEnd: number): void {
    this.pieces = updatePieces(this.pieces, edits, frontMatterEnd);
    this.starts = [0];
    for (const { text } of this.pieces) this.starts.push((this.starts.at(-1) as number) + text.length);
    this.withFacts = this.pieces.filter(({ facts }) => facts);
    const sources = this.withFacts.map(({ facts }) => facts as string);
    const known = this.index.sources;
    if (sources.length !== known.length || sources.some((source, at) => source !== known[at])) {
      this.index = new FactIndex(sources, this.index);
    }
  }

  /** The slices of a paragraph or of code are rendered as one, since emphasis or a comment may span them. */
  *renderAll(): Iterable<Rendered<Embed>> {
    let factsSeen = 0;
    let first = 0;
    let anchors = NO_ANCHORS;
    for (const [at, { facts }] of this.pieces.entries()) {
      const { headings, notes, equationsBefore } = (facts && this.index.anchors[factsSeen++]) || NO_ANCHORS;
      anchors = {
        headings: anchors.headings.concat(headings),
        notes: anchors.notes.concat(notes),
        equationsBefore: anchors.equationsBefore ?? equationsBefore,
      };
      if (continuesText(this.pieces[at + 1]?.lead ?? "")) continue;
      yield this.render(first, anchors, at);
      [first, anchors] = [at + 1, NO_ANCHORS];
    }
  }

  renderAround({ position, above, below }: Reach): Rendered<Embed>[] {
    const middle = this.partAt(position);
    if (!middle) return [];
    const before = this.gather(middle, above, ({ from }) => (from ? this.partAt(from - 1) : null));
    const after = this.gather(middle, below, ({ to }) => (to < this.length ? this.partAt(to) : null));
    return [...before.reverse(), middle, ...after];
  }

  /** Where the piece with this element ID starts. */
  locate(id: string): number | null {
    const owner = this.index.anchors.findIndex(({ headings, notes }) => [...headings, ...notes].includes(id));
    const written = ({ text }: Piece) =>
      [...text.matchAll(/<[^<>]*\s(?:id|name)=["']?([^"'\s>]+)/g)].some(([, name]) => name === id);
    const at = this.pieces.findIndex(owner < 0 ? written : (piece) => piece === this.withFacts[owner]);
    return this.starts[at] ?? null;
  }

  private get length(): number {
    return this.starts.at(-1) as number;
  }

  private gather(
    start: Rendered<Embed>,
    pixels: number,
    step: (part: Rendered<Embed>) => Rendered<Embed> | null,
  ) {
    const parts: Rendered<Embed>[] = [];
    for (let part = step(start), height = 0; part && height < pixels; part = step(part)) {
      parts.push(part);
      height += leastHeight(part.html);
    }
    return parts;
  }

  private partAt(position: number): Rendered<Embed> | null {
    const at = Math.min(countBelow(this.starts, position + 1), this.pieces.length) - 1;
    const piece = this.pieces[at];
    if (!piece) return null;
    if (isLongerThan(piece.text, LONGEST_BLOCK))
      return plainSlice(piece.text, this.starts[at] as number, position);
    return this.render(at, piece.facts ? this.index.anchors[this.withFacts.indexOf(piece)] : NO_ANCHORS);
  }

  private render(at: number, anchors = NO_ANCHORS, last = at): Rendered<Embed> {
    const texts = this.pieces.slice(at, last + 1).map(({ text }) => text);
    const piece = { ...(this.pieces[at] as Piece), text: texts.join("") };
    const range = { from: this.starts[at] as number, to: this.starts[last + 1] as number };
    if (piece.kind === "front matter") return { ...range, html: renderFrontMatter(piece.text), embeds: [] };
    const nextLead = this.pieces[last + 1]?.lead ?? "";
    const widths = (piece.lead || nextLead).startsWith("|") ? columnWidths(this.firstSlice(at).text) : [];
    const { html, embeds } = renderPiece(piece, {
      index: this.index,
      anchors,
      continues: !!nextLead,
      widths,
    });
    return {
      ...range,
      html,
      direction: this.directionAt(at),
      embeds: withEquationNumbers(embeds, anchors.equationsBefore ?? 0),
    };
  }

  private directionAt(at: number): string {
    if (!this.index.directions.length) return "";
    let before = at - 1;
    while (this.pieces[before]?.facts === null) before--;
    return this.index.directions[this.withFacts.indexOf(this.pieces[before] as Piece)] ?? "";
  }

  private firstSlice(at: number): Piece {
    let first = at;
    while (this.pieces[first]?.lead) first--;
    return this.pieces[first] as Piece;
  }
}

/** In pixels. The page asks for more if this was too hopeful. */
function leastHeight(html: string): number {
  const text = html.replace(/<!--.*?-->|<[^<>]*>/gs, "").trim();
  const rows = html.match(/<(?:p|li|tr|h\d|hr|img)\b/g)?.length ?? 0;
  return 1 + Math.max(text.length / 3, rows * 32);
}

function plainSlice(text: string, start: number, position: number): Rendered<Embed> {
  // An edge moves on to the next line's start, if that is near.
  const edge = (index: number) => {
    const at = Math.min(index * PLAIN_SLICE, text.length);
    return at && at + 1 + text.slice(at, at + PLAIN_SLICE / 4).indexOf("\n");
  };
  const offset = Math.min(position - start, text.length - 1);
  let index = Math.floor(offset / PLAIN_SLICE);
  if (edge(index) > offset) index--;
  const [from, to] = [edge(index), edge(index + 1)];
  return { from: start + from, to: start + to, html: renderPlain(text.slice(from, to)), embeds: [] };
}
