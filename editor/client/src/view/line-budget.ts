import type { EditorState, Range } from "@codemirror/state";
import type { Decoration } from "@codemirror/view";

/** On each key, Chromium spends time and memory on a line by the square of the number of elements in it. */
const MOST_MARKS_IN_LINE = 400;

/** Of a line with too many marks, only those nearest to `position`. */
export function withinLineBudget(
  { doc }: EditorState,
  marks: Range<Decoration>[],
  position: number,
): Range<Decoration>[] {
  if (marks.length <= MOST_MARKS_IN_LINE) return marks;
  const distance = ({ from }: Range<Decoration>) => Math.abs(from - position);
  return [...Map.groupBy(marks, ({ from }) => doc.lineAt(from).number).values()].flatMap((inLine) =>
    inLine.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_MARKS_IN_LINE),
  );
}
