// Works out each line's place among the lists, quotes, callouts and notes that hold it.
import type { SyntaxNode } from "@lezer/common";
import { CALLOUT_LABEL, calloutClass } from "../../text/dialect/callouts";
import { meaningOf } from "../../text/dialect/colon-fences";
import { admonitionOf } from "../../text/dialect/indented-blocks";
import { INDENT } from "../../text/dialect/rules";
import type { Marker, Page, PageLine } from "./drawer";

/** In ems, as in the preview. */
const ITEM_INDENT = 1.7;
const QUOTE_INDENT = 1.28;
/** Deeper blocks are indented no further, which would leave them no room. */
const DEEPEST = 12;
const BULLETS = ["•", "◦", "▪"];

type Shaper = (node: SyntaxNode, page: Page, lines: PageLine[]) => void;

export function newLine(from: number, to: number): PageLine {
  return { from, to, start: from, indent: 0, markers: [], bars: [], classes: [], continues: false, level: 0 };
}

/** Moves the line's `start` past what `pattern` matches there. */
function skipMarks(line: PageLine, pattern: RegExp, page: Page): void {
  line.start += pattern.exec(page.text(line.start, line.to))?.[0].length ?? 0;
}

const spaces = (most: number) => new RegExp(`^(?: {0,${Math.min(most - 1, 3)}}\\t| {0,${most}})`);

function indent(line: PageLine, ems: number): void {
  if (line.indent < DEEPEST) line.indent += ems;
}

function addBar(line: PageLine, style: string): void {
  line.bars.push({ indent: line.indent, isCallout: style.startsWith("alert") });
  // A quote inside a callout leaves the callout's bar its colour.
  const replaced = style === "page-quote" ? /^page-quote/ : /^(?:alert|page-quote)/;
  line.classes = [...line.classes.filter((name) => !replaced.test(name)), style];
  indent(line, QUOTE_INDENT);
}

function addMarker(line: PageLine, kind: Marker["kind"], text: string): void {
  line.markers.push({ kind, text, indent: line.indent });
}

/** A lone "#" or "*" that has just been typed may be the start of a word. */
function isUnfinished(mark: SyntaxNode | null, page: Page, [first]: PageLine[]): boolean {
  return !!mark && mark.to === first?.to && page.isOpen(mark.to, mark.to);
}

function numberOf(item: SyntaxNode, page: Page): string {
  let [first, count] = [item, 0];
  for (let before = item.prevSibling; before; before = before.prevSibling)
    if (before.name === "ListItem") [first, count] = [before, count + 1];
  // The first item of a later piece of a long list is the parser's lead, and not the list's own.
  const [source, steps] = first.from < page.piece.from ? [item, 0] : [first, count];
  return `${Number.parseInt(page.text(source.from, source.to), 10) + steps}.`;
}

function bulletOf(item: SyntaxNode): string {
  let depth = 0;
  for (let outer = item.parent; outer; outer = outer.parent) if (outer.name === "ListItem") depth++;
  return BULLETS[Math.min(depth, BULLETS.length - 1)] as string;
}

const item: Shaper = (node, page, lines) => {
  const mark = node.getChild("ListMark");
  if (!mark || isUnfinished(mark, page, lines)) return;
  const gap = /^(?: {1,4}(?! )|[ \t])?/.exec(page.text(mark.to, mark.to + 5))?.[0] ?? "";
  const [first] = lines;
  const opens = first && first.from <= mark.from;
  const width = mark.to + (gap.length || 1) - (opens ? first.start : node.from);
  for (const line of lines) {
    indent(line, ITEM_INDENT);
    if (line !== first || !opens) skipMarks(line, spaces(width), page);
  }
  if (!opens) return;
  const box = node.getChild("Task")?.getChild("TaskMarker");
  const isTask = box && box.from === mark.to + gap.length;
  first.start = Math.min(isTask ? box.to + 1 : mark.to + gap.length, first.to);
  first.classes.push("page-item");
  if (isTask) addMarker(first, "task", page.text(box.from + 1, box.to - 1));
  else if (node.parent?.name === "OrderedList") addMarker(first, "number", numberOf(node, page));
  else addMarker(first, "bullet", bulletOf(node));
};

