// Draws how each line starts: its indent, bars and markers, or the space that joins it to the line above.
import { Decoration } from "@codemirror/view";
import { OWN_DIRECTION, RIGHT_TO_LEFT } from "../markdown/highlight";
import type { Page, PageLine } from "./drawer";
import { footnote } from "./facts";
import { MARK } from "./marks";
import { MarginWidget, TextWidget } from "./widgets";

/** `isJoin` and `isPrefix` tell these apart from whatever else is replaced. */
const JOIN = Decoration.replace({ widget: new TextWidget(" ", "page-space"), isJoin: true });
const OPEN_JOIN = Decoration.replace({ widget: new TextWidget("↵", "page-mark"), isJoin: true });
const OPEN_PREFIX = Decoration.mark({ class: "page-prefix" });

const ems = (count: number) => `${+count.toFixed(2)} * var(--em)`;

function barOf({ indent, isCallout }: PageLine["bars"][number]): string {
  const colour = `linear-gradient(var(${isCallout ? "--alert" : "--line"}, var(--line)) 0 0)`;
  return `${colour} var(--side) calc(var(--gutter) + ${ems(indent)}) top / 3px 100% no-repeat border-box`;
}

/** The cursor just after a prefix is in the text, where the writer wants to see a bullet. */
function isInPrefix({ from, start }: PageLine, page: Page): boolean {
  return start > from && page.isOpen(from, start - 1);
}

/** The blank line between two blocks is as high as the preview's gap. */
function isGap(line: PageLine, above: PageLine | undefined, page: Page): boolean {
  const isBlank = ({ start, to, markers, level }: PageLine) =>
    !markers.length && !level && !page.text(start, to).trim();
  return !!above && line.to < page.state.doc.length && isBlank(line) && !isBlank(above);
}

function drawStart(line: PageLine, above: PageLine | undefined, page: Page): void {
  const { from, start, indent, bars, level } = line;
  const isOpen = isInPrefix(line, page) || page.isMarked({ from, to: start });
  const classes = [...line.classes, level && `h${level}`, isGap(line, above, page) && "page-gap"];
  const style = [
    indent && `--indent:calc(${ems(indent)})`,
    bars.length && `--bars:${bars.map(barOf)}`,
    isOpen && `--hang:${start - from}`,
  ];
  const [name, rules] = [classes.filter(Boolean).join(" "), style.filter(Boolean).join(";")];
  if (name || rules)
    page.add(Decoration.line({ class: name, attributes: { style: rules && `${rules};` } }), from);
  if (isOpen) page.add(OPEN_PREFIX, from, start);
  else if (start > from) drawMargin(line, page);
}

function drawMargin(line: PageLine, page: Page): void {
  const { from, start, to, indent, bars, level } = line;
  const markers = line.markers.map((marker) => ({
    ...marker,
    indent: indent - marker.indent,
    number: marker.kind === "note" ? footnote(page.state.doc, marker.text)?.number : undefined,
  }));
  const hashes = !markers.length && !bars.length && page.isOpen(from, to) ? "#".repeat(level) : "";
  // Even with nothing to show, since the cursor needs a widget to stand beside in a line without text.
  page.add(Decoration.replace({ widget: new MarginWidget(markers, hashes), isPrefix: true }), from, start);
}

function drawJoin(line: PageLine, page: Page): void {
  const { from, start } = line;
  const isOpen = isInPrefix(line, page);
  page.add(isOpen ? OPEN_JOIN : JOIN, from - 1, isOpen ? from : start);
  if (isOpen) page.add(MARK, from, start);
}

/** `apart` has the positions of the line breaks that are to stay breaks. */
export function drawPrefixes(lines: PageLine[], page: Page, apart: readonly number[]): void {
  let first = 0;
  lines.forEach((line, index) => {
    const { from, start, to, continues } = line;
    if (continues && !apart.includes(from - 1) && !page.isMarked({ from: from - 1, to: start }))
      drawJoin(line, page);
    else {
      first = from;
      drawStart(line, lines[index - 1], page);
    }
    if (RIGHT_TO_LEFT.test(page.text(start, Math.min(to, start + 500)))) page.add(OWN_DIRECTION, first);
  });
}
