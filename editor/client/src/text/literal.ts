// Spans of a document, and searching it for an exact string.
import type { Text } from "@codemirror/state";
import { countBelow } from "../base/sorted";

export interface Span {
  from: number;
  to: number;
}

/**
 * `indexOf` takes quadratic time on repetitive text, so it is used only to find this many characters of the query.
 */
const HEAD_LENGTH = 24;

/** For each prefix of `query`, the length of its longest proper prefix that also ends it (Knuth-Morris-Pratt). */
function borders(query: string): Int32Array {
  const table = new Int32Array(query.length + 1);
  for (let index = 1, length = 0; index < query.length; index++) {
    while (length && query[index] !== query[length]) length = table[length] as number;
    if (query[index] === query[length]) length++;
    table[index + 1] = length;
  }
  return table;
}

/**
 * Where `query` starts within `scope`, overlapping places included. Takes linear time and copies no text.
 * `fold` is applied to each line and each line break of the document, and must keep their length.
 */
export function* occurrences(
  doc: Text,
  query: string,
  scope: Span,
  fold?: (text: string) => string,
): Generator<number> {
  const table = borders(query);
  // The head is sought within one line, and folding may turn a line break into a space.
  const head = query.slice(0, HEAD_LENGTH).split(fold ? /[\n ]/ : "\n")[0] || query.charAt(0);
  let start = scope.from;
  let matched = 0;
  for (const cursor = doc.iterRange(scope.from, scope.to); !cursor.next().done; ) {
    const text = fold ? fold(cursor.value) : cursor.value;
    for (let index = 0; index < text.length; index++) {
      if (!matched) index = text.indexOf(head, index);
      if (index < 0) break;
      const code = text.charCodeAt(index);
      while (matched && query.charCodeAt(matched) !== code) matched = table[matched] as number;
      if (query.charCodeAt(matched) === code) matched++;
      if (matched < query.length) continue;
      yield start + index + 1 - matched;
      matched = table[matched] as number;
    }
    start += text.length;
  }
}

/** The spans, in order, without those that overlap an earlier one. */
export function* withoutOverlaps<Each extends Span>(spans: Iterable<Each>): Generator<Each> {
  let end = 0;
  for (const span of spans) {
    if (span.from < end) continue;
    end = span.to;
    yield span;
  }
}

/**
 * Returns a test for whether a span overlaps any of `spans`, which must be sorted and must not overlap each other.
 */
export function overlapsAny(spans: Span[]): (span: Span) => boolean {
  const starts = spans.map(({ from }) => from);
  return ({ from, to }) => (spans[countBelow(starts, to) - 1]?.to ?? 0) > from;
}

/** `span`, grown so that it splits no surrogate pair. */
export function wholeCharacters(doc: Text, { from, to }: Span): Span {
  const splits = (at: number) => at < doc.length && /[\udc00-\udfff]/.test(doc.sliceString(at, at + 1));
  return { from: from > 0 && splits(from) ? from - 1 : from, to: splits(to) ? to + 1 : to };
}

/** `span` with up to `reach` characters on either side, from the same lines. */
export function surroundings(doc: Text, { from, to }: Span, reach: number): Span {
  return wholeCharacters(doc, {
    from: Math.max(doc.lineAt(from).from, from - reach),
    to: Math.min(doc.lineAt(to).to, to + reach),
  });
}
