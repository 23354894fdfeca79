// Numbers the marks that share a place in the file, so that a new suggestion seldom changes its neighbours' notes.
import type { OwnMark } from "./pieces";
import { type FoundMark, inFileOrder } from "./suggested-edits";

/** Closer numbers than this leave no room between them. */
const LEAST_GAP = 1e-6;

type Known = (mark: OwnMark) => FoundMark | undefined;

/** A mark whose number is not above that of the one before it, or leaves no room for those between them. */
function misnumbered(marks: OwnMark[], known: Known): OwnMark | undefined {
  let previous: FoundMark | undefined;
  return marks.find((mark, index) => {
    const [before, own] = [previous, known(mark)];
    previous = own ?? previous;
    if (!before || !own) return false;
    const isNext = known(marks[index - 1] as OwnMark);
    return isNext ? inFileOrder(before, own) > 0 : own.order - before.order < LEAST_GAP;
  });
}

/** The numbers for the marks of `outdated` changes, to which it adds those whose `noted` numbers can't stay. */
export function ordersOf(
  all: OwnMark[],
  noted: Map<OwnMark, FoundMark>,
  outdated: Set<string>,
): Map<OwnMark, number> {
  const known: Known = (mark) => (outdated.has(mark.change.id) ? undefined : noted.get(mark));
  const points = all.filter(({ kind }) => kind !== "deleted");
  const places = [...Map.groupBy(points, ({ at }) => at).values()];
  for (;;) {
    const wrong = places.flatMap((marks) => misnumbered(marks, known) ?? []);
    if (!wrong.length) break;
    for (const { change } of wrong) outdated.add(change.id);
  }

  const orders = new Map<OwnMark, number>();
  for (const marks of places)
    marks.forEach((mark, index) => {
      const previous = marks[index - 1];
      const low = previous && orders.get(previous);
      const high = marks.slice(index).map(known).find(Boolean)?.order;
      const between = high === undefined ? (low ?? 0) + 1 : ((low ?? high - 2) + high) / 2;
      // With one number, a suggestion's marks stay together when another computer adds its own there.
      const isWithPrevious = previous?.change.id === mark.change.id;
      orders.set(mark, known(mark)?.order ?? (isWithPrevious ? (low as number) : between));
    });
  return orders;
}
