// Marks are rewritten as a list of runs, which have lengths and no positions, so that any part can be cut or moved.
import { indexesAround, type Mark, type Marks } from "./marks";

export interface Run {
  /** Null for text that is not under review. */
  mark: Mark | null;
  /** Where it was in the text that was read. Null for a new one. */
  from: number | null;
  length: number;
}

export const newRun = (mark: Mark): Run => ({ mark, from: null, length: mark.length });

/** Reads the marks around a range, and the text between them, from left to right. */
export class RunReader {
  /** The index of the first mark that it reads, and the position that it starts at. */
  readonly first: number;
  readonly start: number;
  private readonly last: number;
  private index: number;
  private position: number;

  /** It takes in one more mark on each side, since a change may fold with its neighbour. */
  constructor(
    private readonly marks: Marks,
    from = 0,
    to = Number.POSITIVE_INFINITY,
  ) {
    const [first, last] = indexesAround(marks, from, to);
    this.index = this.first = Math.max(first - 1, 0);
    this.last = Math.min(last + 1, marks.list.length);
    this.position = this.start = Math.min(from, marks.at[this.first] ?? from);
  }

  /** The inserted text that has been read only in part. */
  get inside(): Mark | undefined {
    return (this.marks.at[this.index] ?? this.position) < this.position
      ? this.marks.list[this.index]
      : undefined;
  }

  /** Reads up to `to`, but not the marks without length that are there. */
  upTo(to: number): Run[] {
    const runs: Run[] = [];
    while (this.position < to) {
      const [from, at] = [this.position, this.marks.at[this.index] ?? to];
      const mark = at <= from ? (this.marks.list[this.index] as Mark) : null;
      this.position = Math.min(at + (mark?.length ?? 0), to);
      if (mark && this.position === at + mark.length) this.index++;
      runs.push({ mark, from, length: this.position - from });
    }
    return runs;
  }

  /** Reads the marks without length that are here, up to the first that fails the test. */
  pointsWhile(test: (mark: Mark) => boolean = () => true): Run[] {
    const runs: Run[] = [];
    for (let mark = this.marks.list[this.index]; mark; mark = this.marks.list[++this.index]) {
      if (mark.length || this.marks.at[this.index] !== this.position || !test(mark)) break;
      runs.push({ mark, from: this.position, length: 0 });
    }
    return runs;
  }

  rest(): Run[] {
    const end = (this.marks.at[this.last - 1] ?? 0) + (this.marks.list[this.last - 1]?.length ?? 0);
    return [...this.upTo(end), ...this.pointsWhile()];
  }

  /** All the marks, with `runs` in the place of those that were read. */
  replacedBy(runs: Run[]): Marks {
    const { marks, first, index } = this;
    const { list, at, end } = laidOut(runs, this.start);
    const isSame = list.length === index - first && list.every((mark, n) => mark === marks.list[first + n]);
    const shift = end - this.position;
    return {
      list: isSame ? marks.list : marks.list.slice(0, first).concat(list, marks.list.slice(index)),
      at: marks.at.slice(0, first).concat(
        at,
        marks.at.slice(index).map((position) => position + shift),
      ),
    };
  }
}

export function laidOut(runs: Run[], start = 0): Marks & { end: number } {
  const [list, at]: [Mark[], number[]] = [[], []];
  let end = start;
  for (const { mark, length } of runs) {
    if (mark) {
      list.push(mark.length === length ? mark : { ...mark, length });
      at.push(end);
    }
    end += length;
  }
  return { list, at, end };
}

export interface Relocated extends Run {
  hasMoved?: boolean;
}

/**
 * The runs with the chosen moves taken back, and without their marks. Null if those don't nest, or if one would have
 * to go back to a place inside itself.
 */
export function movedBack(runs: Run[], isChosen: (mark: Mark) => boolean): Relocated[] | null {
  const top: Run[] = [];
  const open: Array<[move: string, inside: Run[]]> = [["", top]];
  const away = new Map<string, Run[]>();
  for (const run of runs) {
    const mark = run.mark && "move" in run.mark && isChosen(run.mark) ? run.mark : null;
    const [move, inside] = open.at(-1) as [string, Run[]];
    if (mark?.kind === "opens") open.push([mark.move, []]);
    else if (mark?.kind !== "closes") inside.push(run);
    else if (move !== mark.move) return null;
    else away.set(move, open.pop()?.[1] ?? []);
  }
  const result: Relocated[] = [];
  const put = (some: Run[], hasMoved: boolean): boolean =>
    some.every((run) => {
      if (run.mark?.kind !== "departed" || !isChosen(run.mark))
        return result.push(hasMoved ? { ...run, hasMoved } : run);
      const inside = away.get(run.mark.move);
      away.delete(run.mark.move);
      // The mark stays at both ends, so that the spacing there can be corrected afterwards.
      return inside && result.push(run) && put(inside, true) && result.push(run);
    });
  return put(top, false) && open.length === 1 && !away.size ? result : null;
}
