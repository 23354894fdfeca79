// Draws the undecided changes in the preview. New words get elements, since the browser would paint highlights
// again at every keystroke.
import { latestEdit, type Mark, marksChanged, reviewField } from "../../state/review";
import type { Span } from "../../text/literal";
import type { Drawing } from "../../view/review/drawing";
import { drawingsIn } from "../../view/review/drawings";
import { elementOf, styleForChange, type Trace } from "../../view/review/traces";
import type { App } from "../app";
import type { PreviewText } from "../preview/text";
import type { Reviewer } from "./reviewer";

type Part = ReturnType<PreviewText["parts"]>[number];

/** The preview draws an edit within this time, unless the edit changes nothing that shows. */
const AFTER_EDIT_MS = 150;
const AT_START_OF_WORD = /\s[*_~=`[]*$/;
const LINES = "li, tr, p, pre, h1, h2, h3, h4, h5, h6";

const isInside = ({ from, to }: Span, part: Span) => from < part.to && to > part.from;

/** The drawings that reach into the part, or start between it and the next. */
function drawingsOf(part: Part, next: Part | undefined, drawings: Drawing[]): Drawing[] {
  const end = next?.from ?? part.to + 1;
  return drawings.filter((each) => isInside(each, part) || (part.from <= each.from && each.from < end));
}

function keyOf(drawings: Drawing[], part: Part): string {
  const within = (position: number) => Math.min(Math.max(position, part.from), part.to) - part.from;
  return drawings
    .map(({ kind, change, ...each }) => [
      [kind, change.id, latestEdit(change).id, change.isSuggestion],
      [within(each.from), within(each.to), "text" in each && each.text],
    ])
    .join();
}

/** The traces to draw. New text that the preview does not show, such as an address, gets a label instead of the old. */
function withLabelsFor(unseen: Drawing[], drawings: Drawing[]): Trace[] {
  const lastOfEach = new Set(new Map(unseen.map((each) => [each.change.id, each])).values());
  return drawings.flatMap((each): Trace | [] => {
    if (lastOfEach.has(each)) return { ...each, kind: "label", text: "markup changed" };
    const isReplaced = each.kind === "old words" && unseen.some(({ from }) => from === each.from);
    return "text" in each && !isReplaced ? each : [];
  });
}

/** The pieces of text in a range, each as a range. A formula is one piece, and drawings have none. */
function piecesIn(range: Range): Range[] {
  const pieces = new Map<Node, Range>();
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  for (let node: Node | null = walker.root; node; node = walker.nextNode()) {
    const isText = node instanceof Text && !/^\n*$/.test(node.data) && range.intersectsNode(node);
    if (!isText || node.parentElement?.closest("svg, .review-trace")) continue;
    const [whole, piece] = [node.parentElement?.closest(".katex") ?? node, new Range()];
    piece.selectNode(whole);
    if (whole === range.startContainer) piece.setStart(whole, range.startOffset);
    if (whole === range.endContainer) piece.setEnd(whole, range.endOffset);
    if (String(piece)) pieces.set(whole, piece);
  }
  return [...pieces.values()];
}

function underline(range: Range, { change }: Drawing): void {
  for (const piece of piecesIn(range).reverse()) {
    const span = Object.assign(document.createElement("span"), { className: "review-inserted" });
    styleForChange(span, change);
    piece.surroundContents(span);
  }
}

class PreviewMarks {
  /** What each element of the preview has been given, so that a repaint disturbs no selection and costs little. */
  private readonly given = new WeakMap<Element, string>();
  private readonly paintedFor = new WeakMap<Element, readonly Mark[] | null>();

  constructor(
    private readonly app: App,
    private readonly reviewer: Reviewer,
    private readonly text: PreviewText,
  ) {}

  paint(): void {
    const session = this.app.project.shown.peek();
    // The parts' positions lack an agent's edit until the page has been shown it.
    session.show();
    const { state } = session;
    const parts = this.text.parts();
    const isShown = this.reviewer.version.peek() === "marked" && parts.length > 0;
    // Typing replaces the element that it is in, and leaves the marks of the others as they are.
    const marks = isShown ? state.field(reviewField).list : null;
    const stale = parts.filter(({ element }) => this.paintedFor.get(element) !== marks);
    const end = parts[parts.indexOf(stale.at(-1) as Part) + 1]?.from ?? parts.at(-1)?.to ?? 0;
    const drawings = marks && stale[0] ? drawingsIn(state, stale[0].from, end) : [];
    parts.forEach((part, index) => {
      if (this.paintedFor.get(part.element) === marks) return;
      this.paintedFor.set(part.element, marks);
      const own = drawingsOf(part, parts[index + 1], drawings);
      const key = keyOf(own, part);
      if (key !== (this.given.get(part.element) ?? "")) this.mark(part, own, parts);
      this.given.set(part.element, key);
    });
  }

  private mark(part: Part, drawings: Drawing[], parts: Part[]): void {
    this.clear(part.element);
    const words = drawings.filter(({ kind }) => kind === "words");
    const ranges = words.map((each) => this.text.rangesOf(each, [part])[0]);
    const unseen = words.filter((each, index) => !ranges[index] && !this.text.rangesOf(each, parts).length);
    const traces = withLabelsFor(unseen, drawings);
    const places = traces.map((trace) => this.placeOf(trace, part));
    for (const each of drawings)
      if (/^(paragraphs|moved)$/.test(each.kind) && isInside(each, part)) this.putBar(each, part);
    // From the end, so that of two at one place the earlier comes first.
    for (const [index, trace] of [...traces.entries()].reverse()) places[index]?.insertNode(elementOf(trace));
    for (const [index, range] of [...ranges.entries()].reverse())
      if (range) underline(range, words[index] as Drawing);
    this.text.forgetWords(part.element);
  }

  private clear(element: Element): void {
    for (const trace of element.querySelectorAll(".review-trace")) trace.remove();
    for (const span of element.querySelectorAll(".review-inserted")) span.replaceWith(...span.childNodes);
    for (const each of [element, ...element.querySelectorAll(".review-paragraphs, .review-moved")]) {
      each.classList.remove("review-paragraphs", "review-moved");
      each.removeAttribute("data-change");
    }
    element.normalize();
    this.text.forgetWords(element);
  }

  /** Before the next word of its line or, if there is none, after the last. Old paragraphs go outside the block. */
  private placeOf(trace: Trace, part: Part): Range {
    const { doc } = this.app.project.shown.peek().state;
    const { from } = trace;
    const [next] = this.text.rangesOf({ from, to: doc.lineAt(from).to }, [part]);
    const [previous] = this.text.rangesOf({ from: part.from, to: from }, [part]);
    const isAtStart =
      next && (!previous || AT_START_OF_WORD.test(doc.sliceString(Math.max(0, from - 5), from)));
    const range = (isAtStart ? next : previous) ?? new Range();
    if (!isAtStart && !previous) range.selectNodeContents(part.element);
    range.collapse(Boolean(isAtStart));
    if ("isAbove" in trace && (from === part.from || !doc.sliceString(from, part.to).trim())) {
      range.selectNodeContents(part.element);
      range.collapse(from === part.from);
    }
    return range;
  }

  private putBar(bar: Drawing, part: Part): void {
    const { doc } = this.app.project.shown.peek().state;
    const isWhole = bar.from <= part.from && !doc.sliceString(bar.to, part.to).trim();
    const [range] = isWhole ? [] : this.text.rangesOf(bar, [part]);
    const lines = [...part.element.querySelectorAll(LINES)].filter(
      (line) => range?.intersectsNode(line) && !line.querySelector(LINES),
    );
    for (const element of isWhole ? [part.element] : lines) {
      element.classList.add(`review-${bar.kind}`);
      styleForChange(element as HTMLElement, bar.change);
    }
  }
}

export function markChangesInPreview(app: App, reviewer: Reviewer, text: PreviewText): void {
  const { project, shell } = app;
  const marks = new PreviewMarks(app, reviewer, text);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const paint = () => {
    clearTimeout(timer);
    if (shell.previewShown.peek() && !document.hidden) marks.paint();
  };
  const paintSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(paint, AFTER_EDIT_MS);
  };
  shell.previewShown.subscribe(paintSoon);
  document.addEventListener("visibilitychange", paintSoon);
  text.preview.drawn.add(paint);
  project.changed.add((transaction) => marksChanged(transaction) && paintSoon());
  reviewer.version.subscribe(paint);
  // The browser copies how the words look, and the marks are no part of them.
  addEventListener("copy", () => {
    shell.previewPane.dataset.version = "after";
    setTimeout(() => delete shell.previewPane.dataset.version);
  });
  // After the preview's own handler, which moves the cursor and so chooses by that.
  shell.previewPane.addEventListener("click", ({ target }) => {
    const id = (target as Element).closest("[data-change]")?.getAttribute("data-change");
    if (id) reviewer.choose(id);
  });
}
