import { ChangeSet, type EditorState, type Text } from "@codemirror/state";
import type { Replacement } from "../../text/difference";
import { type Exception, endingsWithin, placedEndings } from "../line-endings";
import { mapMarks } from "./carry";
import type { Change, Mark, Marks } from "./marks";
import { laidOut, movedBack, type Relocated, type Run, RunReader } from "./runs";
import { breaksOf, mended, type Seam, sparingTheWriter } from "./seams";

/** Text that is deleted, and put in again at `at` in the new text. */
export interface MovedText {
  from: number;
  to: number;
  at: number;
}

export interface Reversal {
  changes: ChangeSet;
  doc: Text;
  /** The marks that are left. */
  marks: Marks;
  /** The unusual line endings of the text that `changes` put in. */
  endings: Exception[];
  moved: MovedText[];
}

/** Writes runs out as changes to the text that they were read from. */
export class Rewriter {
  readonly edits: Replacement[] = [];
  readonly left: Run[] = [];
  readonly endings: Exception[][] = [];
  readonly moved: MovedText[] = [];
  /** In the new text. */
  position = 0;
  private passed = 0;

  constructor(private readonly state: EditorState) {}

  keep(run: Relocated): void {
    const from = run.from as number;
    const to = from + run.length;
    if (run.hasMoved) {
      this.moved.push({ from, to, at: this.position });
      this.put(this.state.sliceDoc(from, to), endingsWithin(this.state, from, to), run.mark);
    } else {
      if (run.length) this.skipTo(from, to);
      this.left.push(run);
      this.position += run.length;
    }
  }

  put(insert: string, endings: Exception[] = [], mark: Mark | null = null): void {
    this.replace(this.passed, insert);
    this.endings.push(placedEndings(endings, (at) => at + this.position));
    this.left.push({ mark, from: null, length: insert.length });
    this.position += insert.length;
  }

  skipTo(from: number, resumeAt = from): void {
    if (from > this.passed) this.replace(from, "");
    this.passed = resumeAt;
  }

  /** Old words take the place of new ones in a single edit, so that a comment on those passes to them. */
  private replace(to: number, insert: string): void {
    const last = this.edits.at(-1);
    if (last?.to === this.passed) Object.assign(last, { to, insert: last.insert + insert });
    else this.edits.push({ from: this.passed, to, insert });
  }
}

/** Added paragraphs that have come to be first need no gap above them. */
function gapAtTop({ list, at }: Marks, doc: Text): Replacement[] {
  const [first] = list;
  if (at[0] !== 0 || first?.kind !== "inserted" || !first.whole?.level || first.whole.gap !== "before")
    return [];
  const to = doc.sliceString(0, first.length).search(/[^\n]/);
  return to > 0 ? [{ from: 0, to, insert: "" }] : [];
}

/** How far a change is taken back: to the text last kept, to the text that files get, or not at all. */
export type Depth = "kept" | "files" | null;

export function reversal(state: EditorState, marks: Marks, depthOf: (change: Change) => Depth): Reversal {
  const { doc } = state;
  const isUndone = ({ change, suggested }: Mark) => {
    const depth = depthOf(change);
    return depth === "kept" || (depth === "files" && Boolean(suggested));
  };
  const reader = new RunReader(marks);
  const all = [...reader.upTo(doc.length), ...reader.pointsWhile()];
  const runs = movedBack(
    sparingTheWriter(all, (mark) => mark.change.isTouched && isUndone(mark), doc),
    isUndone,
  );
  if (!runs) throw new RangeError("The marks of a move are damaged, so nothing was reverted.");

  const rewriter = new Rewriter(state);
  const seams: Seam[] = [];
  for (const run of runs) {
    const { mark, length } = run;
    if (!mark || !isUndone(mark)) {
      rewriter.keep(run);
      continue;
    }
    const start = rewriter.position;
    if (mark.kind === "deleted") {
      const { text, endings, wasAdded, change } = mark;
      if (!wasAdded) rewriter.put(text, endings);
      else if (depthOf(change) === "files")
        rewriter.put(text, endings, { kind: "inserted", change, length: text.length, ...wasAdded });
    }
    if (!mark.change.isTouched) continue;
    const from = run.from as number;
    const breaks = breaksOf(mark, mark.kind === "deleted" ? mark.text : doc.sliceString(from, from + length));
    seams.push({ at: start, breaks }, { at: rewriter.position, breaks });
  }
  rewriter.skipTo(doc.length);

  const changes = ChangeSet.of(rewriter.edits, doc.length);
  const rough = changes.apply(doc);
  const { list, at } = laidOut(rewriter.left);
  const top = doc.sliceString(0, 1) === "\n" ? [] : gapAtTop({ list, at }, rough);
  const mending = ChangeSet.of([...top, ...mended(seams, rough)], rough.length);
  return {
    changes: changes.compose(mending),
    doc: mending.apply(rough),
    marks: mapMarks({ list, at }, mending),
    endings: placedEndings(rewriter.endings.flat(), (position) => mending.mapPos(position, 1)),
    moved: rewriter.moved.map((each) => ({ ...each, at: mending.mapPos(each.at, 1) })),
  };
}
