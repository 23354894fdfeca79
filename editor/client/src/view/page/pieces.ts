// The Page view parses and draws the document in pieces, so that a keystroke redraws only the one that it is in.
import type { EditorState } from "@codemirror/state";
import { countBelow } from "../../base/sorted";
import { outlineField } from "../../state/sections/field";
import type { Span } from "../../text/literal";
import { LONGEST_CONTEXT } from "../markdown/excerpt";

/** Whole lines that parse by themselves. */
export interface Piece extends Span {
  /** The text that puts a parser inside the long block which this piece carries on. */
  lead: string;
  isFrontMatter: boolean;
}

export function pieceAt(state: EditorState, position: number): Piece {
  const { doc } = state;
  const { restarts, frontMatter } = state.field(outlineField);
  const isAllFrontMatter = frontMatter > 0 && frontMatter > doc.lineAt(frontMatter).from;
  if (position < frontMatter || isAllFrontMatter)
    return { from: 0, to: frontMatter, lead: "", isFrontMatter: true };

  const { at, values } = restarts;
  const startOf = (index: number) =>
    index < 0 ? frontMatter : Math.max(at[index] ?? doc.length, frontMatter);
  // A numbered list stays together, since its first item numbers the others.
  const isSeam = (index: number) =>
    index < 0 ||
    index >= at.length ||
    (!values[index] && !/^ {0,3}\d/.test(doc.sliceString(startOf(index), startOf(index) + 4)));

  const index = countBelow(at, Math.min(position + 1, doc.length)) - 1;
  let [first, last] = [index, index + 1];
  const fits = () => startOf(last) - startOf(first) <= LONGEST_CONTEXT;
  while (fits() && !isSeam(first)) first--;
  while (fits() && !isSeam(last)) last++;
  if (!fits()) [first, last] = [index, index + 1];
  return { from: startOf(first), to: startOf(last), lead: values[first] ?? "", isFrontMatter: false };
}

export function* piecesBetween(state: EditorState, { from, to }: Span): Generator<Piece> {
  for (let piece = pieceAt(state, from); ; piece = pieceAt(state, piece.to)) {
    yield piece;
    if (piece.to > to || isLast(state, piece)) return;
  }
}

/** The last piece also holds the position at its end. Front matter may be followed by an empty one. */
export function isLast({ doc }: EditorState, { to, isFrontMatter }: Piece): boolean {
  return to === doc.length && !(isFrontMatter && doc.lineAt(to).from === to);
}
