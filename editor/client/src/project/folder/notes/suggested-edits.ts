// One suggestion as edits of the file's text, by which another computer finds its place.

import { type ChangeSet, EditorState } from "@codemirror/state";
import { lineEndingsField } from "../../../state/line-endings";
import { type Change, reviewField } from "../../../state/review";
import { reversal } from "../../../state/review/revert";
import { reversalForFiles } from "../../../state/review/versions";
import { difference, type Replacement } from "../../../text/difference";
import type { Span } from "../../../text/literal";
import { changedRanges } from "../../../text/position-map";
import type { FileMark, SuggestedEdit, Suggestion } from "./format";
import { CONTEXT, type Passage, Searchable } from "./passages";

/** New words of this length, beside their old neighbours, are not there by chance. */
const DISTINCTIVE = 20;

/** A note's mark, at its position in the file. It is the one with this `index` in the note with this `id`. */
export interface FoundMark extends FileMark {
  at: number;
  order: number;
  id: string;
  index: number;
}

/** Deleted text comes last at its position, since what follows it is at its end. */
export function inFileOrder(a: FoundMark, b: FoundMark): number {
  const last = ({ kind }: FoundMark) => Number(kind === "deleted");
  const byNote = a.id === b.id ? a.index - b.index : a.id < b.id ? -1 : 1;
  return a.at - b.at || last(a) - last(b) || a.order - b.order || byNote;
}

/** The text that the document's file has, and the changes that lead there. */
export class FileText extends Searchable {
  readonly fromDocument: ChangeSet;

  constructor(state: EditorState) {
    const { doc, changes } = reversalForFiles(state);
    super(doc.toString());
    this.fromDocument = changes;
  }

  /** Null unless each edit has just one place, with all of its words around it as they were. */
  private placesOf({ edits }: Suggestion): Span[] | null {
    const places: Span[] = [];
    for (const edit of edits) {
      const place = this.exactly(edit);
      const isMade = edit.text !== edit.becomes && this.has({ ...edit, text: edit.becomes });
      if (!place || place.from < (places.at(-1)?.to ?? 0) || isMade) return null;
      places.push(place);
    }
    return places;
  }

  /** Null unless it fits this text. */
  marksOf(suggestion: Suggestion): FoundMark[] | null {
    const places = this.placesOf(suggestion);
    const marks = suggestion.marks.map((mark, index) => {
      const at = (places?.[mark.edit]?.from ?? Number.NaN) + mark.offset;
      return { ...mark, at, id: suggestion.id, index };
    });
    const fits = ({ kind, at, text }: FoundMark) =>
      at >= 0 && at <= this.text.length && (kind !== "deleted" || this.text.startsWith(text, at));
    return marks.every(fits) ? marks : null;
  }

  /** Whether the suggestion has been made in this text, as when it was kept elsewhere. */
  shows(suggestion: Suggestion): boolean {
    const isMade = ({ before, becomes: text, after }: SuggestedEdit) =>
      this.has({ before, text, after }) ||
      (text.length >= DISTINCTIVE &&
        (this.has({ before, text, after: "" }) || this.has({ before: "", text, after })));
    return !this.placesOf(suggestion) && suggestion.edits.every(isMade);
  }
}

/** The file's text with this suggestion alone kept, and the edits that lead there. */
function keptAlone(state: EditorState, file: FileText, { id }: Change): [Searchable, Replacement[]] {
  const { doc, marks } = reversal(state, state.field(reviewField), (change) =>
    change.id === id ? null : "files",
  );
  const kept = new Searchable(doc.toString());
  const back = reversal(EditorState.create({ doc, extensions: lineEndingsField }), marks, () => "files");
  // Spaces beside the writer's typing may be mended in another way when it takes two steps.
  if (back.doc.toString() !== file.text) return [kept, difference(file.text, kept.text)];
  // Unlike a comparison, the marks know on which side of a blank line a paragraph belongs.
  const edits = changedRanges(back.changes).map(({ fromA, toA, fromB, toB }) => ({
    from: fromB,
    to: toB,
    insert: kept.text.slice(fromA, toA),
  }));
  return [kept, edits];
}

function joined(file: FileText, edits: Replacement[]): Replacement[] {
  const all: Replacement[] = [];
  for (const { from, to, insert } of edits) {
    const last = all.at(-1);
    if (!last || from - last.to > 2 * CONTEXT || (file.text.slice(last.from, to) + insert).includes("\n"))
      all.push({ from, to, insert });
    else Object.assign(last, { to, insert: last.insert + file.text.slice(last.to, from) + insert });
  }
  return all;
}

const distance = ({ from, to }: Span, at: number) => Math.max(0, from - at, at - to);

/** What a note says of a suggestion with these marks. None of the edits fits the text that they make. */
export function described(
  state: EditorState,
  file: FileText,
  change: Change,
  marks: Array<FileMark & { at: number; order: number }>,
): Pick<Suggestion, "edits" | "marks"> {
  const [kept, changes] = keptAlone(state, file, change);
  const start = marks[0]?.at ?? 0;
  // A move past nothing but other suggestions does nothing by itself.
  const places = changes.length ? joined(file, changes) : [{ from: start, to: start, insert: "" }];
  const noted = marks.map(({ kind, at, order, text, whole, move }) => {
    const nearest = places.reduce((best, each) => (distance(each, at) < distance(best, at) ? each : best));
    return { kind, edit: places.indexOf(nearest), offset: at - nearest.from, order, text, whole, move };
  });
  const edits = places.map(({ insert: becomes, ...place }, index) => {
    const offsets = noted.flatMap(({ edit, offset }) => (edit === index ? offset : []));
    const isEnough = (passage: Passage) =>
      offsets.every(
        (at) => -passage.before.length <= at && at <= passage.text.length + passage.after.length,
      ) &&
      (passage.text === becomes || (!kept.has(passage) && !file.has({ ...passage, text: becomes })));
    const { before, text, after } = file.passageAt(place, isEnough);
    return { before, text, becomes, after };
  });
  return { edits, marks: noted };
}
