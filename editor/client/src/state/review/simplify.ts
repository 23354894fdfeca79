// After changes have merged, drops the marks that cancel out, such as words that were deleted and put back.
import type { Text } from "@codemirror/state";
import { placedEndings } from "../line-endings";
import { BLANK_LINES, type Mark, type Marks } from "./marks";
import { laidOut, movedBack, type Run, RunReader } from "./runs";

const isOf = (move: string) => (mark: Mark | null) => mark !== null && "move" in mark && mark.move === move;

/** Ends a move of text that is all deleted, all new, or back where it was. */
function withoutIdleMove(runs: Run[], move: string, doc: Text): Run[] {
  const isOwn = isOf(move);
  const [opens, closes, departed] = ["opens", "closes", "departed"].map((kind) =>
    runs.findIndex(({ mark }) => mark?.kind === kind && isOwn(mark)),
  ) as [number, number, number];
  const inside = runs.slice(opens + 1, closes);
  const { change, suggested } = (runs[opens] as Run).mark as Mark;
  // Files still have what an undecided edit did before a suggestion undid it.
  const isOfFiles = (mark: Mark | null) => mark?.suggested === suggested;
  const isOwnGap = ({ mark, from, length }: Run) =>
    mark?.change.id === change.id &&
    mark.kind === "inserted" &&
    !doc.sliceString(from as number, (from as number) + length).trim();
  const isBack = departed < opens && runs.slice(departed + 1, opens).every(isOwnGap);
  const isNew = inside.every(({ mark }) => mark?.kind === "inserted" && isOfFiles(mark));
  const isGone = inside.every(({ mark }) => mark?.kind === "deleted" && isOfFiles(mark));
  if (!isBack && !isNew && !isGone) return runs;
  return ((isGone && movedBack(runs, isOwn)) || runs).filter(({ mark }) => !isOwn(mark));
}

/** Two neighbouring marks of one change as a single run, or null if they must stay separate. */
function merged(left: Run, right: Run, doc: Text): Run | null {
  const [a, b] = [left.mark, right.mark];
  if (!a || !b || a.change.id !== b.change.id || a.suggested !== b.suggested) return null;
  if (a.kind === "deleted" && b.kind === "inserted") {
    const from = right.from as number;
    const isSame = a.text.length === right.length && a.text === doc.sliceString(from, from + right.length);
    return isSame && !a.wasAdded && !a.endings ? { ...right, mark: null } : null;
  }
  if (a.kind === "deleted" && b.kind === "deleted" && !a.wasAdded && !b.wasAdded) {
    const endings = [...(a.endings ?? []), ...placedEndings(b.endings ?? [], (at) => at + a.text.length)];
    const whole = a.whole ?? b.whole;
    return { ...left, mark: { ...a, whole, text: a.text + b.text, ...(endings.length && { endings }) } };
  }
  // Words that were put into added paragraphs keep their own mark, to be seen. So does the line break at the end.
  const isAlike = !a.whole === !b.whole && b.whole?.level !== BLANK_LINES;
  return a.kind === "inserted" && b.kind === "inserted" && isAlike
    ? { ...left, length: left.length + right.length }
    : null;
}

/** Simplifies the changes with these IDs. */
export function simplified(marks: Marks, ids: Set<string>, doc: Text): Marks {
  if (!ids.size) return marks;
  let runs = new RunReader(marks).rest();
  for (const mark of marks.list)
    if (mark.kind === "opens" && ids.has(mark.change.id)) runs = withoutIdleMove(runs, mark.move, doc);
  const result: Run[] = [];
  for (let run of runs) {
    while (run.mark && ids.has(run.mark.change.id) && result.length) {
      const both = merged(result.at(-1) as Run, run, doc);
      if (!both) break;
      result.pop();
      run = both;
    }
    result.push(run);
  }
  const { list, at } = laidOut(result);
  return { list, at };
}
