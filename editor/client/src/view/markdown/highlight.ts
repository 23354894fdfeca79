import { type EditorState, Facet, type Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { Recent } from "../../base/recent";
import { blockStartBefore } from "../../state/sections";
import { frontMatterEnd } from "../../text/front-matter";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { withinLineBudget } from "../line-budget";
import { excerptText, language } from "./excerpt";
import { lengthensWord } from "./lengthened-word";

/** Set by the Page view, which draws the Markdown in its own way. */
export const isFormatted = Facet.define<true, boolean>({ combine: (values) => values.length > 0 });

type Styles = Record<string, Decoration>;
type Styled = Span & { style: Decoration };

const NOT_PROSE = { spellcheck: "false" };
const mark = (name: string, attributes?: Record<string, string>) =>
  Decoration.mark({ class: `md-${name}`, attributes });
const line = (name: string, attributes?: Record<string, string>) =>
  Decoration.line({ class: `md-${name}`, attributes });
const each = (nodes: string, style: Decoration): Styles =>
  Object.fromEntries(nodes.split(" ").map((node) => [node, style]));

const MARKS: Styles = {
  ...each("HeaderMark QuoteMark LinkMark EmphasisMark CodeMark StrikethroughMark", mark("mark")),
  ...each("TableDelimiter HorizontalRule HardBreak HighlightMark", mark("mark")),
  ...each("ListMark TaskMarker BlockLabel ColonFence", mark("bullet")),
  ...each("StrongEmphasis TableHeader", mark("strong")),
  ...each("Link Image WikiLink FootnoteReference", mark("link")),
  ...each("URL LinkTitle LinkLabel CodeInfo", mark("address", NOT_PROSE)),
  ...each("HTMLTag Comment CommentBlock Entity Maths MathsBlock EmojiCode", mark("html", NOT_PROSE)),
  Emphasis: mark("emphasis"),
  Strikethrough: mark("struck"),
  Highlight: mark("highlight"),
  InlineCode: mark("code", NOT_PROSE),
};
const LINES: Styles = {
  ...each("ATXHeading1 SetextHeading1", line("heading md-title")),
  ...each("ATXHeading2 SetextHeading2 ATXHeading3 ATXHeading4 ATXHeading5 ATXHeading6", line("heading")),
  ...each("FencedCode CodeBlock", line("code-block", NOT_PROSE)),
  HTMLBlock: line("html", NOT_PROSE),
  Blockquote: line("quote"),
};
const FRONT_MATTER = line("front-matter", NOT_PROSE);
export const OWN_DIRECTION = Decoration.line({ attributes: { dir: "auto" } });
export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** What a wrapped line hangs from. */
const BLOCK_PREFIX = /^[ >]{0,24}(?:(?:[-+*]|\d{1,9}[.)]) (?:\[[ xX]\] )?)?/;
/** Enough to see the end of a span, or the underline of a heading, that starts in sight. */
const LOOK_AHEAD = 500;

const isRightToLeft = (line: string) => RIGHT_TO_LEFT.test(line.slice(0, LOOK_AHEAD));

function* lineStyles(state: EditorState, from: number, to: number): Generator<Range<Decoration>> {
  const bodyFrom = frontMatterEnd(state.doc);
  for (const { from: start, text } of linesBetween(state.doc, from, to)) {
    if (start < bodyFrom) yield FRONT_MATTER.range(start);
    if (isRightToLeft(text)) yield OWN_DIRECTION.range(start);
    const hang = BLOCK_PREFIX.exec(text)?.[0].length;
    if (hang) yield line("hanging", { style: `--hang:${hang}ch` }).range(start);
  }
}

export function styledIn(text: string, from: number, to: number): Styled[] {
  const found: Styled[] = [];
  language.parser.parse(text).iterate({
    from,
    to,
    enter(node) {
      // Any text in brackets parses as a link, in case a definition exists.
      if (node.name === "Link" && !node.node.getChild("URL") && !node.node.getChild("LinkLabel")) return;
      const style = MARKS[node.name] ?? LINES[node.name];
      if (style) found.push({ style, from: Math.max(from, node.from), to: Math.min(to, node.to) });
    },
  });
  return found;
}

/** By the text and the range that `styledIn` was given. It holds a few screenfuls. */
const known = new Recent<string, Styled[]>(100);

function blockStyles(state: EditorState, from: number, to: number, lookAhead: number): Range<Decoration>[] {
  const { text, offset } = excerptText(state, from, to + lookAhead);
  const key = `${from - offset} ${to - offset} ${text}`;
  const found = known.get(key) ?? styledIn(text, from - offset, to - offset);
  known.set(key, found);
  return found.flatMap(({ style, ...span }) => {
    const [start, end] = [span.from + offset, span.to + offset];
    if (style.point) return Array.from(linesBetween(state.doc, start, end), (line) => style.range(line.from));
    return start < end ? style.range(start, end) : [];
  });
}

/** A few blocks at a time, so that a keystroke has only its own parsed again. */
export function syntaxStyles(state: EditorState, from: number, to: number): Range<Decoration>[] {
  const bodyFrom = Math.max(from, frontMatterEnd(state.doc));
  const runs: Range<Decoration>[][] = [];
  for (let end = to; end >= bodyFrom; ) {
    const start = Math.max(bodyFrom, blockStartBefore(state, end));
    runs.unshift(blockStyles(state, start, end, end === to ? LOOK_AHEAD : 0));
    end = start - 1;
  }
  return runs.flat();
}

function highlight({ state, viewport, visibleRanges }: EditorView): DecorationSet {
  if (state.facet(isFormatted)) return Decoration.none;
  const styles = visibleRanges.flatMap(({ from, to }) => syntaxStyles(state, from, to));
  const lines = lineStyles(state, viewport.from, viewport.to);
  return Decoration.set([...lines, ...withinLineBudget(state, styles, 0)], true);
}

/** An edit further down can restyle the lines in sight only by ending or opening up the front matter. */
function changesWhatIsDrawn({ changes, state, startState, view }: ViewUpdate): boolean {
  if (changes.empty) return false;
  const isNear = changes.touchesRange(0, view.viewport.to + LOOK_AHEAD);
  return Boolean(isNear) || frontMatterEnd(state.doc) !== frontMatterEnd(startState.doc);
}

/** The first letter of a right-to-left script turns its line. */
function onlyMoves({ transactions, viewportMoved, state }: ViewUpdate, drawn: DecorationSet): boolean {
  const [transaction, another] = transactions;
  if (!transaction || another || viewportMoved || !lengthensWord(transaction, drawn)) return false;
  const [before, after] = [transaction.startState, state].map(({ doc, selection }) =>
    isRightToLeft(doc.lineAt(selection.main.head).text),
  );
  return before === after;
}

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: highlight(view),
    update(update: ViewUpdate) {
      const isSwitched = update.state.facet(isFormatted) !== update.startState.facet(isFormatted);
      if (onlyMoves(update, this.decorations)) this.decorations = this.decorations.map(update.changes);
      else if (isSwitched || update.viewportChanged || changesWhatIsDrawn(update))
        this.decorations = highlight(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
