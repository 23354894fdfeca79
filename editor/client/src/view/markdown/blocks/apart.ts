import { ChangeSet, type ChangeSpec, type EditorState, type TransactionSpec } from "@codemirror/state";
import { restartBefore } from "../../../state/sections";
import { placesOf } from "../../../text/dialect/places";
import type { Span } from "../../../text/literal";
import { isBlank } from "../margin";

/** A blank line that stays in the quotes that both of these lines are in. */
export function blankBetween(above: string, below: string): string {
  const [one, other] = [above, below].map((line) => /^(?:\s*>)*/.exec(line)?.[0] ?? "") as [string, string];
  return one.length < other.length ? one : other;
}

/** Makes the changes, with a blank line wherever one of these blocks would otherwise run into its neighbour. */
export function keptApart(state: EditorState, specs: ChangeSpec, blocks: Span[]): TransactionSpec {
  const changes = state.changes(specs);
  const doc = changes.apply(state.doc);
  const numberAt = (position: number) => doc.lineAt(changes.mapPos(position)).number;
  const edges = new Set(blocks.flatMap(({ from, to }) => [numberAt(from), numberAt(to) + 1]));
  const first = state.doc.lineAt(Math.min(...blocks.map(({ from }) => from)));
  const [start, lead] = restartBefore(state, Math.max(0, first.from - 1));
  const end = doc.line(Math.min(Math.max(...edges) + 1, doc.lines)).to;
  const starts = new Set(
    placesOf(lead + doc.sliceString(start, end)).map(({ from }) => from + start - lead.length),
  );
  const blanks = [...edges].flatMap((number) => {
    if (number === 1 || number > doc.lines) return [];
    const [above, line] = [doc.line(number - 1), doc.line(number)];
    if (starts.has(line.from) || isBlank(line.text) || isBlank(above.text)) return [];
    return { from: line.from, insert: `${blankBetween(above.text, line.text)}\n` };
  });
  const all = changes.compose(ChangeSet.of(blanks, doc.length));
  // The cursor stays with its words, after any mark that is put before them.
  const selection = state.selection.map(changes, 1).map(ChangeSet.of(blanks, doc.length), 1);
  return { changes: all, selection };
}
