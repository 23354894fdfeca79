import type { ChangeDesc, Text } from "@codemirror/state";
import { carry } from "./carry";
import { type Change, filterMarks, type Mark, type Span, shifted, spansOf } from "./marks";

/** A passage rewritten more often than this, unreviewed, forgets who wrote its oldest versions. */
const MAX_DEPTH = 20;

type Piece = Span & { departs?: boolean; arrivesFrom?: Piece };

/** A span as the text before its trimmed core, the core, and the text after. `side` is where the core is. */
function aroundCore(span: Span, side: "A" | "B", text: string): [Piece, Piece, Piece] {
  const start = span[`from${side}`] + text.length - text.trimStart().length;
  const end = start + text.trim().length;
  const { fromA, toA, fromB, toB } = span;
  const [a, b] =
    side === "A"
      ? [[start, end] as const, [fromB, fromB] as const]
      : [[toA, toA] as const, [start, end] as const];
  return [
    { fromA, toA: a[0], fromB, toB: b[0] },
    { fromA: a[0], toA: a[1], fromB: b[0], toB: b[1] },
    { fromA: a[1], toA, fromB: b[1], toB },
  ];
}

/** The spans, with each section that was deleted in one place and inserted in another set apart as a move. */
function withMoves(spans: Span[], before: Text, after: Text): Piece[] {
  if (spans.length < 2) return spans;
  const inserted = new Map(spans.map((span) => [after.sliceString(span.fromB, span.toB).trim(), span]));
  const pieces = new Map<Span, Piece[]>();
  for (const source of spans) {
    const text = before.sliceString(source.fromA, source.toA);
    const target = /^#|\n/.test(text.trim()) && inserted.get(text.trim());
    if (!target || target === source || pieces.has(source) || pieces.has(target)) continue;
    const leaving = aroundCore(source, "A", text);
    const arriving = aroundCore(target, "B", after.sliceString(target.fromB, target.toB));
    leaving[1].departs = true;
    arriving[1].arrivesFrom = leaving[1];
    pieces.set(source, leaving).set(target, arriving);
  }
  const isEmpty = (piece: Span) => piece.fromA === piece.toA && piece.fromB === piece.toB;
  return spans.flatMap((span) => pieces.get(span) ?? span).filter((piece) => !isEmpty(piece));
}

/** The marks after an agent's edit, with its own among them. */
export function record(
  marks: Mark[],
  changes: ChangeDesc,
  before: Text,
  after: Text,
  change: Change,
): Mark[] {
  return carry(marks, withMoves(spansOf(changes), before, after), (piece: Piece, swallowedBy) => {
    const { fromA, toA, fromB: from, toB: to, arrivesFrom } = piece;
    if (piece.departs) return [{ kind: "departed", change, from, to: from, move: fromA }];
    if (arrivesFrom) {
      const move = arrivesFrom.fromA;
      return [
        { kind: "opens", change, from, to: from, move },
        ...swallowedBy(arrivesFrom).map((mark) => shifted(mark, from)),
        { kind: "closes", change, from: to, to, move },
      ];
    }
    const made: Mark[] = [];
    if (toA > fromA) {
      const marks = filterMarks(swallowedBy(piece), (_, depth) => depth < MAX_DEPTH);
      made.push({
        kind: "deleted",
        change,
        from,
        to: from,
        removed: { text: before.sliceString(fromA, toA), marks },
      });
    }
    if (to > from) made.push({ kind: "inserted", change, from, to });
    return made;
  });
}
