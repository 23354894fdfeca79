import { type EditorState, Facet, type Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { frontMatterEnd } from "../../text/front-matter";
import { linesBetween } from "../../text/lines";
import { withinLineBudget } from "../line-budget";
import { excerpt } from "./excerpt";

/** Set by the Page view, which draws the Markdown in its own way. */
export const isFormatted = Facet.define<true, boolean>({ combine: (values) => values.length > 0 });

type Styles = Record<string, Decoration>;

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

function* lineStyles(state: EditorState, from: number, to: number): Generator<Range<Decoration>> {
  const bodyFrom = frontMatterEnd(state.doc);
  for (const { from: start, text } of linesBetween(state.doc, from, to)) {
    if (start < bodyFrom) yield FRONT_MATTER.range(start);
    if (RIGHT_TO_LEFT.test(text.slice(0, LOOK_AHEAD))) yield OWN_DIRECTION.range(start);
    const hang = BLOCK_PREFIX.exec(text)?.[0].length;
    if (hang) yield line("hanging", { style: `--hang:${hang}ch` }).range(start);
  }
}

function syntaxStyles(state: EditorState, from: number, to: number): Range<Decoration>[] {
  const { tree, offset } = excerpt(state, from, to + LOOK_AHEAD);
  const styles: Range<Decoration>[] = [];
  tree.iterate({
    from: from - offset,
    to: to - offset,
    enter(node) {
      const [start, end] = [Math.max(from, node.from + offset), Math.min(to, node.to + offset)];
      // Any text in brackets parses as a link, in case a definition exists.
      if (node.name === "Link" && !node.node.getChild("URL") && !node.node.getChild("LinkLabel")) return;
      const [markStyle, lineStyle] = [MARKS[node.name], LINES[node.name]];
      if (markStyle && start < end) styles.push(markStyle.range(start, end));
      if (lineStyle)
        for (const line of linesBetween(state.doc, start, end)) styles.push(lineStyle.range(line.from));
    },
  });
  return styles;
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

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: highlight(view),
    update(update: ViewUpdate) {
      const isSwitched = update.state.facet(isFormatted) !== update.startState.facet(isFormatted);
      if (isSwitched || update.viewportChanged || changesWhatIsDrawn(update))
        this.decorations = highlight(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