const quote: Shaper = (node, page, lines) => {
  if (lines.length === 1 && isUnfinished(node.firstChild, page, lines)) return;
  const label = node.getChild("Paragraph")?.getChild("BlockLabel");
  const name = label && CALLOUT_LABEL.exec(page.text(label.from, label.to))?.[1];
  for (const line of lines) {
    skipMarks(line, /^[ \t]*> ?/, page);
    addBar(line, name ? calloutClass(name) : "page-quote");
  }
};

const indented: Shaper = (node, page, lines) => {
  const label = node.firstChild as SyntaxNode;
  const written = page.text(label.from, label.to);
  const name = admonitionOf(written)?.name;
  for (const line of lines) {
    if (line.from > label.from) skipMarks(line, spaces(INDENT), page);
    if (node.name === "Admonition") {
      addBar(line, name ? calloutClass(name) : "alert-tab");
      continue;
    }
    indent(line, ITEM_INDENT);
    line.classes.push("page-note");
    if (line.from > label.from) continue;
    line.start = label.to;
    skipMarks(line, /^[ \t]*/, page);
    addMarker(line, "note", written.slice(2, -2));
  }
};

const paragraph: Shaper = (node, page, lines) => {
  const breaks = node.getChildren("HardBreak").map(({ to }) => to);
  const titleEnd = node.getChild("BlockLabel") && lines[1]?.from;
  const underline = node.getChild("HeaderMark");
  for (const line of lines.slice(1)) {
    skipMarks(line, /^[ \t]*/, page);
    const isApart = breaks.includes(line.from) || line.from === titleEnd || line.start === underline?.from;
    // Rows without a header, or with one that is still being typed, stay rows.
    line.continues = !isApart && page.text(line.start, line.start + 1) !== "|";
  }
};

const heading: Shaper = (node, page, lines) => {
  const [line] = lines;
  if (!line || isUnfinished(node.firstChild, page, lines)) return;
  skipMarks(line, /^[ \t]*#+[ \t]?/, page);
  line.level = Number(node.name.at(-1));
};

const code: Shaper = (node, page, lines) => {
  const [first] = lines;
  const width = node.name === "CodeBlock" ? INDENT : node.from - (first?.start ?? 0);
  if (width > 0) for (const line of lines) skipMarks(line, spaces(width), page);
};

const SHAPERS: Record<string, Shaper> = {
  ListItem: item,
  Blockquote: quote,
  Footnote: indented,
  Admonition: indented,
  Paragraph: paragraph,
  Task: paragraph,
  SetextHeading: paragraph,
  ATXHeading: heading,
  FencedCode: code,
  CodeBlock: code,
};
const CONTAINERS = /^(?:Document|(?:Bullet|Ordered)List|ListItem|Blockquote|Footnote|Admonition)$/;

/** `:::` fences are blocks of their own, so what lies between two is found by counting. */
function colonCallouts(parent: SyntaxNode, page: Page): Array<{ from: number; to: number; style: string }> {
  const boxes = [];
  const open = [];
  for (const { from, to } of parent.getChildren("ColonFence")) {
    const text = page.text(from, to).trim();
    if (/^:+$/.test(text)) {
      Object.assign(open.pop() ?? {}, { to: from - 1 });
      continue;
    }
    const { callout } = meaningOf(text);
    const box = { from, to: parent.to, style: callout ? calloutClass(callout) : "" };
    open.push(box);
    if (callout) boxes.push(box);
  }
  return boxes;
}

/** Outer blocks come first, so each finds its marks at the `start` that they have left. */
export function shapeLines(node: SyntaxNode, page: Page): void {
  SHAPERS[node.name.replace(/\d$/, "")]?.(node, page, page.lines(node));
  if (!CONTAINERS.test(node.name)) return;
  for (const box of colonCallouts(node, page)) for (const line of page.lines(box)) addBar(line, box.style);
  for (let child = node.firstChild; child; child = child.nextSibling) shapeLines(child, page);
}
