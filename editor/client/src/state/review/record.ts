// Adds an agent's edit to the marks. The text last kept stays what it was.

import type { EditorState, Text, Transaction } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import { type ChangedRange, changedRanges } from "../../text/position-map";
import type { AgentEdit } from "../authorship";
import { endingsIn, endingsWithin, restoredBy } from "../line-endings";
import { belongTogether, tiedPlaces } from "./dependence";
import { type Difference, differencesOf } from "./differences";
import { Folding } from "./folding";
import { type Change, type Mark, type Marks, placedMark, type Whole, withChanges } from "./marks";
import { withMoves } from "./moves";
import { laidOut, movedBack, newRun, type Run, RunReader } from "./runs";
import { simplified } from "./simplify";

type Move = NonNullable<Difference["move"]>;

/** Whether new text goes after a mark at the same position. For example, a paragraph goes before a deleted heading. */
export function goesAfter(mark: Mark, whole: Whole | undefined): boolean {
  if (whole?.gap === "before") return !mark.whole || mark.whole.level >= whole.level;
  if (mark.kind === "opens") return !whole;
  return mark.kind !== "closes" && (mark.whole ? mark.whole.gap !== "before" : !whole);
}

class Recorder {
  readonly folding = new Folding();
  readonly reader: RunReader;
  /** The marks that this edit makes. */
  readonly made = new Set<Mark>();
  private readonly moving = new Map<Move, Run[]>();

  constructor(
    private readonly marks: Marks,
    private readonly state: EditorState,
    private readonly edit: AgentEdit,
    private readonly differences: Difference[],
  ) {
    const hasMoves = differences.some(({ move }) => move);
    this.reader = hasMoves
      ? new RunReader(marks)
      : new RunReader(marks, differences[0]?.from, differences.at(-1)?.to);
  }

  runs(): Run[] {
    const runs = [...this.apply(this.differences), this.reader.rest()];
    return runs.flatMap((each) => (Array.isArray(each) ? each : (this.moving.get(each) ?? [])));
  }

  private apply(differences: Difference[]): Array<Run[] | Move> {
    const { reader, folding, edit } = this;
    for (const [one, other] of tiedPlaces(differences, this.state.doc))
      folding.join(folding.changeAt(one, edit), folding.changeAt(other, edit));
    return differences.flatMap((each) => {
      const { from, to, insert, whole, move } = each;
      const change = folding.changeAt(each.place, edit);
      const parts: Array<Run[] | Move> = [reader.upTo(from)];
      if (to > from) parts.push(move ? this.depart(each, move, change) : this.remove(each, change));
      if (!insert) return parts;
      if (reader.inside) folding.join(reader.inside.change, change);
      parts.push(reader.pointsWhile((mark) => goesAfter(mark, whole)));
      return [...parts, move ?? [this.make({ kind: "inserted", change, length: insert.length, whole })]];
    });
  }

  private make(mark: Mark): Run {
    this.made.add(mark);
    return newRun(mark);
  }

  private remove({ to, whole }: Difference, change: Change): Run[] {
    const { reader } = this;
    const isWords = (mark: Mark) => !mark.whole;
    const above = whole?.gap === "before" ? reader.pointsWhile() : [];
    const runs = [
      ...reader.upTo(to),
      ...(whole && this.state.sliceDoc(to - 1, to) !== "\n" ? reader.pointsWhile(isWords) : []),
    ];
    const removed = runs.flatMap((run) => {
      const { mark, length } = run;
      if (!length) {
        if (!whole?.level || mark?.kind !== "deleted" || mark.whole) return run;
        // Words deleted earlier become part of their deleted paragraph, so that nothing is ever put between them.
        this.folding.join(mark.change, change);
        return { ...run, mark: { ...mark, whole } };
      }
      if (mark) this.folding.join(mark.change, change);
      if (mark?.suggested) return [];
      const from = run.from as number;
      const endings = endingsWithin(this.state, from, from + length);
      return this.make({
        kind: "deleted",
        change,
        length: 0,
        whole,
        text: this.state.sliceDoc(from, from + length),
        ...(endings.length && { endings }),
        ...(mark && { wasAdded: { whole: mark.whole } }),
      });
    });
    return [...above, ...removed];
  }

