// A link that a suggestion would remove is no longer in the document's text, but it is still in its file.
import { ChangeSet, type EditorState, type TransactionSpec } from "@codemirror/state";
import { placedEndings } from "../state/line-endings";
import { type Mark, reviewField, setMarks, withoutSuggestions } from "../state/review";
import { applied, type Replacement } from "../text/difference";

const keyOf = (text: string, { from, to, insert }: Replacement) => `${text.slice(from, to)}\n${insert}`;

/** Updates the links in the text that suggestions remove. `changesIn` gives the new addresses for any text. */
export function relinkStruckOut(
  state: EditorState,
  changesIn: (text: string) => Replacement[],
): { spec: TransactionSpec; links: number } {
  const file = withoutSuggestions(state).toString();
  // Out of its place, a line of a code block could pass for a link.
  const inFile = new Set(changesIn(file).map((change) => keyOf(file, change)));
  const marks = state.field(reviewField);
  let links = 0;
  const list = marks.list.map((mark): Mark => {
    if (mark.kind !== "deleted" || !mark.suggested) return mark;
    const changes = changesIn(mark.text).filter((change) => inFile.has(keyOf(mark.text, change)));
    if (!changes.length) return mark;
    links += changes.length;
    const moved = ChangeSet.of(changes, mark.text.length);
    const text = applied(mark.text, changes);
    return {
      ...mark,
      text,
      ...(mark.endings && { endings: placedEndings(mark.endings, (at) => moved.mapPos(at)) }),
    };
  });
  return { spec: { effects: setMarks.of({ list, at: marks.at }) }, links };
}
