/** Values at ascending positions. The positions have a typed array of their own, which is quick to shift at each key. */
export interface PositionedList<Value> {
  at: Int32Array;
  values: readonly Value[];
}

export type Positioned<Value> = [at: number, value: Value];

/** Puts `entries` in place of those from index `start` to `end`. The ones after them have moved by `shift`. */
export interface Splice<Value> {
  start: number;
  end: number;
  entries: Positioned<Value>[];
  shift: number;
}

export function positionedList<Value>(entries: Positioned<Value>[]): PositionedList<Value> {
  return { at: Int32Array.from(entries, ([at]) => at), values: entries.map(([, value]) => value) };
}

export function spliced<Value>(old: PositionedList<Value>, splices: Splice<Value>[]): PositionedList<Value> {
  const growth = splices.reduce((sum, { start, end, entries }) => sum + entries.length - (end - start), 0);
  const at = new Int32Array(old.at.length + growth);
  let size = splices[0]?.start ?? old.at.length;
  at.set(old.at.subarray(0, size));
  splices.forEach(({ end, entries, shift }, index) => {
    for (const [position] of entries) at[size++] = position;
    const kept = old.at.subarray(end, splices[index + 1]?.start);
    for (let each = 0; each < kept.length; each++) at[size + each] = (kept[each] as number) + shift;
    size += kept.length;
  });
  return { at, values: splicedValues(old.values, splices) };
}

/** The same array if no value changed, so that what is cached for it stays. */
function splicedValues<Value>(old: readonly Value[], splices: Splice<Value>[]): readonly Value[] {
  const isSame = ({ start, end, entries }: Splice<Value>) =>
    entries.length === end - start && entries.every(([, value], index) => value === old[start + index]);
  if (splices.every(isSame)) return old;
  const parts = splices.flatMap(({ end, entries }, index) => [
    entries.map(([, value]) => value),
    old.slice(end, splices[index + 1]?.start),
  ]);
  return old.slice(0, splices[0]?.start).concat(...parts);
}
