import type { EditorState } from "@codemirror/state";
import type { MarkedText, Markup } from "../../protocol/generated";
import { blockStartBefore, restartBefore } from "../../state/sections";
import { applied, type Replacement } from "../../text/difference";
import { type Span, wholeCharacters } from "../../text/literal";
import { Parsed, signsIn } from "./markup";

/** In a huge block, how far from a passage its markup may open or close. */
const CONTEXT_REACH = 3000;
const ANY_TABLE_HEAD = "|a|\n|-|\n";

/** Where to parse from, and a line that puts the parser inside the block that is open there. */
function contextStart(state: EditorState, position: number): [from: number, lead: string] {
  const block = blockStartBefore(state, position);
  const earliest = position - CONTEXT_REACH;
  if (block >= earliest) return [block, ""];
  const [restart, lead] = restartBefore(state, earliest);
  // To the outline a table is a paragraph.
  const isInTable = state.sliceDoc(restart, restart + 1) === "|" && /^\w/.test(lead);
  return [restart < earliest - CONTEXT_REACH ? earliest : restart, isInTable ? ANY_TABLE_HEAD : lead];
}

function contextEnd({ doc }: EditorState, position: number): number {
  const after = doc.sliceString(position, position + CONTEXT_REACH);
  return position + (/\n[ \t]*\n/.exec(after)?.index ?? after.length);
}

/** A place on the shortlist, parsed in its block. */
export class Passage {
  readonly from: number;
  readonly marked: MarkedText;
  private readonly context: Parsed;
  /** The document position that the context's first character stands for. */
  private readonly origin: number;

  constructor(state: EditorState, place: Span) {
    const [start, lead] = contextStart(state, place.from);
    this.origin = start - lead.length;
    this.context = new Parsed(lead + state.sliceDoc(start, contextEnd(state, place.to)));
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

  /** The parser has the last word on balance: no markup may appear that the agent did not write. */
  staysSound(changes: Replacement[], search: Parsed, replace: Parsed): boolean {
    const edited = new Parsed(applied(this.context.text, changes, this.origin));
    const [before, after] = [this.context.census(), edited.census()];
    const [quoted, wanted] = [search.census(), replace.census()];
    const addsLines = changes.some(({ insert }) => insert.includes("\n"));
    return (
      after.strays - before.strays <= Math.max(0, wanted.strays - quoted.strays) &&
      after.coded - before.coded <= signsIn(replace.text) &&
      after.pairs - before.pairs <= wanted.pairs + wanted.strays &&
      (addsLines || after.blocks - before.blocks <= wanted.blocks)
    );
  }
}