  /** Takes the text away with the marks that belong to it, and gives what stays behind. */
  private depart({ to, whole }: Difference, move: Move, change: Change): Run[] {
    const { reader, marks } = this;
    const closesInside = (mark: Mark | null) =>
      mark?.kind === "opens" &&
      (marks.at[marks.list.findIndex((each) => each.kind === "closes" && each.move === mark.move)] ?? 0) <=
        to;
    const edge = reader.pointsWhile();
    const opening = edge.findIndex(({ mark }) => closesInside(mark));
    const taken = edge
      .splice(opening < 0 ? edge.findLastIndex(({ mark }) => mark?.whole) + 1 : opening)
      .concat((this.apply(move.inner) as Run[][]).flat(), reader.upTo(to));
    const isOwn = (mark: Mark) =>
      mark.kind === "closes"
        ? taken.some((run) => run.mark?.kind === "opens" && run.mark.move === mark.move)
        : !mark.whole || mark.whole.level > (whole as Whole).level;
    taken.push(...reader.pointsWhile(isOwn));
    this.moving.set(move, taken);

    const [first, last] = [taken[0]?.mark, taken.at(-1)?.mark];
    if (first?.kind === "opens" && last?.kind === "closes" && first.move === last.move) {
      // Moved once more, it still goes back to where it was first. Only files need to know of the place between.
      this.folding.join(first.change, change);
      if (first.suggested || !this.edit.suggests) return edge;
    }
    const common = { change, length: 0, whole, move: randomId("move") };
    taken.unshift(this.make({ kind: "opens", ...common }));
    taken.push(this.make({ kind: "closes", ...common }));
    return [...edge, this.make({ kind: "departed", ...common })];
  }
}

/** Joins the neighbours among `marks` that can't be decided apart. */
function foldNeighbours(marks: Marks, doc: Text, folding: Folding): void {
  for (let index = 1; index < marks.list.length; index++) {
    const [left, right] = [placedMark(marks, index - 1), placedMark(marks, index)];
    if (left.change.id !== right.change.id && belongTogether(left, right, doc))
      folding.join(left.change, right.change);
  }
}

export function record(marks: Marks, transaction: Transaction, edit: AgentEdit): Marks {
  const { changes, startState, newDoc } = transaction;
  const { doc } = startState;
  const hasUnusualEndings = ({ fromA, toA, fromB, toB }: ChangedRange) =>
    endingsIn(startState, fromA, toA).length > 0 ||
    restoredBy(transaction).some(([at]) => fromB <= at && at < toB);
  const differences = withMoves(differencesOf(changedRanges(changes), doc, newDoc, hasUnusualEndings), doc);
  let recorder = new Recorder(marks, startState, edit, differences);
  let runs = recorder.runs();
  if (differences.some(({ move }) => move) && !movedBack(runs, () => true)) {
    // A move that cuts across an earlier one could not be taken back by itself, so it counts as new text.
    const plain = differences.map((each) => ({ ...each, move: undefined }));
    recorder = new Recorder(marks, startState, edit, plain);
    runs = recorder.runs();
  }

  const { reader, folding, made } = recorder;
  foldNeighbours(laidOut(runs, reader.start), newDoc, folding);
  const renewed = folding.result();
  // What builds on a suggestion is one too: it makes no sense in a file that lacks the suggestion.
  const settled = runs.flatMap((run): Run | [] => {
    const { mark } = run;
    if (!mark || !made.has(mark)) return run;
    if ((renewed.get(mark.change.id) ?? mark.change).isSuggestion)
      return { ...run, mark: { ...mark, suggested: true } };
    return mark.kind === "deleted" && mark.wasAdded ? [] : run;
  });
  const recorded = withChanges(reader.replacedBy(settled), renewed);
  return simplified(recorded, new Set([...renewed.values()].map(({ id }) => id)), newDoc);
}
