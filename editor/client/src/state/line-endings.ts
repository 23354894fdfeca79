import { invertedEffects } from "@codemirror/commands";
import {
  type ChangeDesc,
  type EditorState,
  type Extension,
  MapMode,
  RangeSet,
  RangeValue,
  StateField,
} from "@codemirror/state";
import { storedEffect } from "./journal-entry";

/** The editor holds every line break as "\n". This field knows how the file spelled each one. */
interface LineEndings {
  usual: string;
  exceptions: RangeSet<Ending>;
}

type Exception = [position: number, spelling: string];

class Ending extends RangeValue {
  override startSide = 1;
  override endSide = 1;
  override mapMode = MapMode.TrackAfter;
  constructor(readonly spelling: string) {
    super();
  }
}

const toRanges = (exceptions: Exception[]) =>
  exceptions.map(([at, spelling]) => new Ending(spelling).range(at));

function listed({ exceptions }: LineEndings, from = 0, to = Number.POSITIVE_INFINITY): Exception[] {
  const found: Exception[] = [];
  for (const cursor = exceptions.iter(from); cursor.value && cursor.from < to; cursor.next()) {
    found.push([cursor.from, cursor.value.spelling]);
  }
  return found;
}

const restoreEndings = storedEffect("restore-endings", (exceptions: Exception[], changes: ChangeDesc) =>
  exceptions.flatMap(([position, spelling]): Exception[] => {
    const mapped = changes.mapPos(position, 1, MapMode.TrackAfter);
    return mapped === null ? [] : [[mapped, spelling]];
  }),
);

export const lineEndingsField = StateField.define<LineEndings>({
  create: () => ({ usual: "\n", exceptions: RangeSet.empty }),
  update(value, transaction) {
    let exceptions = value.exceptions.map(transaction.changes);
    for (const effect of transaction.effects) {
      if (effect.is(restoreEndings)) exceptions = exceptions.update({ add: toRanges(effect.value) });
    }
    return exceptions === value.exceptions ? value : { ...value, exceptions };
  },
  toJSON: (value) => ({ usual: value.usual, exceptions: listed(value) }),
  fromJSON: (json) => ({ usual: json.usual, exceptions: RangeSet.of(toRanges(json.exceptions)) }),
});

export const undoableLineEndings: Extension = invertedEffects.of(({ changes, startState }) => {
  const deleted: Exception[][] = [];
  changes.iterChangedRanges((from, to) => deleted.push(listed(startState.field(lineEndingsField), from, to)));
  return deleted.filter((exceptions) => exceptions.length).map((exceptions) => restoreEndings.of(exceptions));
});

/** Remembers the line endings of a file's text, for a state created from that text. */
export function lineEndingsOf(text: string): Extension {
  if (!text.includes("\r")) return [];
  const endings: Exception[] = [];
  const counts = new Map<string, number>();
  let dropped = 0;
  for (const { 0: spelling, index } of text.matchAll(/\r\n?|\n/g)) {
    endings.push([index - dropped, spelling]);
    counts.set(spelling, (counts.get(spelling) ?? 0) + 1);
    dropped += spelling.length - 1;
  }
  const [usual] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  const exceptions = RangeSet.of(toRanges(endings.filter(([, spelling]) => spelling !== usual)));
  return lineEndingsField.init(() => ({ usual, exceptions }));
}

/** The document with the line endings of its file. */
export function fileText(state: EditorState): string {
  const endings = state.field(lineEndingsField);
  let text = "";
  let start = 0;
  for (const [position, spelling] of listed(endings)) {
    text += state.doc.sliceString(start, position, endings.usual) + spelling;
    start = position + 1;
  }
  return text + state.doc.sliceString(start, state.doc.length, endings.usual);
}
