import type { EditorState } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** In lines, each way. More than a screen holds. */
const FURTHEST = 150;
const present = Decoration.line({ class: "cm-present" });

/** The lines of the selection, and those up to the nearest blank line on either side. */
function linesAround({ doc, selection }: EditorState): DecorationSet {
  const [from, to, head] = [selection.main.from, selection.main.to, selection.main.head].map(
    (position) => doc.lineAt(position).number,
  ) as [number, number, number];
  const [top, bottom] = [Math.max(1, head - FURTHEST), Math.min(doc.lines, head + FURTHEST)];
  const hasText = (number: number) => /\S/.test(doc.line(number).text);
  let [first, last] = [Math.max(from, top), Math.min(to, bottom)];
  while (first > top && hasText(first) && hasText(first - 1)) first--;
  while (last < bottom && hasText(last) && hasText(last + 1)) last++;
  return Decoration.set(
    Array.from({ length: last - first + 1 }, (_, index) => present.range(doc.line(first + index).from)),
  );
}

/** Gives the class `cm-present` to the paragraph that the writer is in. */
export const presentParagraph = EditorView.decorations.compute(["doc", "selection"], linesAround);
