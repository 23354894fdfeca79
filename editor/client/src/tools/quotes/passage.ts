import type { EditorState } from "@codemirror/state";
import type { MarkedText, Markup } from "../../protocol/generated";
import { blockStartBefore, restartBefore } from "../../state/sections";
import { applied, type Replacement } from "../../text/difference";
import { type Span, wholeCharacters } from "../../text/literal";
import { countMarkupCharacters, type MarkupCounts, ParsedMarkdown } from "../../text/parsed-markdown";
import type { PlacedChange, Wording } from "./quote";

/** In a huge block, how far from a passage its markup may open or close. */
const CONTEXT_REACH = 3000;
/**
 * Matches a quote that shows the block quote or list that it is in: it has several lines, or starts with a marker.
 */
export const SHOWS_NESTING = /\S\s*\n\s*\S|^\s*(?:>|[-+*] |\d+[.)] )/;

/** Where to parse from, and a line that puts the parser inside the block that is open there. */
function contextStart(state: EditorState, position: number): [from: number, lead: string] {
  const block = blockStartBefore(state, position);
  const earliest = position - CONTEXT_REACH;
  if (block >= earliest) return [block, ""];
  const [restart, lead] = restartBefore(state, earliest);
  return [restart < earliest - CONTEXT_REACH ? earliest : restart, lead];
}

export function contextEnd(state: EditorState, position: number): number {
  const after = state.sliceDoc(position, position + CONTEXT_REACH);
  return position + (/\n[ \t]*\n/.exec(after)?.index ?? after.length);
}

/** The blocks around a span, as text that parses as it does in the document, and where that text would start. */
export function contextOf(state: EditorState, { from, to }: Span): { text: string; origin: number } {
  const [start, lead] = contextStart(state, from);
  return { text: lead + state.sliceDoc(start, contextEnd(state, to)), origin: start - lead.length };
}

/** A part of the document where a loose quote may be, parsed together with the blocks around it. */
export class Passage {
  private readonly from: number;
  readonly marked: MarkedText;
  private readonly context: ParsedMarkdown;
  private readonly origin: number;

  constructor(state: EditorState, place: Span) {
    const { text, origin } = contextOf(state, place);
    this.origin = origin;
    this.context = new ParsedMarkdown(text);
    const { from, to } = wholeCharacters(state.doc, place);
    const inside = (piece: Markup) => this.origin + piece.start >= from && this.origin + piece.end <= to;
    const shift = this.origin - from;
    const markup = this.context
      .markup()
      .filter(inside)
      .map(({ start, end, kind, partner }) => ({
        start: start + shift,
        end: end + shift,
        kind,
        partner: partner === null ? null : partner + shift,
      }));
    this.from = from;
    this.marked = { text: state.sliceDoc(from, to), markup };
  }

  spanOf({ start, end }: { start: number; end: number }): Span {
    return { from: this.from + start, to: this.from + end };
  }

  /** `span`, grown to hold both halves of every pair of marks that it has one of. */
  withItsMarkup({ from, to }: Span): Span {
    const grown = { from, to };
    const all = this.context.markup();
    const ends = new Map(all.map(({ start, end }) => [start, end]));
    for (const { start, end, partner } of all) {
      if (partner === null || this.origin + start < from || this.origin + end > to) continue;
      grown.from = Math.min(grown.from, this.origin + partner);
      grown.to = Math.max(grown.to, this.origin + (ends.get(partner) ?? end));
    }
    return grown;
  }

  /** Whether new lines would fall out of a block quote or list item that a quote of one line doesn't show. */
  private leavesItsBlock({ from, change }: PlacedChange, { search, replace }: Wording): boolean {
    if (SHOWS_NESTING.test(search)) return false;
    const line = this.context.text
      .slice(0, from - this.origin)
      .split("\n")
      .at(-1) as string;
    if (!SHOWS_NESTING.test(line) && !/^\s/.test(line)) return false;
    const outside = /^\s*>/.test(line) ? /\n(?![ \t]*>|$)/ : /\n(?![\s#]|[-+*] |\d+[.)] |$)/;
    return outside.test(replace) && outside.test(change?.insert ?? "");
  }

  /**
   * Parses the edited text, to check that the changes create no markup or stray characters that the agent didn't
   * write.
   */
  keepsMarkupValid(matches: PlacedChange[], wording: Wording): boolean {
    if (matches.some((match) => this.leavesItsBlock(match, wording))) return false;
    const [changes, times] = [matches.map(({ change }) => change as Replacement), matches.length];
    const [search, replace] = [new ParsedMarkdown(wording.search), new ParsedMarkdown(wording.replace)];
    const edited = new ParsedMarkdown(applied(this.context.text, changes, this.origin));
    const [before, after] = [this.context.markupCounts(), edited.markupCounts()];
    const [quoted, wanted] = [search.markupCounts(), replace.markupCounts()];
    const gain = (what: keyof MarkupCounts) => (after[what] - before[what]) / times;
    const addsLines = replace.text.split("\n").length > search.text.split("\n").length;
    return (
      gain("strays") <= Math.max(0, wanted.strays - quoted.strays) &&
      gain("coded") <= countMarkupCharacters(replace.text) &&
      gain("pairs") <= wanted.pairs + wanted.strays &&
      (addsLines || gain("blocks") <= wanted.blocks)
    );
  }
}
